"""Exercises for least squares."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake, mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Matrix, Vector


def line_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 2, 6])
    yield np.array([1.0, 3]), np.array([5.0, 1])
    for n in (7, 60):
        x = rng.normal(4, 2, n)
        yield x, rng.normal() * x + rng.normal(3, 1, n)


def with_slope(x: Vector, y: Vector, w: float) -> tuple[float, float]:
    return w, y.mean() - w * x.mean()


def slope(x: Vector, y: Vector) -> float:
    return helpers.line_of_best_fit(x, y)[0]


FIT_LINE = Exercise(
    name="fit_line",
    solution=helpers.line_of_best_fit,
    cases=line_cases,
    mistakes=[
        Mistake(
            lambda x, y: with_slope(x, y, x @ y / (x @ x)),
            "Your slope is Σxy / Σx², the best line through the origin. Subtract the means from "
            "x and y before you multiply.",
        ),
        Mistake(
            lambda x, y: with_slope(x, y, slope(y, x)),
            "You divided by the spread of y. The denominator is Σ(x − x̄)², so that w has units "
            "of y per unit of x.",
        ),
        Mistake(
            lambda x, y: with_slope(x, y, np.cov(x, y)[0, 1] / np.var(x)),
            "Your slope is too steep by n / (n − 1). `np.cov` divides by n − 1 and `np.var` by n, "
            "so they do not cancel. Use plain sums.",
        ),
        Mistake(
            lambda x, y: (slope(x, y), y.mean() + slope(x, y) * x.mean()),
            "The slope is right, and the bias has a plus for a minus. From ȳ = w x̄ + b it "
            "follows that b = ȳ − w x̄.",
        ),
        Mistake(
            lambda x, y: (slope(x, y), y.mean()),
            "The slope is right. But b = ȳ only when x is centred: in general b = ȳ − w x̄.",
        ),
        Mistake(
            lambda x, y: helpers.line_of_best_fit(x, y)[::-1],
            "Both numbers are right, in the wrong order. Return the slope first: `return w, b`.",
        ),
        Mistake(
            lambda x, y: with_slope(x, y, np.sum((y - y.mean()) / (x - x.mean()))),
            "You divided point by point, and then added up. Add up the numerator and the "
            "denominator separately, and divide once.",
        ),
        Mistake(
            lambda x, y: (slope(x, y), y - slope(x, y) * x),
            "The slope is right, and you have a bias for each point. Use the means: b = ȳ − w x̄.",
        ),
    ],
    hints=[
        "Find w first, since b needs it. `x - x.mean()` gives every xᵢ − x̄ at once.",
        "With `dx = x - x.mean()` and `dy = y - y.mean()`, the numerator is `np.sum(dx * dy)`.",
        "The denominator is `np.sum(dx**2)`, and then b = ȳ − w x̄.",
    ],
    alternative=lambda x, y: np.polyfit(x, y, 1),
)


def plane_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[0.0, 0], [1, 0], [0, 1], [1, 2]]), np.array([1.0, 3, 4, 9])
    for n, d in ((5, 1), (12, 2), (50, 4)):
        X = rng.normal(2, 1, (n, d))
        yield X, X @ rng.normal(size=d) + rng.normal(5, 1, n)


def split(theta: Vector) -> tuple[Vector, float]:
    return theta[:-1], theta[-1]


def through_origin(X: Matrix, y: Vector) -> Vector:
    return np.linalg.solve(X.T @ X, X.T @ y)


@mistake("You divided entry by entry, which does not solve equations. Use `np.linalg.solve`.")
def divides(X: Matrix, y: Vector) -> tuple[Vector, float]:
    A = helpers.with_ones(X)
    return split((A.T @ y) / (A.T @ A))


@mistake(
    "A has more rows than columns, so Aθ = y has no exact solution. Multiply both sides by Aᵀ "
    "first, and solve AᵀAθ = Aᵀy."
)
def solves_directly(X: Matrix, y: Vector) -> tuple[Vector, float]:
    return split(np.linalg.solve(helpers.with_ones(X), y))


NORMAL_EQUATION = Exercise(
    name="normal_equation",
    solution=helpers.normal_equation,
    cases=plane_cases,
    mistakes=[
        Mistake(
            lambda X, y: (through_origin(X, y), 0.0),
            "Your plane goes through the origin. Add a column of ones to X: its weight is b.",
        ),
        Mistake(
            lambda X, y: split(through_origin(X, y)),
            "You took the last feature's weight for the bias. Add a column of ones to X first, "
            "so that θ has d + 1 entries.",
        ),
        Mistake(
            lambda X, y: split(through_origin(np.column_stack([np.ones(len(X)), X]), y)),
            "Your column of ones comes first, but you read the bias from the last entry of θ. "
            "The bias is wherever the ones are.",
        ),
        Mistake(
            lambda X, y: through_origin(helpers.with_ones(X), y),
            "That is the right θ. Now take it apart: `return theta[:-1], theta[-1]`.",
        ),
        divides,
        solves_directly,
    ],
    hints=[
        "`np.column_stack([X, np.ones(len(X))])` builds A.",
        "`np.linalg.solve(M, v)` finds the θ with Mθ = v. Here M is `A.T @ A`. What is v?",
        "The ones came last, so w is `theta[:-1]` and b is `theta[-1]`.",
    ],
    alternative=lambda X, y: split(np.linalg.lstsq(helpers.with_ones(X), y)[0]),
)


def score_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([1.0, 2, 6]), np.array([2.0, 2, 4])
    yield np.array([1.0, 2, 3]), np.array([3.0, 2, 1])
    for n in (6, 40):
        y = rng.normal(10, 3, n)
        yield y, 0.8 * y + rng.normal(2, 1, n)


R_SQUARED = Exercise(
    name="r_squared",
    solution=helpers.r_squared,
    cases=score_cases,
    mistakes=[
        Mistake(
            lambda y, p: 1 - helpers.r_squared(y, p),
            "That is the share of the error that remains. R² is 1 minus it.",
        ),
        Mistake(
            lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum(y**2),
            "Your baseline predicts 0. It should predict the mean: divide by Σ(y − ȳ)².",
        ),
        Mistake(
            lambda y, p: helpers.r_squared(p, y),
            "Your denominator is the spread of the predictions. It should be that of the true y.",
        ),
        Mistake(
            lambda y, p: 1 - np.sum((y - p) ** 2) / np.var(y),
            "You divided a sum by a mean. Use sums above and below, or means above and below.",
        ),
        Mistake(
            lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
            "That is the squared correlation, which equals R² only for a least squares fit on its "
            "own data. It would give full marks to predictions that are all 100 too high.",
        ),
        Mistake(
            lambda y, p: 1 - np.mean((y - p) ** 2) / np.sum((y - y.mean()) ** 2),
            "You divided a mean by a sum. Use sums above and below, or means above and below.",
        ),
        Mistake(
            lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum((p - y.mean()) ** 2),
            "Your denominator compares the predictions with ȳ. It should compare the true y with "
            "ȳ.",
        ),
        Mistake(
            lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum((y - p.mean()) ** 2),
            "Your baseline is the mean of the predictions. It should be the mean of the true y.",
        ),
    ],
    hints=[
        "You need two sums of squares: the model's errors, and those of always predicting ȳ.",
        "They are `np.sum((y - y_predicted) ** 2)` and `np.sum((y - y.mean()) ** 2)`.",
    ],
    alternative=lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum((y - y.mean()) ** 2),
)


def unit_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([6.0]), 10.0, np.array([4.0]), np.array([2.0])
    for d in (2, 5):
        yield rng.normal(size=d), rng.normal(), rng.normal(20, 5, d), rng.uniform(2, 9, d)


def original_units(w: Vector, b: float, mean: Vector, spread: Vector) -> tuple[Vector, float]:
    w_original = w / spread
    b_original = b - np.sum(w * mean)
    return w_original, b_original


ORIGINAL_UNITS = Exercise(
    name="original_units",
    solution=helpers.original_units,
    cases=unit_cases,
    starter=original_units,
    mistakes=[
        Mistake(
            original_units,
            "The bias is still wrong. The means are in the original units, so they must be "
            "multiplied by the weights in the original units.",
        ),
        Mistake(
            lambda w, b, mean, spread: (w / spread, b),
            "The weights are right, but the bias must change too: it absorbs the means.",
        ),
        Mistake(
            lambda w, b, mean, spread: (w / spread, b + mean @ (w / spread)),
            "The means were subtracted from the features, so their term comes out with a minus.",
        ),
        Mistake(
            lambda w, b, mean, spread: (w * spread, b - mean @ (w * spread)),
            "The feature was divided by its spread, so w·(x − x̄)/s has slope w/s, not w·s. "
            "The first line was right.",
        ),
        Mistake(
            lambda w, b, mean, spread: (w * spread, b - w @ mean),
            "The weights were right as they stood: w·(x − x̄)/s has slope w/s. Look at the bias.",
        ),
        Mistake(
            lambda w, b, mean, spread: (w / spread, b - w * mean / spread),
            "You have a bias for each feature. Add up the features' terms, and subtract that sum.",
        ),
    ],
    hints=[
        "Take one feature, and multiply out ŷ = w·(x − x̄)/s + b. What multiplies x? What is left?",
        "What is left is b − (w/s)·x̄. Compare that with the second line of the code.",
    ],
    alternative=lambda w, b, mean, spread: (w / spread, b - np.sum(w * mean / spread)),
)
