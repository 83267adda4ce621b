"""Exercises for basis functions and ridge regression."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake, mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Matrix, Vector


def power_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([2.0, 3]), 2
    yield np.array([-1.0, 0, 0.5]), 0
    for n, degree in ((1, 3), (4, 3), (20, 6)):
        yield rng.uniform(-1.5, 1.5, n), degree


POLYNOMIAL_BASIS = Exercise(
    name="polynomial_basis",
    solution=helpers.monomials,
    cases=power_cases,
    mistakes=[
        Mistake(
            lambda x, degree: x[:, None] ** np.arange(degree),
            "The highest power is missing. `range(degree)` stops one short: the powers run from 0 "
            "to `degree`, which makes degree + 1 columns.",
        ),
        Mistake(
            lambda x, degree: x[:, None] ** np.arange(1, degree + 1),
            "The column of ones is missing. Start from the power 0, whose weight is the bias.",
        ),
        Mistake(
            lambda x, degree: helpers.monomials(x, degree).T,
            "That is B transposed. It should have a row for each point and a column for each "
            "power: `np.column_stack` puts arrays side by side.",
        ),
        Mistake(
            lambda x, degree: np.vander(x, degree + 1),
            "Your columns run from the highest power down. Start with the ones, then x, then x².",
        ),
        Mistake(
            lambda x, degree: x[:, None] * np.arange(degree + 1),
            "You multiplied x by 0, 1, 2, … A power is written with two stars: `x**power`.",
        ),
    ],
    hints=[
        "Each column is `x**power`, and `x**0` is the column of ones.",
        "Make a list of the columns, for `power in range(degree + 1)`, and give it to "
        "`np.column_stack`.",
    ],
    alternative=lambda x, degree: np.vander(x, degree + 1, increasing=True),
)


def bump_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[0.0], [1], [2]]), np.array([[0.0], [2]]), 2.0
    for n, M, d in ((4, 3, 2), (5, 5, 1), (1, 2, 3), (20, 6, 3)):
        yield rng.normal(size=(n, d)), rng.normal(size=(M, d)), rng.uniform(0.3, 0.8)


def gaps(X: Matrix, centres: Matrix) -> Matrix:
    return X[:, None] - centres


def squared(X: Matrix, centres: Matrix) -> Matrix:
    return np.sum(gaps(X, centres) ** 2, axis=2)


RBF_BASIS = Exercise(
    name="rbf_basis",
    solution=helpers.gaussian_bumps,
    steps=[helpers.squared_distances],
    cases=bump_cases,
    mistakes=[
        Mistake(
            lambda X, c, sigma2: np.exp(-squared(X, c) / (2 * sigma2**2)),
            "You squared the width again. `sigma2` is already σ².",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(-squared(X, c) / 2 * sigma2),
            "`/ 2 * sigma2` divides by 2 and then multiplies by σ². Write `/ (2 * sigma2)`.",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(-squared(X, c) / sigma2),
            "The 2 is missing, so your bumps are too narrow. Divide by 2σ².",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(-np.sqrt(squared(X, c)) / (2 * sigma2)),
            "You used the distance, which makes a spike. A bump takes the squared distance.",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(squared(X, c) / (2 * sigma2)),
            "Your values grow away from the centre. The exponent needs a minus sign.",
        ),
        Mistake(
            lambda X, c, sigma2: helpers.gaussian_bumps(X, c, sigma2).T,
            "That is B transposed. It should have a row for each point, a column for each centre.",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(-(gaps(X, c).sum(axis=2) ** 2) / (2 * sigma2)),
            "That works for one feature. With more, square each feature's difference first, and "
            "then add them up.",
        ),
        Mistake(
            lambda X, c, sigma2: np.exp(-((X - c.T) ** 2) / (2 * sigma2)),
            "That works for one feature. With more, take one centre c at a time, and add up `(X -"
            " c) ** 2` along each row.",
        ),
    ],
    hints=[
        "Build one column at a time. For one centre c, `X - c` holds every point's difference.",
        "`np.sum((X - c) ** 2, axis=1)` is the squared distance of every point from c.",
        "Take `np.exp(-squared / (2 * sigma2))` for each centre, then `np.column_stack`.",
    ],
    alternative=lambda X, c, sigma2: np.exp(-(gaps(X, c) ** 2) / (2 * sigma2)).prod(axis=2),
)


def width_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[0.0], [2], [7]]), 3.0
    for M, d in ((2, 1), (7, 2), (15, 3)):
        yield rng.normal(size=(M, d)), rng.uniform(1.5, 4)


def to_others(centres: Matrix) -> Matrix:
    """Each centre's squared distances to the other centres, nearest first."""
    return np.sort(squared(centres, centres), axis=1)[:, 1:]


RBF_WIDTH = Exercise(
    name="rbf_width",
    solution=helpers.rbf_width,
    cases=width_cases,
    mistakes=[
        Mistake(
            lambda centres, scale: 0.0,
            "You found that each centre's nearest centre is itself, at a distance of 0. Leave it "
            "out, for instance by setting that distance to `np.inf`.",
        ),
        Mistake(
            lambda centres, scale: scale * np.median(np.sqrt(to_others(centres)[:, 0])),
            "That is the median distance. σ² is in squared units, so use squared distances.",
        ),
        Mistake(
            lambda centres, scale: scale * np.mean(to_others(centres)[:, 0]),
            "You took the mean, which one remote centre can inflate. Take the median.",
        ),
        Mistake(
            lambda centres, scale: scale * np.median(to_others(centres)),
            "That is the median over all pairs. First keep each centre's nearest neighbour alone.",
        ),
        Mistake(
            lambda centres, scale: helpers.rbf_width(centres, 1),
            "The median is right. Now multiply it by `scale`.",
        ),
    ],
    hints=[
        "For one centre c, `np.sum((centres - c) ** 2, axis=1)` holds its squared distances.",
        "The smallest of them is 0, from c to itself. After `np.sort`, the one you want is `[1]`.",
        "Collect that number for every centre, and multiply their `np.median` by `scale`.",
    ],
    alternative=lambda centres, scale: scale * np.median(to_others(centres)[:, 0]),
)


def ridge_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0, 1], [1, 2]]), np.array([1.0, 2]), 1.0
    for n, M, lam in ((8, 3, 0.0), (12, 4, 2.5), (3, 6, 0.3)):
        yield rng.normal(size=(n, M)), rng.normal(5, 1, n), lam


def ridge_weights(B: Matrix, y: Vector, lam: float) -> Vector:
    """The w that solves (BᵀB + λI)w = Bᵀy."""
    M = B.shape[1]
    return np.linalg.solve(B.T @ B + lam * np.eye(M), B.T @ y)


@mistake("The identity needs a row and a column for each weight, as BᵀB has: `np.eye(B.shape[1])`.")
def identity_for_rows(B: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(B.T @ B + lam * np.eye(len(B)), B.T @ y)


RIDGE_WEIGHTS = Exercise(
    name="ridge_weights",
    solution=ridge_weights,
    cases=ridge_cases,
    mistakes=[
        Mistake(
            lambda B, y, lam: np.linalg.solve(B.T @ B + lam, B.T @ y),
            "You added λ to every entry of BᵀB. It belongs on the diagonal: `lam * np.eye(M)`.",
        ),
        Mistake(
            lambda B, y, lam: ridge_weights(B, y, 0),
            "Those are the least squares weights, with no penalty. Add λI to BᵀB.",
        ),
        Mistake(
            lambda B, y, lam: ridge_weights(B, y, len(y) * lam),
            "Your penalty is n times too strong. Our loss is a sum, not a mean: add λI as it is.",
        ),
        Mistake(
            lambda B, y, lam: ridge_weights(B, y, 2 * lam),
            "Your penalty is twice too strong. Every term of the gradient has a 2, so it cancels.",
        ),
        Mistake(
            lambda B, y, lam: ridge_weights(B, y, -lam),
            "You subtracted λI, which rewards large weights. Add it.",
        ),
        identity_for_rows,
        Mistake(
            lambda B, y, lam: (B.T @ B + lam * np.eye(B.shape[1])) ** -1 @ B.T @ y,
            "`** -1` takes one over each entry, which is not the inverse. Use `np.linalg.solve`.",
        ),
    ],
    hints=[
        "This is lesson 1's normal equation with one more term. `np.eye(M)` is the M × M identity.",
        "With `M = B.shape[1]`, the matrix is `B.T @ B + lam * np.eye(M)`. Give it and `B.T @ y` "
        "to `np.linalg.solve`.",
    ],
    alternative=helpers.ridge_solution,
)


def bias_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2]]), np.array([101.0, 102]), 1.0
    for n, M, lam in ((10, 3, 2.0), (4, 6, 0.4)):
        yield rng.uniform(size=(n, M)), rng.normal(3, 1, n), lam


def faulty_bias(B: Matrix, y: Vector, lam: float) -> tuple[Vector, float]:
    A = np.column_stack([B, np.ones(len(B))])
    penalty = lam * np.eye(A.shape[1])
    theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    return theta[:-1], theta[-1]


def ridge_with_bias(B: Matrix, y: Vector, lam: float) -> tuple[Vector, float]:
    """The w and b with the least ‖y − Bw − b‖² + λ‖w‖²."""
    A = np.column_stack([B, np.ones(len(B))])
    penalty = lam * np.eye(A.shape[1])
    penalty[-1, -1] = 0  # the last entry of θ is the bias, which goes free
    theta = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    return theta[:-1], theta[-1]


def sparing(spared: int | slice) -> Callable[..., tuple[Vector, float]]:
    def solve(B: Matrix, y: Vector, lam: float) -> tuple[Vector, float]:
        A, penalties = helpers.with_ones(B), np.full(B.shape[1] + 1, lam)
        penalties[spared] = 0
        theta = np.linalg.solve(A.T @ A + np.diag(penalties), A.T @ y)
        return theta[:-1], theta[-1]

    return solve


@mistake(
    "Centring y takes care of the 273.15, but what is left of the bias is still penalised. One "
    "entry of `penalty` belongs to it."
)
def centres_and_penalises(B: Matrix, y: Vector, lam: float) -> tuple[Vector, float]:
    w, b = faulty_bias(B, y - y.mean(), lam)
    return w, b + y.mean()


RIDGE_WITH_BIAS = Exercise(
    name="ridge_with_bias",
    solution=ridge_with_bias,
    cases=bias_cases,
    starter=faulty_bias,
    mistakes=[
        Mistake(
            faulty_bias,
            "The bias is still being pulled towards 0. One entry of `penalty` belongs to it.",
        ),
        Mistake(
            sparing(0),
            "You freed the first weight. Here the ones are the last column, so the bias is last.",
        ),
        Mistake(
            sparing(slice(None)),
            "Now nothing is penalised. The weights still need their λ; only the bias goes free.",
        ),
        Mistake(
            lambda B, y, lam: (ridge_weights(B, y - y.mean(), lam), y.mean()),
            "Centring y alone fixes b at ȳ. That is close, but the best b also depends on the "
            "weights: centre B's columns too, or keep the ones and take their penalty away.",
        ),
        centres_and_penalises,
    ],
    hints=[
        "The docstring penalises w alone. Which entries of θ does the code penalise?",
        "The bias is the last entry of θ, so its penalty is `penalty[-1, -1]`.",
    ],
    alternative=lambda B, y, lam: ((model := helpers.fit_linear(B, y, lam=lam)).w, model.b),
)
