"""Exercises for data, model and loss."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Vector


def model_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0, 2], [3, 4], [0, 1]]), np.array([10.0, 1]), 5.0
    for n, d in ((4, 1), (3, 3), (20, 5)):
        yield rng.normal(size=(n, d)), rng.normal(size=d), rng.normal()


PREDICT = Exercise(
    name="predict",
    solution=helpers.predict,
    cases=model_cases,
    mistakes=[
        Mistake(lambda X, w, b: X @ w, "You left out the bias. Add b to every prediction."),
        Mistake(
            lambda X, w, b: X * w + b,
            "`*` multiplies entry by entry and leaves a table. Each row's products must be added "
            "up, which is what `@` does.",
        ),
        Mistake(
            lambda X, w, b: np.sum(X * w + b, axis=1),
            "You added the bias once for each feature. Add it once, after the sum.",
        ),
        Mistake(
            lambda X, w, b: np.sum(X * w) + b,
            "You added up all the rows into one number. Each row needs its own prediction.",
        ),
        Mistake(
            lambda X, w, b: w @ X + b,
            "The order matters in a matrix product. X is (n, d) and w is (d,), so X comes first.",
        ),
    ],
    hints=[
        "A row's prediction is its features times the weights, added up, plus b.",
        "`X @ w` does that multiplying and adding for all the rows at once.",
    ],
    alternative=lambda X, w, b: [sum(row * w) + b for row in X],
)


def error_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([1.0, 2, 3]), np.array([1.0, 5, 2])
    for n in (1, 5, 40):
        yield rng.normal(size=n), rng.normal(size=n)


MEAN_SQUARED_ERROR = Exercise(
    name="mean_squared_error",
    solution=helpers.mse,
    cases=error_cases,
    mistakes=[
        Mistake(
            lambda y, p: np.sum((y - p) ** 2),
            "That is the sum of the squares. Divide it by n, or use `np.mean`.",
        ),
        Mistake(
            lambda y, p: np.mean(y - p) ** 2,
            "You squared the mean. Square each residual first, or the high and low misses cancel.",
        ),
        Mistake(
            lambda y, p: np.mean(np.abs(y - p)),
            "That is the mean absolute error, a different loss. Square the residuals.",
        ),
        Mistake(
            lambda y, p: np.sqrt(np.mean((y - p) ** 2)),
            "That is the root of the mean squared error. Leave the square root out.",
        ),
        Mistake(
            lambda y, p: np.mean(y - p**2),
            "Only the predictions were squared. Put brackets round the difference.",
        ),
        Mistake(
            lambda y, p: (y - p) ** 2,
            "Those are the squared residuals, one for each point. The loss is their mean.",
        ),
        Mistake(
            lambda y, p: np.mean(y**2 - p**2),
            "You squared before subtracting. Subtract first, and square the difference.",
        ),
        Mistake(
            lambda y, p: np.mean((y - p) ^ 2),
            "In Python `^` is not a power. A square is `** 2`.",
        ),
    ],
    hints=[
        "`y - y_predicted` gives all the residuals at once.",
        "Square them with `** 2`, and then take `np.mean`.",
    ],
    alternative=lambda y, p: np.linalg.norm(y - p) ** 2 / len(y),
)


def column_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([[1.0], [2], [3]]), np.array([1.0, 5, 2])
    yield rng.normal(size=4), rng.normal(size=(4, 1))
    yield rng.normal(size=5), rng.normal(size=5)
    yield rng.normal(size=(3, 1)), rng.normal(size=(3, 1))


def residuals(y: Vector, y_predicted: Vector) -> Vector:
    return y - y_predicted


RESIDUALS = Exercise(
    name="residuals",
    solution=helpers.residuals,
    cases=column_cases,
    starter=residuals,
    mistakes=[
        Mistake(
            residuals,
            "A column less a flat array is still a table of every pair. Flatten them first.",
        ),
        Mistake(
            lambda y, p: np.ravel(y - p),
            "You flattened after subtracting, when the n × n table had already been made. Flatten "
            "first.",
        ),
        Mistake(
            lambda y, p: np.ravel(y) - p,
            "That cures a column y. The predictions may come as a column too.",
        ),
        Mistake(
            lambda y, p: y - np.ravel(p),
            "That cures a column of predictions. The true values may come as a column too.",
        ),
    ],
    hints=[
        "Print the shapes of both arguments, and of their difference.",
        "`np.ravel(a)` turns shape (n, 1) into (n,), and leaves (n,) as it is.",
    ],
    alternative=lambda y, p: y.reshape(-1) - p.flatten(),
)
