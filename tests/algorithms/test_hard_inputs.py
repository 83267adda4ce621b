"""Inputs that are valid, but break the plain formulas. Each has a right answer."""

import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import helpers

rng = np.random.default_rng(0)
CLASSES = np.arange(60) % 2
POINTS = np.round(8 * (rng.normal(size=(60, 2)) + CLASSES[:, None]) + 60)  # whole: exact as bytes
TARGET = np.round(POINTS @ [1, 0.5] + rng.normal(size=60))

# Every entry point that takes X, as a function of X, a target and classes.
RESULTS = {
    "fit_line": lambda X, y, c: helpers.fit_line(np.asarray(X)[:, 0], y)[0],
    "fit_linear": lambda X, y, c: helpers.fit_linear(X, y).predict(X),
    "ridge": lambda X, y, c: helpers.fit_linear(X, y, lam=50).predict(X),
    "fit_logistic": lambda X, y, c: helpers.fit_logistic(X, c).predict_proba(X),
    "penalised": lambda X, y, c: helpers.fit_logistic(X, c, lam=50).predict_proba(X),
    "fit_gaussians": lambda X, y, c: helpers.fit_gaussians(X, c).predict_proba(X),
    "shared": lambda X, y, c: helpers.fit_gaussians(X, c, shared=True).predict_proba(X),
    "kmeans": lambda X, y, c: helpers.kmeans(X, 3).wcss,
    "medoids": lambda X, y, c: helpers.kmeans(X, 3, init="medoids").wcss,
    "silhouette": lambda X, y, c: helpers.silhouette(X, c),
    "standardize": lambda X, y, c: helpers.standardize(X),
    "rbf_basis": lambda X, y, c: helpers.rbf_basis(X, X[:5], 100),
    "mean_squared_error": lambda X, y, c: helpers.mean_squared_error(y, TARGET[::-1]),
    "cross_validate": lambda X, y, c: helpers.cross_validate(
        helpers.fit_logistic, X, c, helpers.accuracy
    ),
}
AS_GIVEN = {
    "descend": lambda X, y, c: helpers.descend(X, y, learning_rate=1e-5, max_steps=5).path,
    "cross_entropy": lambda X, y, c: helpers.descend(X, c, loss="cross_entropy", max_steps=1).path,
    "ridge_weights": lambda X, y, c: helpers.ridge_weights(X, y, 1),
    "polynomial_basis": lambda X, y, c: helpers.polynomial_basis(y, 12),
}
EVERYTHING = RESULTS | AS_GIVEN
BACKWARDS = range(60, 0, -1)
FORMS = {
    "lists": lambda a: a.tolist(),
    "bytes": lambda a: a.astype(np.uint8),
    "single precision": lambda a: a.astype(np.float32) if a is not CLASSES else a,
    "objects": lambda a: a.astype(object),
    "columns": lambda a: a.reshape(60, -1),
    "tables": lambda a: pd.DataFrame(a, index=BACKWARDS),
    "series": lambda a: pd.Series(a, index=BACKWARDS) if a.ndim == 1 else a,
    "nullable": lambda a: pd.DataFrame(a).convert_dtypes(),
}


@pytest.mark.parametrize("name", EVERYTHING)
def test_the_form_of_the_input_changes_nothing(name):
    expected = EVERYTHING[name](POINTS, TARGET, CLASSES)
    for form, change in FORMS.items():
        actual = EVERYTHING[name](change(POINTS), change(TARGET), change(CLASSES))
        assert_allclose(actual, expected, rtol=1e-10, strict=True, err_msg=form)


@pytest.mark.parametrize("name", EVERYTHING)
def test_inputs_are_never_changed(name):
    arrays = [np.array(a, order="F") for a in (POINTS, TARGET, CLASSES)]
    EVERYTHING[name](*arrays)
    for after, before in zip(arrays, (POINTS, TARGET, CLASSES), strict=True):
        assert_array_equal(after, before)


@pytest.mark.parametrize("name", RESULTS)
def test_offsets_change_nothing(name):
    shifted = RESULTS[name](POINTS + np.array([1.7e9, -2020]), TARGET, CLASSES)
    assert_allclose(shifted, RESULTS[name](POINTS, TARGET, CLASSES), rtol=1e-6, atol=1e-6)


def test_timestamps():
    x, y = 1.7e9 + np.arange(5), [3, 5, 7, 9, 11]
    assert helpers.fit_line(x, y)[0] == approx(2, rel=1e-12)
    assert helpers.fit_linear(x, y).w == approx([2], rel=1e-12)
    microseconds, y = 1.7e15 + np.array([0, 1, 3]), [0, 2, 6]  # no float holds their mean
    assert helpers.fit_line(microseconds, y)[0] == approx(2, rel=1e-12)
    assert helpers.fit_linear(microseconds, y).w == approx([2], rel=1e-12)


def test_repeated_centres_still_have_a_width():
    assert helpers.rbf_width(np.array([1.0, 1, 1, 3]), 1) == 4


@pytest.mark.parametrize(
    "name", ["fit_linear", "fit_logistic", "fit_gaussians", "shared", "standardize"]
)
def test_units_change_no_unpenalised_fit(name):
    scaled = RESULTS[name](POINTS * [1e15, 1e-15], TARGET, CLASSES)
    assert_allclose(scaled, RESULTS[name](POINTS, TARGET, CLASSES), rtol=1e-8)


def test_weights_in_very_different_units():
    X, y = [(1e6, 0.01), (2e6, 0.04), (3e6, 0.02), (4e6, 0.05), (5e6, 0.03)], [3, 7, 6, 10, 9]
    model = helpers.fit_linear(X, y)
    assert_allclose([*model.w, model.b], [1e-6, 100, 1])
    assert_allclose(helpers.ridge_weights(helpers.with_ones(X), y, 0), [1e-6, 100, 1])


def test_a_heavily_penalised_column_does_not_drown_the_others():
    X = POINTS * [1, 1e-15]
    for fit, y in ((helpers.fit_linear, TARGET), (helpers.fit_logistic, CLASSES)):
        assert fit(X, y, lam=1).w[0] == approx(fit(X[:, 0], y, lam=1).w[0])


def test_integers_never_overflow():
    assert helpers.polynomial_basis([2020], 6)[0, -1] == approx(6.7937289638464e19, rel=1e-15)
    assert helpers.monomials(np.array([2020]), 6)[0, -1] == approx(6.7937289638464e19, rel=1e-15)
    assert helpers.mean_squared_error([4_000_000_000], [0]) == 1.6e19


def test_a_constant_column_is_not_a_small_one():
    assert helpers.standardize([0.1, 0.1, 0.1]).tolist() == [0, 0, 0]
    assert helpers.standardize([1e-12, 2e-12, 3e-12]) == approx([-1.224745, 0, 1.224745])
    assert helpers.standardize([0.3, 0.1 + 0.2, 0.3]) == approx([0, 0, 0])


@pytest.mark.parametrize("name", ["fit_linear", "ridge", "fit_logistic", "kmeans", "silhouette"])
@pytest.mark.parametrize("constant", [[0], [0.1], [1.7e9 + 0.1], [0.3, 0.1 + 0.2, 0.3]])
def test_a_constant_column_changes_nothing(name, constant):
    wider = np.column_stack([np.resize(constant, 60), POINTS])
    expected = RESULTS[name](POINTS, TARGET, CLASSES)
    assert_allclose(RESULTS[name](wider, TARGET, CLASSES), expected, rtol=1e-8)


@pytest.mark.parametrize("name", ["fit_linear", "fit_logistic"])
def test_columns_that_follow_from_others_change_nothing(name):
    a, b = POINTS.T
    expected = RESULTS[name](POINTS, TARGET, CLASSES)
    for extra in ([a], [1.8 * a + 32], [a + b + 1.7e9], [a, b, a - b]):
        actual = RESULTS[name](np.column_stack([a, b, *extra]), TARGET, CLASSES)
        assert_allclose(actual, expected, rtol=1e-6)


def test_repeated_columns_share_the_weight():
    x = POINTS[:, 0]
    assert helpers.fit_linear(np.column_stack([x, x]), 2 * x + 1e9).w == approx([1, 1])


@pytest.mark.parametrize("d", [15, 20_000])
def test_more_columns_than_rows(d):
    X, y = np.random.default_rng(1).normal(size=(6, d)) * np.linspace(1, 15, d), np.arange(6.0)
    for fit, gradient, target in [
        (helpers.fit_linear, helpers.mse_gradient, y),
        (helpers.fit_logistic, helpers.cross_entropy_gradient, y > 2),
    ]:
        model = fit(X, target, lam=30)
        assert_allclose(gradient(X, target, model.w, model.b)[0], -10 * model.w, atol=1e-10)
    assert helpers.fit_linear(X + 1e6, y).predict(X + 1e6) == approx(y, abs=1e-8)
    assert_allclose(helpers.ridge_weights(X, y, 0), np.linalg.pinv(X) @ y)
    assert_allclose(helpers.ridge_weights(X, y, 1e-12), np.linalg.pinv(X) @ y, rtol=1e-5)
    assert_array_equal(helpers.fit_logistic(X, y > 2, lam=0.1).predict(X), y > 2)


def test_one_row():
    assert helpers.fit_linear([[1, 2]], [5]).predict([[7, 7]]) == approx([5])
    assert helpers.kmeans([[1, 2]], 1).wcss == 0


def test_steps_that_score_take_a_column_y():
    y, y_predicted = np.array([[1.0], [0], [1]]), np.array([1.0, 1, 1])
    assert helpers.residuals(y, y_predicted).tolist() == [0, -1, 0]
    assert helpers.r_squared(y, y_predicted) == approx(-0.5)
    assert helpers.accuracy(y, y_predicted) == approx(2 / 3)
    assert helpers.precision_recall(y, y_predicted) == (2 / 3, 1)
    assert helpers.cross_entropy(y_predicted / 2, y) == approx(np.log(2))
    assert helpers.cross_entropy_from_scores(0 * y_predicted, y) == approx(np.log(2))


def test_a_table_is_matched_by_its_column_names():
    table = pd.DataFrame(POINTS, columns=["a", "b"])
    swapped = table[["b", "a"]]
    for fit in (helpers.fit_linear, helpers.fit_logistic, helpers.fit_gaussians):
        assert_array_equal(fit(table, CLASSES).predict(swapped), fit(table, CLASSES).predict(table))
    assert_allclose(helpers.standardize(swapped, like=table), helpers.standardize(table))


def test_large_scores():
    assert helpers.cross_entropy_from_scores([-800, 40, 800], [1, 0, 1]) == approx(280)
    assert_allclose(helpers.cross_entropy_from_scores([50], [1]), np.exp(-50))
    assert_allclose(helpers.sigmoid([-np.inf, -800, -50, 0, 800]), [0, 0, np.exp(-50), 0.5, 1])
    assert helpers.cross_entropy([0, 1], [0, 1]) == 0
    assert helpers.cross_entropy([0, 1], [1, 1]) == np.inf


def test_a_point_far_from_every_class_has_a_posterior():
    model = helpers.fit_gaussians([-1, 1, 1, 3], list("aabb"))
    assert model.predict_proba([-1e6, 1e6]).tolist() == [[1, 0], [0, 1]]


def test_separable_classes():
    x, y = [1, 2, 3, 4], [0, 0, 1, 1]
    with pytest.warns(UserWarning, match="no finite optimum"):
        assert helpers.fit_logistic(x, y).predict(x).tolist() == y
    model = helpers.fit_logistic(x, y, lam=0.5)
    assert (*model.w, model.b) == approx((0.958286, -2.395715), abs=5e-7)
    assert helpers.fit_logistic(x, y, lam=1e-12).predict_proba([2.5])[0] == approx(0.5, abs=1e-3)


def test_classes_that_are_separable_but_for_points_on_the_boundary():
    with pytest.warns(UserWarning, match="no finite optimum"):
        model = helpers.fit_logistic([1, 2, 3, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1, 1])
    assert model.predict_proba([2, 3, 4])[:, 1] == approx([0, 2 / 3, 1], abs=1e-6)
    only_in_one_class = (CLASSES == 1) & (np.arange(60) < 6)
    with pytest.warns(UserWarning, match="no finite optimum"):
        helpers.fit_logistic(np.column_stack([POINTS, only_in_one_class]), CLASSES)


@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e10])
def test_an_outlier_on_its_own_side_changes_no_logistic_fit(outlier):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    assert helpers.fit_logistic([outlier, *x], [1, *y]).w == approx(helpers.fit_logistic(x, y).w)


def test_a_feature_that_says_nothing():
    model = helpers.fit_logistic([1, 1, 2, 2], [0, 1, 0, 1])
    assert (*model.w, model.b) == approx((0, 0))


@pytest.mark.parametrize("rate", [0.6, 10, 1e200, 1e308])
@pytest.mark.parametrize("options", [{}, {"batch_size": 1}, {"loss": "cross_entropy", "lam": 10}])
def test_divergence_is_a_result(rate, options):
    run = helpers.descend([1, 2], [0, 1], learning_rate=rate, **options)
    assert run.status == "diverged"
    assert len(run.path) == len(run.losses)
    assert np.isfinite([*run.path.ravel(), *run.losses, *run.w, run.b]).all()


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 0.25, "lam": 2},
        {"learning_rate": 1, "batch_size": 1},
        {"learning_rate": 0.21, "lam": 10, "loss": "cross_entropy"},
    ],
)
def test_divergence_shows_in_a_short_run(options):
    assert helpers.descend([1, 2], [0, 1], max_steps=4, **options).status == "diverged"


def test_a_start_at_the_optimum_does_not_diverge():
    X, w = helpers.standardize(POINTS), np.array([0.1, 0.7])
    for batch_size in (None, 1, 7):
        run = helpers.descend(X, X @ w + 0.3, start=(w, 0.3), batch_size=batch_size, max_steps=99)
        assert run.status == "out of steps"


def test_an_empty_cluster_is_given_a_point():
    result = helpers.kmeans([0, 1, 10, 11], 3, init=[0, 10, 100])
    assert (set(result.labels), result.wcss) == ({0, 1, 2}, 0.5)
    assert helpers.kmeans([2, 2, 7, 7, 9], 3, init=[50, 50, 50]).wcss == 0


@pytest.mark.parametrize("init", ["k-means++", "random", "medoids"])
def test_as_many_clusters_as_distinct_points(init):
    result = helpers.kmeans([0.1] * 20 + [0.7] * 3 + [9], 3, init=init)
    assert sorted(np.bincount(result.labels)) == [1, 3, 20]


def test_tight_clusters_beside_a_distant_one():
    x = [0, 0.001, 0.01, 0.011, 1e9, 1e9]
    result = helpers.kmeans(x, 3)
    assert result.wcss == approx(1e-6)
    assert helpers.silhouette(x, result.labels)[[0, 4]] == approx([1 - 1 / 10.5, 1])


def test_silhouette_of_identical_points():
    assert helpers.silhouette([0.1] * 6, [0, 0, 0, 1, 1, 1]).tolist() == [0] * 6


def test_the_best_of_many_runs_goes_on_to_the_end():
    X = np.random.default_rng(0).random((3000, 2))
    result = helpers.kmeans(X, 7, restarts=2)
    assert_allclose(result.centroids, helpers.update(X, result.labels, 7))
    assert [stage.move for stage in result.history[1:]] == ["update", "assign"] * (
        len(result.history) // 2
    )


def test_silhouette_of_20_000_points_needs_little_memory():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    labels = (X[:, 0] > 2).astype(int)  # one cluster holds nearly every point
    tracemalloc.start()
    try:
        values = helpers.silhouette(X, labels)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50e6
    assert values[-1] == approx(helpers.point_silhouette(X, labels, 19_999))


@pytest.mark.parametrize("names", [[0, 1, 2], ["a", "b", "c"]])
def test_rows_sorted_by_class(names):
    x, y = np.repeat([0, 100, 200], 6) + np.arange(18) % 6, np.repeat(names, 6)
    scores = helpers.cross_validate(helpers.fit_gaussians, x, y, helpers.accuracy, n_folds=3)
    assert scores.tolist() == [1, 1, 1]


def test_no_leak_through_scaling():
    means = []

    def fit(X, y):
        means.append(X.mean())
        model = helpers.fit_linear(helpers.standardize(X), y)
        return SimpleNamespace(predict=lambda new: model.predict(helpers.standardize(new, like=X)))

    x, folds = [0, 2, 10, 30], [[0, 1], [2, 3]]
    scores = helpers.cross_validate(fit, x, x, helpers.mean_squared_error, folds=folds)
    assert means == [20, 1]
    assert scores == approx([0, 0])


@pytest.mark.parametrize(
    "names", [("no", "yes"), (False, True), (1, 2), (-1, 1), (2.0, 4.0), ("nan", "none")]
)
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
def test_labels_are_whatever_the_user_has(names, form):
    y = form([names[c] for c in CLASSES])
    for fit in (helpers.fit_logistic, helpers.fit_gaussians):
        model, plain = fit(POINTS, y), fit(POINTS, CLASSES)
        predicted, p = model.predict(POINTS), plain.predict_proba(POINTS)
        assert model.classes.tolist() == list(names)
        assert_allclose(model.predict_proba(POINTS), p)
        assert predicted.tolist() == [names[c] for c in plain.predict(POINTS)]
    for score in (helpers.accuracy, helpers.precision_recall):
        assert score(y, predicted) == score(CLASSES, plain.predict(POINTS))
    assert helpers.cross_entropy(p[:, 1], y) == helpers.cross_entropy(p[:, 1], CLASSES)
    for name in ("silhouette", "cross_entropy"):
        assert_allclose(EVERYTHING[name](POINTS, None, y), EVERYTHING[name](POINTS, None, CLASSES))


def test_helpers_needs_only_numpy():
    code = (
        "import sys, numpy.random; before = set(sys.modules); import helpers; "
        "new = {name.split('.')[0] for name in set(sys.modules) - before}; "
        "sys.exit(sorted(new - sys.stdlib_module_names - {'numpy', 'helpers'}) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
