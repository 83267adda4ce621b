"""Held-out rows and cross-validation (lessons 0 and 7). A fold is an array of its test rows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.basis import ridge_solution, ridge_weights
from helpers.inputs import Indices, Labels, Matrix, Vector
from helpers.scaling import z_scores
from helpers.scores import mse, residuals

Fit = Callable[[Matrix, Any], Any]  # fit(X, y) gives a model, which has predict(X)
Score = Callable[[Any, Any], float]  # score(y, y_predicted)


def fold_indices(order: Indices, n_folds: int) -> list[Indices]:
    """The row numbers in `order`, cut into folds whose sizes differ by one at most."""
    return np.array_split(order, n_folds)


def stratified_folds(order: Indices, y: Labels, n_folds: int) -> list[Indices]:
    """Deal out the rows like cards, one class after another, so each fold gets its share."""
    _, first_seen, places = np.unique(y[order], return_index=True, return_inverse=True)
    by_class = order[np.argsort(first_seen[places], kind="stable")]
    return [by_class[fold::n_folds] for fold in range(n_folds)]


def training_rows(n: int, test: Indices) -> Indices:
    """The numbers of the rows that are not in `test`."""
    return np.delete(np.arange(n), test)


def fold_scores(fit: Fit, X: Matrix, y: Labels, score: Score, folds: list[Indices]) -> Vector:
    """For each fold, fit to all the other rows and score the predictions for the fold's own."""
    scores = []
    for test in folds:
        train = training_rows(len(y), test)
        model = fit(X[train], y[train])
        scores.append(score(y[test], model.predict(X[test])))
    return np.array(scores)


def ridge_fold_errors(B: Matrix, y: Vector, lam: float, folds: list[Indices]) -> Vector:
    """For each fold, the mean squared error of ridge weights fitted to the other rows."""
    errors = []
    for test in folds:
        train = training_rows(len(y), test)
        errors.append(mse(y[test], B[test] @ ridge_solution(B[train], y[train], lam)))
    return np.array(errors)


def choose_lambda(B: Matrix, y: Vector, lams: Sequence[float], folds: list[Indices]) -> float:
    """The λ whose ridge fits have the least mean error over the folds."""
    errors = [ridge_fold_errors(B, y, lam, folds).mean() for lam in lams]
    return float(lams[int(np.argmin(errors))])


def ridge_leverages(B: Matrix, lam: float) -> Vector:
    """How far each prediction follows its own y: the diagonal of H = B(BᵀB + λI)⁻¹Bᵀ."""
    # This Q gives H = QQᵀ with no inverse, and no n × n array.
    Q = np.linalg.qr(np.vstack([B, np.sqrt(lam) * np.eye(B.shape[1])])).Q[: len(B)]
    return np.sum(Q**2, axis=1)


def leave_one_out_mse(B: Matrix, y: Vector, lam: float) -> float:
    """Ridge's leave-one-out error from a single fit: the mean of (eᵢ / (1 − hᵢ))²."""
    e = residuals(y, B @ ridge_weights(B, y, lam))
    return float(np.mean((e / (1 - ridge_leverages(B, lam))) ** 2))


def steepest_columns(X: Matrix, y: Vector, count: int) -> Indices:
    """The `count` columns that best predict y on their own: standardised, they slope the most."""
    slopes = (y - y.mean()) @ z_scores(X, like=X) / len(y)
    return np.argsort(-np.abs(slopes))[:count]


def split_rows(n: int, *, held_out: float = 0.25, seed: int = 0) -> tuple[Indices, Indices]:
    """The numbers of the training rows and of the held-out rows: a share `held_out`, at random."""
    inputs.check_count(n, "n", least=2)
    if not 0 < held_out < 1:
        raise ValueError(f"held_out must be a share between 0 and 1, not {held_out!r}.")
    order = np.random.default_rng(seed).permutation(n)
    n_train = n - min(max(round(held_out * n), 1), n - 1)
    return np.sort(order[:n_train]), np.sort(order[n_train:])


def make_folds(y: ArrayLike, *, n_folds: int = 5, seed: int = 0) -> list[Indices]:
    """The folds that `cross_validate` uses: shuffled, and stratified unless y is floating point."""
    y = inputs.as_labels(y)
    inputs.check_count(n_folds, "n_folds", least=2)
    if n_folds > len(y):
        raise ValueError(f"n_folds is {n_folds}, but there are only {len(y)} rows. Use fewer.")
    order = np.random.default_rng(seed).permutation(len(y))
    if y.dtype.kind == "f":
        return fold_indices(order, n_folds)
    return stratified_folds(order, y, n_folds)


def cross_validate(
    fit: Fit,
    X: ArrayLike,
    y: ArrayLike,
    score: Score,
    *,
    n_folds: int = 5,
    seed: int = 0,
    folds: Iterable[ArrayLike] | None = None,
) -> Vector:
    """A score for each fold, of `make_folds` or of your own `folds`.

    `fit(X, y)` gets the training rows as arrays, and returns a model that has `predict(X)`. Do any
    scaling inside `fit`, so that it never sees the test rows.
    """
    X, y = inputs.as_matrix(X), inputs.as_labels(y)
    inputs.check_lengths(X=X, y=y)
    tests = make_folds(y, n_folds=n_folds, seed=seed) if folds is None else _as_folds(folds, len(y))

    def fit_model(X: Matrix, y: Labels) -> Any:
        if not hasattr(model := fit(X, y), "predict"):
            raise ValueError("fit must return a model that has predict(X), as fit_linear does.")
        return model

    return fold_scores(fit_model, X, y, score, tests)


def _as_folds(folds: Iterable[ArrayLike], n: int) -> list[Indices]:
    tests = [inputs.as_labels(test, "folds") for test in folds]
    if not tests:
        raise ValueError("folds is empty. Give the test rows of each fold.")
    for test in tests:
        if test.dtype.kind not in "iu" or test.min() < 0 or test.max() >= n:
            raise ValueError(f"folds must hold lists of test rows, as numbers from 0 to {n - 1}.")
        if len(np.unique(test)) != len(test) or len(test) == n:
            raise ValueError("Each of folds must name a row once at most, and leave some to fit.")
    return tests
