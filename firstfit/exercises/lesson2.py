"""Exercises for gradient descent."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake, mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Matrix, Vector

Pair = tuple[Any, Any]


def gradient_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2]]), np.array([1.0, 2]), np.zeros(1), 0.0
    for n, d in ((3, 2), (8, 1), (40, 5)):
        yield rng.normal(1, 1, (n, d)), rng.normal(2, 1, n), rng.normal(size=d), rng.normal()


def times(factor: float, gradient: Pair) -> Pair:
    return factor * gradient[0], factor * gradient[1]


def gradient_by_rows(X: Matrix, y: Vector, w: Vector, b: float) -> Pair:
    errors = [row @ w + b - target for row, target in zip(X, y, strict=True)]
    return 2 * np.mean(X * np.array(errors)[:, None], axis=0), 2 * np.mean(errors)


MSE_GRADIENT = Exercise(
    name="mse_gradient",
    solution=helpers.mse_gradient,
    cases=gradient_cases,
    mistakes=[
        Mistake(
            lambda *case: times(-1, helpers.mse_gradient(*case)),
            "Your gradient has the right size and the wrong sign. The residual is y − ŷ, so the "
            "chain rule brings out a minus.",
        ),
        Mistake(
            lambda *case: times(0.5, helpers.mse_gradient(*case)),
            "Your gradient is half the right size. Differentiating a square brings down a 2.",
        ),
        Mistake(
            lambda X, *rest: times(len(X), helpers.mse_gradient(X, *rest)),
            "That is the gradient of the sum of squares. The loss here is their mean: divide by n.",
        ),
        Mistake(
            lambda X, y, w, b: helpers.mse_gradient(X, y, w, 0),
            "Your predictions leave out the bias. They are ŷ = Xw + b.",
        ),
        Mistake(
            lambda X, y, w, b: (
                np.sum(helpers.mse_gradient(X, y, w, b)[0]),
                helpers.mse_gradient(X, y, w, b)[1],
            ),
            "You added the slopes of all the weights into one number. Each weight has its own, "
            "and `X.T @ residual` keeps them apart.",
        ),
        Mistake(
            lambda X, y, w, b: helpers.mse_gradient(X, y, w, -b),
            "`y - X @ w + b` adds the bias to the residual. Put brackets round the prediction: `y"
            " - (X @ w + b)`.",
        ),
        Mistake(
            lambda X, y, w, b: (helpers.mse_gradient(X, y, w, b)[0], -2 * (y - X @ w - b) / len(y)),
            "The slopes along w are right. The slope along b is one number: add up the residuals.",
        ),
        Mistake(
            lambda X, y, w, b: (-2 * np.mean(X.T @ (e := y - X @ w - b)), -2 * e.mean()),
            "`X.T @ residual` has already summed over the points, so `np.mean` of it averages the"
            " features. Divide it by n instead.",
        ),
    ],
    hints=[
        "Start with the residuals, `y - (X @ w + b)`. Both parts of the gradient use them.",
        "`X.T @ residual` is Σ xᵢeᵢ for every feature at once. Multiply it, and Σ eᵢ, by −2/n.",
    ],
    alternative=gradient_by_rows,
)


def slope_cases(rng: Generator) -> Iterator[Case]:
    yield lambda point: point[0] ** 2, np.array([3.0])
    yield lambda point: point[0] ** 2 + 3 * point[0] * point[1], np.array([1.0, 2])
    yield lambda point: np.sum(np.sin(point)) + np.prod(point), rng.normal(size=4)


def numerical_gradient(f: Callable[[Vector], float], point: Vector) -> Vector:
    h = 1e-5
    slopes = np.zeros(len(point))
    for j in range(len(point)):
        above, below = point, point
        above[j] += h
        below[j] -= h
        slopes[j] = (f(above) - f(below)) / (2 * h)
    return slopes


@mistake(
    "Your steps leak from one coordinate into the others. Move coordinate j alone, and keep the "
    "rest of the point where it is."
)
def moves_every_coordinate(f: Callable[[Vector], float], point: Vector) -> Vector:
    return np.full(len(point), (f(point + 1e-5) - f(point - 1e-5)) / 2e-5)


NUMERICAL_GRADIENT = Exercise(
    name="numerical_gradient",
    solution=helpers.numerical_gradient,
    cases=slope_cases,
    starter=numerical_gradient,
    tolerance=1e-4,  # A one-sided difference is a fair repair too.
    mistakes=[
        Mistake(
            numerical_gradient,
            "Every slope is still 0, so f is given the same point twice. `above = point` makes a "
            "second name for one array, and so does `point[:]`. Neither makes a copy.",
        ),
        Mistake(
            lambda f, point: 2 * helpers.numerical_gradient(f, point),
            "Your slopes are twice too large. The two points are 2h apart, so divide by 2h.",
        ),
        Mistake(
            lambda f, point: -helpers.numerical_gradient(f, point),
            "Your slopes have the wrong sign. Subtract the value below from the value above.",
        ),
        moves_every_coordinate,
        Mistake(
            lambda f, point: helpers.numerical_gradient(f, point) / 2,
            "Your slopes are half the right size. If only one of the two points moves, they are h"
            " apart, not 2h.",
        ),
    ],
    hints=[
        "Print `above` and `below` just before f is called. How do they differ?",
        "Assigning an array to a new name does not copy it. `point.copy()` does.",
    ],
    alternative=lambda f, point: [
        (f(point + step) - f(point)) / 1e-7 for step in 1e-7 * np.eye(len(point))
    ],
)


def step_cases(rng: Generator) -> Iterator[Case]:
    for case, rate in zip(gradient_cases(rng), (0.1, 0.05, 0.3, 0.02), strict=True):
        yield *case, rate


@mistake(
    "You moved w, and then took the slope along b at the new w. Take both slopes at the same "
    "point, and then move both."
)
def one_after_the_other(X: Matrix, y: Vector, w: Vector, b: float, rate: float) -> Pair:
    w = helpers.descent_step(X, y, w, b, rate)[0]
    return w, helpers.descent_step(X, y, w, b, rate)[1]


@mistake(
    "The numbers are right, but `w -= …` changes the caller's array, so any record of earlier "
    "steps changes with it. Write `w = w - …`."
)
def in_place(X: Matrix, y: Vector, w: Vector, b: float, rate: float) -> Pair:
    w[:], b = helpers.descent_step(X, y, w, b, rate)
    return w, b


DESCENT_STEP = Exercise(
    name="descent_step",
    solution=helpers.descent_step,
    cases=step_cases,
    mistakes=[
        Mistake(
            lambda X, y, w, b, rate: helpers.descent_step(X, y, w, b, -rate),
            "You stepped uphill. The gradient points to where the loss rises, so subtract it.",
        ),
        Mistake(
            lambda X, y, w, b, rate: helpers.descent_step(X, y, w, b, 1),
            "You subtracted the whole gradient. Multiply it by the learning rate first.",
        ),
        Mistake(
            lambda X, y, w, b, rate: (helpers.descent_step(X, y, w, b, rate)[0], b),
            "The weights moved and the bias did not. It takes a step too, along its own slope.",
        ),
        one_after_the_other,
        in_place,
        Mistake(
            lambda X, y, w, b, rate: times(-rate, helpers.mse_gradient(X, y, w, b)),
            "That is the move alone. Add it to the old w and b.",
        ),
    ],
    hints=[
        "Call your `mse_gradient` once. It gives two slopes: `slope_w, slope_b = …`.",
        "The new w is `w - learning_rate * slope_w`, and b moves in the same way.",
    ],
    alternative=lambda X, y, w, b, rate: tuple(
        now - rate * slope for now, slope in zip((w, b), gradient_by_rows(X, y, w, b), strict=True)
    ),
)


def scaling_cases(rng: Generator) -> Iterator[Case]:
    tiny = np.array([[1.0, 10], [5, 70]])
    yield tiny, tiny
    yield np.array([[3.0, 100]]), tiny
    for n, d in ((6, 1), (20, 3)):
        yield rng.normal(3, 2, (n, d)), rng.normal(1, 4, (2 * n, d)) * np.arange(1, d + 1)


STANDARDIZE = Exercise(
    name="standardize",
    solution=helpers.z_scores,
    steps=[helpers.mean_and_spread, helpers.column_means],
    cases=scaling_cases,
    mistakes=[
        Mistake(
            lambda X, like: (X - like.mean()) / like.std(),
            "You used one mean and one spread for the whole table. Each column needs its own: "
            "pass `axis=0`.",
        ),
        Mistake(
            lambda X, like: (X - X.mean(axis=0)) / X.std(axis=0),
            "You scaled X by its own mean and spread. Take both from `like`, so that a new row is "
            "treated exactly as the training rows were.",
        ),
        Mistake(
            lambda X, like: (X - like.mean(axis=0)) / like.var(axis=0),
            "You divided by the variance. The standard deviation is its square root: `std`.",
        ),
        Mistake(
            lambda X, like: X - like.mean(axis=0) / like.std(axis=0),
            "Division comes before subtraction, so only the mean was divided. Put brackets round "
            "X − mean.",
        ),
        Mistake(
            lambda X, like: (X - like.mean(axis=0)) / like.std(axis=0, ddof=1),
            "Your standard deviation divides by n − 1. In this course it divides by n, as NumPy's "
            "`std` does by default.",
        ),
    ],
    hints=[
        "`like.mean(axis=0)` gives a mean for each column, and `std` works in the same way.",
        "NumPy subtracts a row of d means from every row of X, so no loop is needed.",
    ],
    alternative=lambda X, like: (X - np.mean(like, 0)) / np.sqrt(np.var(like, 0)),
)


def batch_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([3, 0, 4, 1, 2]), 2
    for n, size in ((6, 3), (4, 1), (3, 10), (23, 5)):
        yield rng.permutation(n), size


MINI_BATCHES = Exercise(
    name="mini_batches",
    solution=helpers.mini_batches,
    cases=batch_cases,
    mistakes=[
        Mistake(
            lambda order, size: helpers.mini_batches(order[: len(order) // size * size], size),
            "You dropped the rows that do not fill a batch. Keep them, as a short last batch.",
        ),
        Mistake(
            lambda order, size: helpers.mini_batches(np.arange(len(order)), size),
            "Those are the positions 0, 1, 2, …, which undoes the shuffle. Slice `order` itself.",
        ),
        Mistake(
            lambda order, size: np.array_split(order, size),
            "You made `batch_size` batches. It is the number of rows in each batch.",
        ),
        Mistake(
            lambda order, size: [order[i : i + size] for i in range(len(order))],
            "Your batches overlap, because each starts one row after the last. Give `range` a "
            "step of `batch_size`.",
        ),
        Mistake(
            lambda order, size: [order[i : i + size] for i in range(0, len(order) + 1, size)],
            "When the rows divide evenly, your last batch is empty. Start no batch at "
            "`len(order)`.",
        ),
        Mistake(
            lambda order, size: [order[i:size] for i in range(0, len(order), size)],
            "A slice takes a start and an end, not a length: `order[first : first + batch_size]`.",
        ),
    ],
    hints=[
        "The batches start at positions 0, batch_size, 2 × batch_size, …. `range` takes a step.",
        "`order[first : first + batch_size]` is one batch. A slice may run past the end.",
    ],
    alternative=lambda order, size: np.split(order, range(size, len(order), size)),
)


def loop_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2]]), np.array([1.0, 2]), 0.1, 2
    for n, d, steps in ((5, 2, 1), (30, 3, 12)):
        yield rng.normal(size=(n, d)), rng.normal(2, 1, n), 0.05, steps


def with_losses(change: Callable[[Vector, int], Any]) -> Callable[..., Any]:
    """The right descent, with a wrong record of its losses."""

    def wrong(X: Matrix, y: Vector, rate: float, steps: int) -> Any:
        w, b, losses = helpers.gradient_descent(X, y, rate, steps)
        return w, b, change(losses, len(y))

    return wrong


@mistake(
    "Every step starts from zero again. Keep what `descent_step` returns: "
    "`w, b = descent_step(X, y, w, b, learning_rate)`."
)
def forgets_the_step(X: Matrix, y: Vector, rate: float, steps: int) -> Any:
    w, b, losses = helpers.gradient_descent(X, y, rate, 0)
    return w, b, np.repeat(losses, steps + 1)


def whole_run(X: Matrix, y: Vector, rate: float, steps: int) -> Any:
    run = helpers.descend(X, y, learning_rate=rate, max_steps=steps)
    return run.w, run.b, list(run.losses)


@mistake("Your losses are right, but w and b have taken one step too many. Take `steps` steps.")
def one_step_more(X: Matrix, y: Vector, rate: float, steps: int) -> Any:
    w, b, losses = helpers.gradient_descent(X, y, rate, steps + 1)
    return w, b, losses[:-1]


GRADIENT_DESCENT = Exercise(
    name="gradient_descent",
    solution=helpers.gradient_descent,
    cases=loop_cases,
    mistakes=[
        Mistake(
            with_losses(lambda losses, n: losses[1:]),
            "The descent is right, but the curve lacks its start. Record the loss once before the "
            "loop.",
        ),
        Mistake(
            with_losses(lambda losses, n: losses[:-1]),
            "The descent is right, but the curve stops a step early. Record the loss once before "
            "the loop, and again after each step.",
        ),
        Mistake(
            with_losses(lambda losses, n: np.append(losses[0], losses[:-1])),
            "Each loss is one step out of date. Inside the loop, step first and then measure.",
        ),
        Mistake(
            with_losses(lambda losses, n: n * losses),
            "The descent is right, but you recorded the sum of the squares, not their mean.",
        ),
        forgets_the_step,
        one_step_more,
        Mistake(
            lambda X, y, rate, steps: X @ 0,
            "A matrix product was given a plain number. Start w as an array, with a zero for each "
            "feature: `np.zeros(X.shape[1])`.",
        ),
    ],
    hints=[
        "Start with `w = np.zeros(X.shape[1])`, `b = 0.0`, and a list that holds the first loss.",
        "In a loop of `steps` rounds, call your `descent_step`, then append "
        "`np.mean((y - (X @ w + b)) ** 2)`.",
    ],
    alternative=whole_run,
)
