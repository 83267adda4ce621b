"""Exercises for Gaussian class conditionals."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake, mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Indices, Matrix, Vector


def cloud(rng: Generator, n: int, d: int) -> Matrix:
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.normal(3, 1, d)


def some_covariance(rng: Generator, d: int) -> Matrix:
    root = rng.normal(size=(d, d))
    return root @ root.T + np.eye(d)


def cloud_cases(rng: Generator) -> Iterator[Case]:
    yield (np.array([[0.0, 1], [2, 1], [2, 3], [4, 7]]),)
    for n, d in ((5, 3), (40, 2), (6, 1)):
        yield (cloud(rng, n, d),)


def with_products(X: Matrix, rows: Matrix, divisor: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), rows.T @ rows / divisor


_ONE_LESS = "You divided by n − 1, as `np.cov` does. Maximum likelihood divides by n."

GAUSSIAN_MLE = Exercise(
    name="gaussian_mle",
    solution=helpers.gaussian_mle,
    cases=cloud_cases,
    mistakes=[
        Mistake(lambda X: with_products(X, X - X.mean(axis=0), len(X) - 1), _ONE_LESS),
        Mistake(lambda X: (X.mean(axis=0), np.cov(X.T)), _ONE_LESS),
        Mistake(
            lambda X: with_products(X, X, len(X)),
            "The mean is right. Subtract it from every row before you multiply.",
        ),
        Mistake(
            lambda X: with_products(X, X - X.mean(axis=0), 1),
            "Your covariance is a sum of products. Divide it by the number of rows.",
        ),
        Mistake(
            lambda X: with_products(X, (X - X.mean(axis=0)).T, len(X)),
            "Your matrix is n × n, and compares points. The covariance is d × d and compares "
            "features, so the transpose goes on the left.",
        ),
        Mistake(
            lambda X: (X.mean(), with_products(X, X - X.mean(), len(X))[1]),
            "`X.mean()` is one number for the whole table. Each feature has its own mean: use "
            "`axis=0`.",
        ),
        Mistake(
            lambda X: (X.mean(axis=0), X.var(axis=0)),
            "Those are the variances, the diagonal of Σ. It also needs the mean product of every "
            "pair of features.",
        ),
        Mistake(
            lambda X: (X.mean(axis=0), np.cov(X, bias=True)),
            "`np.cov` expects a row for each feature, so yours is n × n. Give it `X.T`.",
        ),
        Mistake(
            lambda X: (X.mean(axis=0), X.var(axis=0).sum()),
            "For a flat array, `row @ row.T` is one number. The table of products is "
            "`np.outer(row, row)`.",
        ),
        Mistake(
            lambda X: (X.mean(), helpers.gaussian_mle(X)[1]),
            "The covariance is right. Each feature has its own mean too: use `axis=0`.",
        ),
    ],
    hints=[
        "`X.mean(axis=0)` gives a mean for each column, and `X - mean` centres every row.",
        "Entry (j, k) of `centred.T @ centred` is the sum of feature j times feature k.",
    ],
    alternative=lambda X: (X.mean(axis=0), np.atleast_2d(np.cov(X.T, bias=True))),
)


def density_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0], [3, 0], [1, 1]]), np.array([1.0, 0]), np.diag([4.0, 1])
    for n, d in ((5, 2), (4, 1), (20, 3)):
        yield rng.normal(1, 2, (n, d)), rng.normal(size=d), some_covariance(rng, d)


def density_from(
    centred: Matrix, inverse: Matrix, spread: float, twos: int | None = None
) -> Vector:
    """−½ [D² + spread + d ln 2π], from whatever stands in for Σ⁻¹, ln det Σ and d."""
    twos = len(inverse) if twos is None else twos
    return -(np.sum(centred @ inverse * centred, axis=1) + spread + twos * np.log(2 * np.pi)) / 2


def log_det(covariance: Matrix) -> float:
    return np.log(np.linalg.det(covariance))


@mistake(
    "`centred @ inverse @ centred.T` is n × n, and you need only its diagonal. Use "
    "`np.sum((centred @ inverse) * centred, axis=1)`."
)
def every_pair(X: Matrix, mean: Vector, covariance: Matrix) -> Matrix:
    pairs = (X - mean) @ np.linalg.inv(covariance) @ (X - mean).T
    return -(pairs + log_det(covariance) + len(mean) * np.log(2 * np.pi)) / 2


GAUSSIAN_LOG_DENSITY = Exercise(
    name="gaussian_log_density",
    solution=helpers.gaussian_log_density,
    cases=density_cases,
    mistakes=[
        Mistake(
            lambda X, mean, cov: density_from(X - mean, cov, log_det(cov)),
            "You multiplied by Σ. The distance uses its inverse, as one feature divides by σ².",
        ),
        Mistake(
            lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), 0),
            "The term −½ ln det Σ is missing. Without it a wide class pays nothing for its width.",
        ),
        Mistake(
            lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), np.linalg.det(cov)),
            "You used det Σ where the formula has its logarithm.",
        ),
        Mistake(
            lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), log_det(cov), 0),
            "The constant −(d/2) ln 2π is missing. It cancels between classes, but it is part of "
            "the density.",
        ),
        Mistake(
            lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), log_det(cov), 1),
            "That is right for one feature. Each of the d features brings its own −½ ln 2π.",
        ),
        Mistake(
            lambda *case: np.exp(helpers.gaussian_log_density(*case)),
            "That is the density. Return its logarithm, and never call `np.exp` on the way.",
        ),
        every_pair,
        Mistake(
            lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), log_det(cov), len(X)),
            "Your d is the number of points. It should be the number of features, `X.shape[1]`.",
        ),
    ],
    hints=[
        "Start with `centred = X - mean`. `np.linalg.inv` and `np.linalg.det` give Σ⁻¹ and det Σ.",
        "D² for all rows at once is `np.sum((centred @ inverse) * centred, axis=1)`.",
        "Add ln det Σ and d ln 2π to D², and multiply by −½.",
    ],
    alternative=lambda X, mean, cov: density_from(X - mean, np.linalg.inv(cov), log_det(cov)),
)


def odds_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[3.0], [4]]), np.array([[2.0], [5]]), np.ones((2, 1, 1)), np.array([1, 2]) / 3
    for n, d in ((6, 2), (20, 3)):
        covariances = np.array([some_covariance(rng, d), some_covariance(rng, d)])
        yield rng.normal(size=(n, d)), rng.normal(size=(2, d)), covariances, rng.dirichlet([4, 4])


def density_ratio(X: Matrix, means: Matrix, covariances: Matrix) -> Vector:
    return helpers.log_odds(X, means, covariances, np.array([0.5, 0.5]))


@mistake("The densities are logs already. Subtract one from the other, and add the priors' logs.")
def logs_twice(X: Matrix, means: Matrix, covariances: Matrix, priors: Vector) -> Vector:
    first, second = (helpers.gaussian_log_density(X, means[c], covariances[c]) for c in (0, 1))
    return np.log(first * priors[0] / (second * priors[1]))


LOG_ODDS = Exercise(
    name="log_odds",
    solution=helpers.log_odds,
    cases=odds_cases,
    mistakes=[
        Mistake(
            lambda X, means, covs, priors: density_ratio(X, means, covs),
            "That is right for equal priors. Add ln P(c₁) − ln P(c₂).",
        ),
        Mistake(
            lambda *case: -helpers.log_odds(*case),
            "Your sign is reversed. a(x) is positive where the first class, index 0, is likelier.",
        ),
        Mistake(
            lambda X, means, covs, priors: density_ratio(X, means, covs) + priors[0] - priors[1],
            "You added the priors themselves. The densities are logs, so the priors must be too.",
        ),
        Mistake(
            lambda X, means, covs, priors: helpers.log_odds(X, means, covs, priors[::-1]),
            "Your priors are the wrong way up. A common first class should raise a(x).",
        ),
        Mistake(
            lambda *case: helpers.sigmoid(helpers.log_odds(*case)),
            "That is the posterior P(c₁|x). Return a(x), before the sigmoid.",
        ),
        Mistake(
            lambda X, means, covs, priors: helpers.log_odds(X, means, covs[[0, 0]], priors),
            "You gave both classes the first covariance. Each has its own.",
        ),
        logs_twice,
        Mistake(
            lambda X, means, covs, priors: density_ratio(X, means, covs) + priors[0] / priors[1],
            "You added the ratio of the priors. Add its logarithm.",
        ),
    ],
    hints=[
        "The log of a ratio of products is a sum of logs, less another sum of logs.",
        "The first is `helpers.gaussian_log_density(X, means[0], covariances[0])` plus "
        "`np.log(priors[0])`.",
    ],
    alternative=lambda X, means, covs, priors: (
        density_ratio(X, means, covs) + np.log(priors[0] / priors[1])
    ),
)


def posterior_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[-1.0, -1], [-1, -3]]), np.array([0.25, 0.75])
    for n, classes in ((3, 3), (10, 4)):
        yield rng.normal(-4, 2, (n, classes)), rng.dirichlet(np.full(classes, 4))
    yield np.array([[-1000.0, -1001], [-2, -1]]), np.array([0.5, 0.5])


def shares(log_joint: Matrix, axis: int | None = 1, largest: Matrix | float = 0) -> Matrix:
    joint = np.exp(log_joint - largest)
    return joint / joint.sum(axis=axis, keepdims=True)


def row_shares(log_joint: Matrix, axis: int | None = 1) -> Matrix:
    return shares(log_joint, axis, log_joint.max(axis=1, keepdims=True))


_NO_PRIORS = "You left out the priors. Add their logs to each row."
_COLUMNS = "Your columns add up to 1. Each row should, since a row is one point: use `axis=1`."


def without_keepdims(logs: Matrix, priors: Vector, shift: bool = False) -> Matrix:
    scores = logs + np.log(priors)
    joint = np.exp(scores - scores.max(axis=1, keepdims=not shift))
    return joint / joint.sum(axis=1)


_KEEPDIMS = (
    "A sum or a maximum along `axis=1` comes out flat, and then lines up with the columns. "
    "`keepdims=True` keeps it as a column, with an entry for each row."
)


POSTERIOR = Exercise(
    name="posterior",
    solution=helpers.posterior,
    cases=posterior_cases,
    mistakes=[
        Mistake(
            lambda logs, priors: shares(logs + np.log(priors)),
            "Right, until a point is far from every class: then each `np.exp` rounds to 0, and "
            "you divide 0 by 0. First subtract from each row its own largest entry.",
        ),
        Mistake(lambda logs, priors: row_shares(logs), _NO_PRIORS),
        Mistake(lambda logs, priors: shares(logs), _NO_PRIORS),
        Mistake(lambda logs, priors: row_shares(logs + np.log(priors), 0), _COLUMNS),
        Mistake(lambda logs, priors: shares(logs + np.log(priors), 0), _COLUMNS),
        Mistake(
            lambda logs, priors: row_shares(logs + priors),
            "You added the priors to log densities. Add `np.log(priors)`.",
        ),
        Mistake(
            lambda logs, priors: np.exp(logs) * priors,
            "That is likelihood times prior. Divide each row by its sum, the evidence.",
        ),
        Mistake(
            lambda logs, priors: row_shares(logs + np.log(priors), None),
            "Your whole table adds up to 1. Each row should: sum with `axis=1, keepdims=True`.",
        ),
        Mistake(without_keepdims, _KEEPDIMS),
        Mistake(lambda logs, priors: without_keepdims(logs, priors, shift=True), _KEEPDIMS),
    ],
    hints=[
        "`log_densities + np.log(priors)` adds each class's log prior to its column.",
        "`.max(axis=1, keepdims=True)` gives each row's largest as a column, ready to subtract.",
        "Take `np.exp`, and divide by `.sum(axis=1, keepdims=True)`.",
    ],
    alternative=lambda logs, priors: shares(logs + np.log(priors), 1, logs.mean(axis=1)[:, None]),
)


def class_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [3], [4], [4], [6], [6]]), np.array([0, 0, 1, 1, 1, 1])
    for n, d, classes in ((11, 2, 2), (40, 3, 3)):
        y = rng.permutation(np.minimum(np.arange(n) % 5, classes - 1))
        yield cloud(rng, n, d) + 4 * y[:, None], y


def shared_covariance(X: Matrix, y: Indices) -> Matrix:
    """The mean product of the points' distances from their own class's mean."""
    centred = X.copy()
    for c in np.unique(y):
        centred[y == c] -= X[y == c].mean(axis=0)
    return centred.T @ centred / len(X)


@mistake(
    "You still measure every point from the mean of all classes, so the gap between the classes "
    "counts as spread within them."
)
def from_the_grand_mean(X: Matrix, y: Indices) -> Matrix:
    centred = X.copy()
    for c in np.unique(y):
        centred[y == c] -= X.mean(axis=0)
    return centred.T @ centred / len(X)


@mistake("`.mean()` gives one number for all of a class's features. Keep `axis=0`.")
def from_one_number(X: Matrix, y: Indices) -> Matrix:
    centred = X - np.array([X[y == c].mean() for c in y])[:, None]
    return centred.T @ centred / len(X)


def own_covariances(X: Matrix, y: Indices) -> Matrix:
    return np.array([helpers.gaussian_mle(X[y == c])[1] for c in np.unique(y)])


SHARED_COVARIANCE = Exercise(
    name="shared_covariance",
    solution=shared_covariance,
    cases=class_cases,
    starter=from_the_grand_mean.wrong,
    mistakes=[
        from_the_grand_mean,
        from_one_number,
        Mistake(
            lambda X, y: own_covariances(X, y).mean(axis=0),
            "You gave each class the same say. Weight its covariance by its number of points.",
        ),
        Mistake(
            lambda X, y: shared_covariance(X, y) * len(X) / (len(X) - 1),
            "The centring is right now. The last line was right too: divide by n.",
        ),
    ],
    hints=[
        "Move one class far away. Should the spread within the classes change? Does it here?",
        "Look at what the loop subtracts. Does it depend on `c`?",
    ],
    alternative=lambda X, y: helpers.pooled_covariance(own_covariances(X, y), np.bincount(y)),
)
