"""Exercises for logistic regression."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake, mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Indices, Matrix, Vector


def score_cases(rng: Generator) -> Iterator[Case]:
    yield (np.array([-2.0, 0, 2]),)
    yield (np.array([-30.0, 1, 30]),)
    yield (rng.normal(0, 3, 20),)


SIGMOID = Exercise(
    name="sigmoid",
    solution=helpers.sigmoid,
    cases=score_cases,
    mistakes=[
        Mistake(
            lambda z: 1 / (1 + np.exp(z)),
            "Your curve falls where it should rise: that is sigmoid(−z). The exponent is −z.",
        ),
        Mistake(
            lambda z: 1 + np.exp(-z),
            "Python reads `1 / 1 + np.exp(-z)` as 1 + e⁻ᶻ. Put brackets round the denominator.",
        ),
        Mistake(
            lambda z: 1 / (1 - np.exp(-z)),
            "The denominator is 1 plus e⁻ᶻ. With a minus it is zero at z = 0.",
        ),
        Mistake(np.exp, "Those are the odds, eᶻ. The probability is odds / (1 + odds)."),
        Mistake(
            lambda z: 1 / (1 + math.exp(-z)),
            "`math.exp` takes one number. `np.exp` takes a whole array.",
        ),
    ],
    hints=[
        "`np.exp` works on a whole array at once. `math.exp` takes only one number.",
        "The denominator is `1 + np.exp(-z)`, and it needs its brackets.",
    ],
    alternative=lambda z: (1 + np.tanh(z / 2)) / 2,
)


def probability_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([0.8, 0.4]), np.array([1.0, 0])
    for n in (5, 40):
        yield rng.uniform(0.02, 0.98, n), rng.permutation(np.arange(n) % 2.0)
    yield np.array([1.0, 0, 0.1]), np.array([1.0, 0, 1])


def both_terms(p: Vector, y: Vector) -> float:
    return -float(np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


def either_way(wrong: Callable[[Vector, Vector], float], sentence: str) -> list[Mistake]:
    """A mistake as made by those who guard against log(0), and by those who don't."""
    clipped = Mistake(lambda p, y: wrong(np.clip(p, 1e-15, 1 - 1e-15), y), sentence)
    return [Mistake(wrong, sentence), clipped]


CROSS_ENTROPY = Exercise(
    name="cross_entropy",
    solution=helpers.log_loss,
    cases=probability_cases,
    mistakes=[
        Mistake(
            both_terms,
            "Right, except when p is exactly 0 or 1: NumPy makes 0 · log(0) into nan. Clip p "
            "first, or take the log of only the probability that was given to the true class.",
        ),
        *either_way(
            lambda p, y: -both_terms(p, y),
            "That is the mean log-likelihood, which is negative. The loss is minus that.",
        ),
        *either_way(lambda p, y: len(y) * both_terms(p, y), "That is the sum. Divide it by n."),
        *either_way(
            lambda p, y: -float(np.mean(y * np.log(p))),
            "Only your points with y = 1 pay anything. One with y = 0 pays −ln(1 − p).",
        ),
        *either_way(
            lambda p, y: both_terms(p, y) / np.log(10),
            "You used the logarithm to base 10. The natural one is `np.log`.",
        ),
    ],
    hints=[
        "The probability given to the true class is p where y is 1, and 1 − p where y is 0.",
        "`np.where(y == 1, p, 1 - p)` picks it for every point, and never meets 0 · log(0).",
        "Take `np.log` of that, then the mean, then change the sign.",
    ],
    alternative=lambda p, y: both_terms(np.clip(p, 1e-7, 1 - 1e-7), y),
)


def labelled_points(rng: Generator, n: int, d: int) -> tuple[Matrix, Vector]:
    y = rng.permutation(np.arange(n) % 3 == 0).astype(float)
    return rng.normal(size=(n, d)) + y[:, None], y


def gradient_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2]]), np.array([0.0, 1]), np.array([0.0]), 0.0
    for n, d in ((4, 2), (9, 1), (40, 3)):
        yield *labelled_points(rng, n, d), rng.normal(size=d), rng.normal()


def gradient_times(
    factor: float, X: Matrix, y: Vector, w: Vector, b: float
) -> tuple[Vector, float]:
    slope_w, slope_b = helpers.cross_entropy_gradient(X, y, w, b)
    return factor * slope_w, factor * slope_b


def from_residuals(X: Matrix, residual: Vector) -> tuple[Vector, float]:
    return -X.T @ residual / len(X), -residual.mean()


CROSS_ENTROPY_GRADIENT = Exercise(
    name="cross_entropy_gradient",
    solution=helpers.cross_entropy_gradient,
    cases=gradient_cases,
    mistakes=[
        Mistake(
            lambda *case: gradient_times(-1, *case),
            "Your gradient has the right size and the wrong sign. With the residual y − f(x), "
            "both formulas start with a minus.",
        ),
        Mistake(
            lambda *case: gradient_times(2, *case),
            "Yours is twice too large. Lesson 2's factor of 2 came from a square, and this loss "
            "has none.",
        ),
        Mistake(
            lambda X, y, w, b: gradient_times(len(y), X, y, w, b),
            "That is the gradient of the summed loss. Divide both parts by n.",
        ),
        Mistake(
            lambda X, y, w, b: from_residuals(X, y - (X @ w + b)),
            "Your residual is y minus the score. Put the score through the sigmoid first.",
        ),
        Mistake(
            lambda X, y, w, b: from_residuals(X, y - helpers.sigmoid(X @ w)),
            "You left the bias out of the score, which is `X @ w + b`.",
        ),
        Mistake(
            lambda X, y, w, b: from_residuals(X, y - (X @ w + b >= 0)),
            "You rounded the probabilities to 0 and 1. The residual needs f(x) itself.",
        ),
        Mistake(
            lambda X, y, w, b: from_residuals(X, y - helpers.sigmoid(X @ w) - b),
            "The bias is part of the score, so it goes inside the sigmoid.",
        ),
    ],
    hints=[
        "Start from the residuals, `y - helpers.sigmoid(X @ w + b)`, of shape (n,).",
        "`X.T @ residual` gives Σ xᵢ(yᵢ − f(xᵢ)) for every feature at once.",
    ],
    alternative=lambda X, y, w, b: from_residuals(X, y - 1 / (1 + np.exp(-X @ w - b))),
)


def label_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([1, 1, 1, 1, 0, 0, 0]), np.array([1, 1, 0, 0, 1, 0, 0])
    for n in (15, 60):
        yield rng.integers(0, 2, n), rng.integers(0, 2, n)
    yield np.array([1, 0, 1]), np.array([0, 0, 0])


def unguarded(y: Indices, y_predicted: Indices) -> tuple[float, float]:
    hits = np.sum(y * y_predicted)
    return hits / y_predicted.sum(), hits / y.sum()


_NONE_FLAGGED = "Right, until nothing is flagged. Then precision is 0 / 0, and you should return 0."
_ALL_HITS = "You counted every correct prediction as a hit. A hit is a 1 in both arrays."
_SWAPPED = (
    "You have swapped the two. Precision comes first and divides by the number flagged; recall "
    "divides by the number that are truly positive."
)

PRECISION_RECALL = Exercise(
    name="precision_recall",
    solution=helpers.precision_and_recall,
    steps=[helpers.confusion_counts],
    cases=label_cases,
    mistakes=[
        Mistake(lambda y, flagged: helpers.precision_and_recall(flagged, y), _SWAPPED),
        Mistake(lambda y, flagged: unguarded(flagged, y), _SWAPPED),
        Mistake(unguarded, _NONE_FLAGGED),
        Mistake(
            lambda y, flagged: tuple(int(y @ flagged) / int(of.sum()) for of in (flagged, y)),
            _NONE_FLAGGED,
        ),
        Mistake(
            lambda y, flagged: tuple(np.sum(y == flagged) / of.sum() for of in (flagged, y)),
            _ALL_HITS,
        ),
        Mistake(
            lambda y, flagged: helpers.precision_and_recall(1 - y, 1 - flagged),
            "Those are the scores of class 0. The positive class is 1.",
        ),
        Mistake(
            lambda y, flagged: np.sum(y == 1 and flagged == 1),
            "`and` and `if` need one true or false, and were given a whole array. Join arrays with "
            "`&`: `(y == 1) & (y_predicted == 1)`.",
        ),
        Mistake(
            lambda y, flagged: tuple(
                np.sum(y == flagged) / max(of.sum(), 1) for of in (flagged, y)
            ),
            _ALL_HITS,
        ),
    ],
    hints=[
        "Both have the same numerator, the hits: `np.sum((y == 1) & (y_predicted == 1))`.",
        "The denominators are the number of ones in `y_predicted`, and the number in `y`.",
        "If a denominator is 0, so are the hits. Dividing by `max(count, 1)` then gives 0.",
    ],
    alternative=lambda y, flagged: np.nan_to_num(unguarded(y, flagged)),
)


def flag_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2.2], [4]]), np.array([1.0]), -2.0, 0.5
    for threshold in (0.1, 0.3, 0.8):
        yield rng.normal(size=(30, 2)), rng.uniform(1, 2, 2), rng.normal(), threshold


def flag_positives(X: Matrix, w: Vector, b: float, threshold: float) -> Indices:
    """1 for each row whose probability reaches the threshold, and 0 for the others."""
    probability = helpers.sigmoid(X @ w + b)
    return np.where(probability >= threshold, 1, 0)


@mistake(
    "The threshold is a probability, and you still compare it with the score. A score of 0.5 is "
    "a probability of 0.62."
)
def flags_by_score(X: Matrix, w: Vector, b: float, threshold: float) -> Indices:
    f = X @ w + b
    return np.where(f >= threshold, 1, 0)


FLAG_POSITIVES = Exercise(
    name="flag_positives",
    solution=flag_positives,
    cases=flag_cases,
    starter=flags_by_score.wrong,
    mistakes=[
        flags_by_score,
        Mistake(
            lambda X, w, b, threshold: flag_positives(X, w, b, 0.5),
            "That is right for a threshold of 0.5, and you now ignore any other.",
        ),
        Mistake(
            lambda X, w, b, threshold: np.where(X @ w + b >= helpers.sigmoid(threshold), 1, 0),
            "The sigmoid turns a score into a probability. Apply it to the score, since the "
            "threshold is a probability already.",
        ),
        Mistake(
            lambda X, w, b, threshold: np.where(helpers.sigmoid(X @ w) + b >= threshold, 1, 0),
            "The bias is part of the score, so it goes inside the sigmoid.",
        ),
    ],
    hints=[
        "Which values can `f` take in this code? Which can a probability take?",
        "`X @ w + b` is the score z. One more function turns it into f(x).",
    ],
    alternative=lambda X, w, b, threshold: X @ w + b >= np.log(threshold / (1 - threshold)),
)


def descent_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2]]), np.array([0.0, 1]), 0.1, 2, 0.0
    yield np.array([[1.0], [2]]), np.array([0.0, 1]), 1.0, 2, 0.5
    yield *labelled_points(rng, 12, 2), 0.5, 10, 0.0
    yield *labelled_points(rng, 30, 3), 0.3, 25, 2.0
    yield *labelled_points(rng, 5, 2), 0.3, 0, 1.0


def descent_with(
    on_w: Callable[[int], float] = lambda n: 2 / n,
    on_b: Callable[[int], float] = lambda n: 0,
    in_loss: Callable[[int], float] = lambda n: 1 / n,
    kept: slice = slice(None),
) -> Callable[..., tuple[Vector, float, list[float]]]:
    """The loop, with the factors of λw and λb in its gradient, and of λ‖w‖² in its loss, by n."""

    def loop(
        X: Matrix, y: Vector, learning_rate: float, steps: int, lam: float
    ) -> tuple[Vector, float, list[float]]:
        n, d = X.shape
        w, b, losses = np.zeros(d), 0.0, [np.log(2)]
        for _ in range(steps):
            slope_w, slope_b = helpers.cross_entropy_gradient(X, y, w, b)
            w = w - learning_rate * (slope_w + on_w(n) * lam * w)
            b = b - learning_rate * (slope_b + on_b(n) * lam * b)
            losses.append(both_terms(helpers.sigmoid(X @ w + b), y) + in_loss(n) * lam * w @ w)
        return w, b, losses[kept]

    return loop


LOGISTIC_DESCENT = Exercise(
    name="logistic_descent",
    solution=helpers.logistic_descent,
    cases=descent_cases,
    mistakes=[
        Mistake(
            descent_with(on_w=lambda n: 0),
            "The penalty is in your loss but not in your steps. Add 2λw/n to the slope along w.",
        ),
        Mistake(
            descent_with(on_w=lambda n: 2),
            "Your penalty pulls n times too hard. The gradient is a mean, so add 2λw/n, not 2λw.",
        ),
        Mistake(
            descent_with(on_w=lambda n: 1 / n),
            "Your penalty pulls half as hard as it should. The slope of ‖w‖² is 2w.",
        ),
        Mistake(
            descent_with(on_b=lambda n: 2 / n),
            "You shrink the bias too. The penalty is on w alone.",
        ),
        Mistake(
            descent_with(in_loss=lambda n: 0),
            "Your w and b are right. The losses should include the penalty, λ‖w‖²/n.",
        ),
        Mistake(
            descent_with(kept=slice(1, None)),
            "The loss at the start is missing. Record one before the loop, for steps + 1 in all.",
        ),
        Mistake(
            descent_with(kept=slice(-1)),
            "The last loss is missing. Record one after every step, for steps + 1 in all.",
        ),
        Mistake(
            descent_with(in_loss=lambda n: 1),
            "Your w and b are right. The loss is a mean, so its penalty is divided by n too.",
        ),
        Mistake(
            descent_with(on_w=lambda n: -2 / n),
            "Your penalty makes the weights grow. Add 2λw/n to the slope, and then step against "
            "it.",
        ),
    ],
    hints=[
        "Start from `w = np.zeros(X.shape[1])` and `b = 0.0`, and record the loss before the loop.",
        "In each step, take both slopes at the old w and b, and add `2 * lam * w / n` to w's.",
        "The loss is `helpers.cross_entropy_from_scores(X @ w + b, y) + lam * (w @ w) / n`.",
    ],
    alternative=descent_with(),
)
