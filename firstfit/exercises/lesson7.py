"""Exercises for cross-validation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake
from firstfit.checking.exercise import Case
from helpers.inputs import Indices, Matrix, Vector


def order_cases(rng: Generator) -> Iterator[Case]:
    yield np.array([4, 0, 3, 1, 2]), 2
    for n, n_folds in ((6, 3), (11, 4), (4, 4), (23, 5)):
        yield rng.permutation(n), n_folds


def runs_of(order: Indices, size: int, count: int) -> list[Indices]:
    return [order[fold * size : (fold + 1) * size] for fold in range(count)]


def any_even_cut(actual: Any, expected: Any, order: Indices, n_folds: int) -> bool | str:
    """It does not matter which folds get the spare rows."""
    sizes = [len(fold) for fold in actual]
    in_order = np.array_equal(np.concatenate(list(actual)), order)
    return in_order and len(sizes) == n_folds and max(sizes) - min(sizes) <= 1


FOLD_INDICES = Exercise(
    name="fold_indices",
    solution=helpers.fold_indices,
    cases=order_cases,
    judge=any_even_cut,
    mistakes=[
        Mistake(
            lambda order, N: runs_of(order, len(order) // N, N),
            "The rows left over by the division are in no fold, so they would never be scored. "
            "Give one each to some of the folds.",
        ),
        Mistake(
            lambda order, N: np.split(order, len(order) // N * np.arange(1, N)),
            "Your last fold takes all the spare rows. Share them out, so that the sizes differ by "
            "one at most.",
        ),
        Mistake(
            lambda order, N: np.array_split(np.arange(len(order)), N),
            "You cut up 0, 1, 2, …, which undoes the shuffle. Cut up the numbers in `order`.",
        ),
        Mistake(
            lambda order, N: [order[fold::N] for fold in range(N)],
            "You dealt the rows out like cards. That makes fair folds, but here each fold should "
            "be one unbroken run of `order`, so that unshuffled rows give blocks.",
        ),
        Mistake(
            lambda order, N: np.split(order, N),
            "`np.split` insists on equal parts. It has a relative that does not.",
        ),
    ],
    hints=[
        "With n rows, fold j can run from `j * n // n_folds` up to `(j + 1) * n // n_folds`.",
        "Slice `order` at those positions, or look up `np.array_split`.",
    ],
    alternative=lambda order, N: [
        order[fold * len(order) // N : (fold + 1) * len(order) // N] for fold in range(N)
    ],
)


def some_folds(rng: Generator, n: int, n_folds: int) -> list[Indices]:
    return helpers.fold_indices(rng.permutation(n), n_folds)


def lambda_cases(rng: Generator) -> Iterator[Case]:
    halves = [np.array([0, 1]), np.array([2, 3])]
    yield np.ones((4, 1)), np.array([1.0, 1, 3, 3]), [0.1, 1.5, 50.0], halves
    for noise in (0.3, 1, 1.5, 2, 3, 5):
        B = rng.normal(size=(15, 6))
        y = B @ rng.normal(size=6) + rng.normal(0, noise, 15)
        yield B, y, [0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0], some_folds(rng, 15, 3)


def choosing(pick: Callable[[Matrix, list[float]], Any]) -> Callable[..., Any]:
    """An answer that picks from the table of errors, which has a row for each λ."""
    return lambda B, y, lams, folds: pick(
        np.array([helpers.ridge_fold_errors(B, y, lam, folds) for lam in lams]), lams
    )


CHOOSE_LAMBDA = Exercise(
    name="choose_lambda",
    solution=helpers.choose_lambda,
    cases=lambda_cases,
    mistakes=[
        Mistake(
            choosing(lambda table, lams: table.mean(axis=1).argmin()),
            "That is the best λ's position in the list. Return the λ itself: `lams[position]`.",
        ),
        Mistake(
            choosing(lambda table, lams: table.mean(axis=1).min()),
            "That is the least error. Return the λ that achieves it; `np.argmin` says which.",
        ),
        Mistake(
            choosing(lambda table, lams: lams[table.mean(axis=1).argmax()]),
            "You chose the worst λ. These scores are errors, so smaller is better.",
        ),
        Mistake(
            choosing(lambda table, lams: lams[table.min(axis=1).argmin()]),
            "You judged each λ by its luckiest fold. Take the mean over the folds.",
        ),
        Mistake(
            lambda B, y, lams, folds: lams[0],
            "You always choose the first and smallest λ, as the training error would. Compare "
            "the errors on the held-out folds.",
        ),
    ],
    hints=[
        "`helpers.ridge_fold_errors(B, y, lam, folds).mean()` is the CV error of one λ.",
        "Make a list of those, one for each λ. `np.argmin` gives the position of the smallest.",
    ],
    alternative=choosing(lambda table, lams: min(zip(table.sum(axis=1), lams, strict=True))[1]),
)


def column_cases(rng: Generator) -> Iterator[Case]:
    X = np.array([[0.0, 1], [1, 0], [2, 4], [3, 2], [1, 3], [0, 5]])
    yield X, np.array([0.0, 1, 2, 3, 4, 5]), [np.array([0, 1, 2]), np.array([3, 4, 5])]
    for n, d in ((12, 20), (20, 50)):
        yield rng.normal(size=(n, d)), rng.normal(size=n), some_folds(rng, n, 4)


def leaky_column_errors(X: Matrix, y: Vector, folds: list[Indices]) -> Vector:
    errors = []
    for test in folds:
        train = helpers.training_rows(len(y), test)
        [best] = helpers.steepest_columns(X, y, 1)
        w, b = helpers.fit_line(X[train, best], y[train])
        errors.append(helpers.mean_squared_error(y[test], w * X[test, best] + b))
    return np.array(errors)


def best_column_errors(X: Matrix, y: Vector, folds: list[Indices]) -> Vector:
    """Each fold's MSE for the recipe: pick the best column, and fit a line to it."""
    errors = []
    for test in folds:
        train = helpers.training_rows(len(y), test)
        [best] = helpers.steepest_columns(X[train], y[train], 1)  # choosing is part of fitting
        w, b = helpers.fit_line(X[train, best], y[train])
        errors.append(helpers.mean_squared_error(y[test], w * X[test, best] + b))
    return np.array(errors)


def column_errors(choose: str, fit: str) -> Callable[..., list[float]]:
    """An answer that chooses its column on one set of rows, and fits its line on another."""

    def answer(X: Matrix, y: Vector, folds: list[Indices]) -> list[float]:
        errors = []
        for test in folds:
            rows = {"all": np.arange(len(y)), "test": test}
            rows["train"] = np.setdiff1d(rows["all"], test)
            [best] = helpers.steepest_columns(X[rows[choose]], y[rows[choose]], 1)
            line = np.polyfit(X[rows[fit], best], y[rows[fit]], 1)
            errors.append(helpers.mse(y[test], np.polyval(line, X[test, best])))
        return errors

    return answer


BEST_COLUMN_ERRORS = Exercise(
    name="best_column_errors",
    solution=best_column_errors,
    cases=column_cases,
    starter=leaky_column_errors,
    mistakes=[
        Mistake(
            leaky_column_errors,
            "The column is still chosen with the held-out rows in view. Being inside the loop is "
            "not enough: look at which rows that line is given.",
        ),
        Mistake(
            column_errors(choose="test", fit="train"),
            "Now the held-out rows alone choose the column, a worse leak. Use the training rows.",
        ),
        Mistake(
            column_errors(choose="train", fit="all"),
            "The choice is honest now, but the line sees all the rows. That part was right.",
        ),
    ],
    hints=[
        "Until the last line of the loop, nothing may see `y[test]`. Which line does?",
        "`steepest_columns` is given all of `X` and `y`. Give it the training rows of each.",
    ],
    alternative=column_errors(choose="train", fit="train"),
)


def loop_cases(rng: Generator) -> Iterator[Case]:
    yield np.ones((4, 1)), np.array([1.0, 3, 5, 7]), 2.0, [np.array([0, 1]), np.array([2, 3])]
    for n, M, n_folds in ((11, 3, 3), (6, 8, 6), (30, 5, 4)):
        yield (
            rng.normal(size=(n, M)),
            rng.normal(size=n),
            rng.uniform(0.2, 3),
            some_folds(rng, n, n_folds),
        )


def looping(
    fit: str = "train", score: str = "test", total: Callable[[Vector], Any] = np.mean
) -> Callable[..., Vector]:
    """An answer that fits on one set of rows, and scores on another."""

    def answer(B: Matrix, y: Vector, lam: float, folds: list[Indices]) -> Vector:
        errors = []
        for test in folds:
            rows = {"all": np.arange(len(y)), "test": test}
            rows["train"] = np.setdiff1d(rows["all"], test)
            rows["~test"] = ~test
            w = helpers.ridge_weights(B[rows[fit]], y[rows[fit]], lam)
            errors.append(total((y - B @ w)[rows[score]] ** 2))
        return np.array(errors)

    return answer


RIDGE_FOLD_ERRORS = Exercise(
    name="ridge_fold_errors",
    solution=helpers.ridge_fold_errors,
    cases=loop_cases,
    mistakes=[
        Mistake(
            looping(fit="all"),
            "Your weights were fitted on all the rows, so the fold was never held out. Fit anew "
            "for each fold, without its rows.",
        ),
        Mistake(looping(score="train"), "Those are training errors. Score the fold's own rows."),
        Mistake(
            looping(fit="test", score="train"),
            "You fitted on the fold and scored the rest. It is the other way round.",
        ),
        Mistake(looping(score="all"), "You scored all the rows. Score the fold's own rows alone."),
        Mistake(
            looping(total=np.sum), "Those are sums of squares. Take the mean within each fold."
        ),
        Mistake(
            lambda *case: looping()(*case).mean(),
            "That is the right mean. Return each fold's error, so that their spread shows too.",
        ),
        Mistake(
            looping(fit="test"),
            "You fitted on the fold's own rows. Fit on all the other rows.",
        ),
        Mistake(
            looping(fit="~test"),
            "A fold holds row numbers, and `~` turns those into negative ones. The other rows are"
            " `np.delete(np.arange(len(y)), fold)`.",
        ),
    ],
    hints=[
        "Loop `for test in folds`. The training rows are `np.delete(np.arange(len(y)), test)`.",
        "Fit `w` on `B[train]` and `y[train]`. The fold's predictions are `B[test] @ w`.",
        "Append the mean of `(y[test] - B[test] @ w) ** 2` to a list. Return it after the loop.",
    ],
    alternative=looping(),
)
