"""Input that has no right answer gets a ValueError that names the cause."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import helpers

X, Y = [1, 2, 3, 4, 5, 6], [0, 1, 0, 1, 0, 1]
validate = partial(helpers.cross_validate, helpers.fit_linear, score=helpers.mean_squared_error)

# Each entry point that takes two arrays, and what it calls them.
PAIRS = [
    (helpers.fit_line, "x", "y"),
    (helpers.fit_linear, "X", "y"),
    (helpers.descend, "X", "y"),
    (partial(helpers.descend, loss="cross_entropy"), "X", "y"),
    (helpers.fit_logistic, "X", "y"),
    (helpers.fit_gaussians, "X", "y"),
    (partial(helpers.ridge_weights, lam=1), "B", "y"),
    (helpers.silhouette, "X", "labels"),
    (validate, "X", "y"),
    (helpers.cross_entropy, "p", "y"),
    (helpers.cross_entropy_from_scores, "z", "y"),
    (helpers.mean_squared_error, "y", "y_predicted"),
    (helpers.accuracy, "y", "y_predicted"),
    (helpers.precision_recall, "y", "y_predicted"),
]
SINGLES = [
    *((lambda bad, f=f: f(bad, Y), name) for f, name, _ in PAIRS),
    *((lambda bad, f=f: f(X, bad), name) for f, _, name in PAIRS),
    (helpers.standardize, "X"),
    (lambda bad: helpers.standardize(X, like=bad), "like"),
    (lambda bad: helpers.polynomial_basis(bad, 2), "x"),
    (lambda bad: helpers.rbf_basis(bad, X, 1), "X"),
    (lambda bad: helpers.rbf_basis(X, bad, 1), "centres"),
    (lambda bad: helpers.kmeans(bad, 2), "X"),
    (lambda bad: helpers.kmeans(X, 6, init=bad), "init"),
    (lambda bad: helpers.fit_linear(X, Y).predict(bad), "X"),
    (lambda bad: helpers.fit_logistic(X, Y).predict(bad), "X"),
    (lambda bad: helpers.fit_gaussians(X, Y).predict(bad), "X"),
]
GAPS = [
    *([0, 1, 0, gap, 0, 1] for gap in (np.nan, np.inf, -np.inf, None, pd.NA, "?")),
    pd.array([0, 1, 0, None, 0, 1], dtype="Int64"),
    np.ma.masked_array(Y, mask=np.arange(6) == 3),
]


@pytest.mark.parametrize(("call", "name"), SINGLES)
def test_a_gap_is_named_by_argument_and_row(call, name):
    for bad in GAPS:
        with pytest.raises(ValueError, match=f"^{name} has .* in row 3"):
            call(bad)


@pytest.mark.parametrize(("call", "name"), SINGLES)
def test_no_rows(call, name):
    with pytest.raises(ValueError, match=f"^{name} is empty: it has no rows"):
        call([])


@pytest.mark.parametrize(("call", "first", "second"), PAIRS)
def test_unequal_lengths(call, first, second):
    with pytest.raises(ValueError, match=f"{first} has 1 rows but {second} has 6"):
        call([1], Y)


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
@pytest.mark.parametrize("form", [list, pd.Series, pd.Categorical])
def test_a_missing_word_is_not_a_class(gap, form):
    with pytest.raises(ValueError, match=r"y has .* in row 2"):
        helpers.fit_gaussians(X, form(["a", "b", gap, "a", "b", "a"]))


LINE = np.column_stack([[0.1, 0.2, 0.4, 5, 7, 6], [0.3, 0.6, 1.2, 1, 2, 9]])
DATES = pd.date_range("2020-01-01", periods=6)
REFUSALS = {
    "All x are equal": lambda: helpers.fit_line([0.1] * 6, Y),
    "x has shape": lambda: helpers.fit_line(LINE, Y),
    "y has shape": lambda: helpers.fit_linear(X, LINE),
    "X has shape": lambda: helpers.fit_linear(np.ones((6, 2, 2)), Y),
    "no columns": lambda: helpers.fit_linear(np.ones((6, 0)), Y),
    "rows of X are not all the same length": lambda: helpers.fit_linear([[1, 2], [3]], [1, 2]),
    "'red' in row 0, column 1": lambda: helpers.standardize(pd.DataFrame({"a": X, "b": "red"})),
    "X holds datetime64": lambda: helpers.fit_linear(DATES, Y),
    "X holds complex": lambda: helpers.fit_linear(np.multiply(X, 1j), Y),
    "too large to square": lambda: helpers.standardize([1e200, 2e200]),
    "power 99 is too large": lambda: helpers.polynomial_basis([2020], 99),
    "1 column.*needs 2": lambda: helpers.fit_linear(LINE, Y).predict([1, 2]),
    "centres has 1 column": lambda: helpers.rbf_basis(LINE, X, 1),
    "y has only one class, 'a'": lambda: helpers.fit_logistic(X, ["a"] * 6),
    "y has only one class, '1'": lambda: helpers.fit_gaussians(X, [1] * 6),
    "labels has only one class": lambda: helpers.silhouette(X, [0] * 6),
    "6 classes, not two. fit_gaussians": lambda: helpers.fit_logistic(X, X),
    "6 classes, but cross-entropy": lambda: helpers.descend(X, X, loss="cross_entropy"),
    "y holds fractions": lambda: helpers.cross_entropy([0, 1], [0.2, 0.9]),
    "p must lie between": lambda: helpers.cross_entropy(X, Y),
    "Apply a threshold": lambda: helpers.accuracy([0, 1], [0.2, 0.9]),
    "words and the other numbers": lambda: helpers.accuracy(["0", "1"], [0, 1]),
    "Name one with positive=": lambda: helpers.precision_recall(X, X),
    "positive is 'Yes'": lambda: helpers.precision_recall(["no"], ["yes"], positive="Yes"),
    "threshold must": lambda: helpers.fit_logistic(X, Y).predict(X, threshold=50),
    "loss must": lambda: helpers.descend(X, Y, loss="hinge"),
    "learning_rate must": lambda: helpers.descend(X, Y, learning_rate=0),
    "max_steps must": lambda: helpers.descend(X, Y, max_steps=-1),
    "batch_size must": lambda: helpers.descend(X, Y, batch_size=0),
    "tol must": lambda: helpers.descend(X, Y, tol=-1),
    "start must": lambda: helpers.descend(LINE, Y, start=(1, 0)),
    "degree must": lambda: helpers.polynomial_basis(X, 2.5),
    "sigma2 must be a positive": lambda: helpers.rbf_basis(X, X, 0),
    "priors must sum to 1": lambda: helpers.fit_gaussians(X, Y, priors=[0.5, 0.6]),
    r"for each of \[0, 1\]": lambda: helpers.fit_gaussians(X, Y, priors={0: 0.5, 2: 0.5}),
    "shared covariance is singular": lambda: helpers.fit_gaussians(Y, Y, shared=True),
    "only 2 distinct": lambda: helpers.kmeans([2, 2, 2, 7, 7], 3),
    "k must": lambda: helpers.kmeans(X, 0),
    "restarts must": lambda: helpers.kmeans(X, 2, restarts=0),
    "init must": lambda: helpers.kmeans(X, 2, init="best"),
    "init has 3": lambda: helpers.kmeans(X, 2, init=[1, 2, 3]),
    "n_folds is 7, but there are only 6 rows": lambda: validate(X, Y, n_folds=7),
    "n_folds must": lambda: validate(X, Y, n_folds=1),
    "folds is empty": lambda: validate(X, Y, folds=[]),
    "from 0 to 5": lambda: validate(X, Y, folds=[[5, 6]]),
    "lists of test rows": lambda: validate(X, Y, folds=[np.array(Y) == 1]),
    "leave some to fit": lambda: validate(X, Y, folds=[range(6)]),
    "has predict": lambda: helpers.cross_validate(helpers.fit_line, X, Y, helpers.mse),
    "held_out must": lambda: helpers.split_rows(10, held_out=25),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_the_cause_is_named(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


@pytest.mark.parametrize("lam", [-1, np.nan, np.inf, None])
@pytest.mark.parametrize(
    "fit", [helpers.fit_linear, helpers.fit_logistic, helpers.ridge_weights, helpers.descend]
)
def test_a_bad_penalty(fit, lam):
    with pytest.raises(ValueError, match="lam must be zero or a positive number"):
        fit(X, Y, lam=lam)


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (LINE, "aaabbb"),
        (LINE + 1.7e9, "aaabbb"),
        (LINE * [1e-9, 1e9], "aaabbb"),
        (LINE, "abbbbb"),
        ([0.1, 0.1, 0.1, 1, 2, 3], "aaabbb"),
    ],
)
def test_a_singular_covariance_names_the_class_and_a_cure_that_works(points, labels):
    with pytest.raises(ValueError, match=r"Class 'a' has a singular covariance.*shared=True"):
        helpers.fit_gaussians(points, list(labels))
    assert helpers.fit_gaussians(points, list(labels), shared=True).predict(points)[-1] == "b"
