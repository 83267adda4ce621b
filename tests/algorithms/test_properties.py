"""What must hold for any data."""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import helpers

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)
penalties = st.floats(-6, 4).map(lambda power: 10**power)
# Coarse values bring ties, repeated rows, constant columns and more columns than rows.
coarse = arrays(
    float,
    st.tuples(st.integers(2, 20), st.integers(1, 5)),
    elements=st.integers(-30, 30).map(lambda tenths: tenths / 10),
)


@st.composite
def problems(draw):
    """X in general position, a target, and two classes that no plane separates."""
    rng, d = np.random.default_rng(draw(seeds)), draw(st.integers(1, 4))
    X = rng.normal(size=(draw(st.integers(20, 40)), d))
    classes = np.arange(len(X)) % 2
    X += classes[:, None]
    X[1:12:2] = X[0:12:2]
    return X, X @ rng.normal(size=d) + rng.normal(size=len(X)), classes


@quick
@given(coarse, seeds)
def test_gradients_match_finite_differences(X, seed):
    rng = np.random.default_rng(seed)
    y, point = rng.integers(2, size=len(X)).astype(float), rng.normal(size=X.shape[1] + 1)
    A = helpers.with_ones(X)
    for gradient, loss in [
        (helpers.mse_gradient, lambda theta: helpers.mse(y, A @ theta)),
        (helpers.cross_entropy_gradient, lambda theta: helpers.log_loss_from_scores(A @ theta, y)),
    ]:
        exact = np.hstack(gradient(X, y, point[:-1], point[-1]))
        assert_allclose(exact, helpers.numerical_gradient(loss, point), atol=1e-6)


@quick
@given(coarse, seeds, penalties)
def test_the_gradient_vanishes_at_a_penalised_fit(X, seed, lam):
    y = np.random.default_rng(seed).permutation(len(X)) % 2
    for fit, gradient in [
        (helpers.fit_linear, helpers.mse_gradient),
        (helpers.fit_logistic, helpers.cross_entropy_gradient),
    ]:
        model = fit(X, y, lam=lam)
        slope_w, slope_b = gradient(X, y, model.w, model.b)
        assert_allclose([*(slope_w + 2 * lam * model.w / len(y)), slope_b], 0, atol=1e-9)


@quick
@given(coarse, st.floats(0.01, 0.99))
def test_the_loss_never_rises_below_the_stable_rate(X, share):
    rate = share * 2 / helpers.curvatures(X)[-1]
    run = helpers.descend(X, np.arange(len(X)), learning_rate=rate, max_steps=30)
    assert run.status == "out of steps"
    assert np.diff(run.losses).max() < 1e-10


@quick
@given(coarse, st.integers(1, 6), st.sampled_from(["k-means++", "random", "medoids"]), seeds)
def test_wcss_never_rises_and_no_cluster_ends_empty(X, k, init, seed):
    k = min(k, len(np.unique(X, axis=0)))
    result = helpers.kmeans(X, k, init=init, restarts=2, seed=seed)
    assert np.diff([stage.wcss for stage in result.history]).max() < 1e-10
    assert set(result.labels) == set(range(k))
    assert_array_equal(result.labels, helpers.assign(X, result.centroids))
    assert_allclose(result.centroids, helpers.update(X, result.labels, k))


@quick
@given(coarse, seeds)
def test_silhouettes_match_their_definition(X, seed):
    labels = np.random.default_rng(seed).integers(4, size=len(X))
    assume(len(set(labels)) > 1)
    expected = [helpers.point_silhouette(X, labels, i) for i in range(len(X))]
    assert_allclose(helpers.silhouette(X, labels), expected, atol=1e-6)


@quick
@given(problems(), st.booleans(), st.floats(-1e4, 1e4))
def test_posteriors_sum_to_one(problem, shared, stretch):
    X, _, classes = problem
    model = helpers.fit_gaussians(X, classes, shared=shared)
    p = model.predict_proba(stretch * X)
    assert_allclose(p.sum(axis=1), 1)
    odds = helpers.log_odds(stretch * X, model.means, model.covariances, model.priors)
    assert_allclose(p[:, 0], helpers.sigmoid(odds), atol=1e-6)


@quick
@given(st.lists(st.integers(0, 3), min_size=2, max_size=40), st.integers(2, 40), seeds)
def test_folds_partition_the_rows(labels, n_folds, seed):
    labels, n_folds = np.array(labels), min(n_folds, len(labels))
    for y in (labels.astype(float), labels):
        folds = helpers.make_folds(y, n_folds=n_folds, seed=seed)
        assert len(folds) == n_folds
        assert sorted(np.concatenate(folds)) == list(range(len(y)))
        assert np.ptp([len(fold) for fold in folds]) <= 1
    counts = [np.bincount(labels[fold], minlength=4) for fold in folds]
    assert np.ptp(counts, axis=0).max() <= 1


def test_the_seed_shuffles_the_folds_even_when_every_label_differs():
    for y in (np.arange(30), np.arange(30.0), np.arange(30) % 2):
        first, again, other = (set(helpers.make_folds(y, seed=seed)[0]) for seed in (0, 0, 1))
        assert first == again != other


@quick
@given(st.integers(2, 200), st.floats(0.001, 0.999), seeds)
def test_a_split_partitions_the_rows(n, share, seed):
    train, test = helpers.split_rows(n, held_out=share, seed=seed)
    assert sorted([*train, *test]) == list(range(n))
    assert 0 < len(test) < n
    assert abs(len(test) - share * n) < 1


@quick
@given(coarse, penalties)
def test_ridge_weights_shrink_as_lambda_grows(B, lam):
    y = np.arange(len(B))
    norms = [np.linalg.norm(helpers.ridge_weights(B, y, each)) for each in (0, lam, 3 * lam)]
    assert np.diff(norms).max() < 1e-6


@quick
@given(coarse, penalties)
def test_the_leave_one_out_shortcut_matches_refitting(B, lam):
    y, folds = np.arange(len(B), dtype=float), helpers.fold_indices(np.arange(len(B)), len(B))
    refitted = helpers.ridge_fold_errors(B, y, lam, folds).mean()
    assert helpers.leave_one_out_mse(B, y, lam) == approx(refitted, rel=1e-5)


@quick
@given(problems(), seeds)
def test_row_order_offsets_and_units_change_no_prediction(problem, seed):
    (X, y, classes), rng = problem, np.random.default_rng(seed)
    order, units = rng.permutation(len(X)), 10 ** rng.uniform(-9, 9, X.shape[1])
    changed = (X + rng.uniform(-1e5, 1e5, X.shape[1])) * units
    expected = helpers.fit_linear(X, y).predict(X)
    actual = helpers.fit_linear(changed[order], y[order]).predict(changed)
    assert_allclose(actual, expected, atol=1e-7)
    for fit in (helpers.fit_logistic, helpers.fit_gaussians):
        actual = fit(changed[order], classes[order]).predict_proba(changed)
        assert_allclose(actual, fit(X, classes).predict_proba(X), atol=1e-7)


@quick
@given(problems(), seeds)
def test_row_order_offsets_and_one_common_unit_change_no_clustering(problem, seed):
    (X, _, classes), rng = problem, np.random.default_rng(seed)
    order, changed = (
        rng.permutation(len(X)),
        (X + rng.uniform(-1e5, 1e5)) * 10 ** rng.uniform(-9, 9),
    )
    actual = helpers.kmeans(changed[order], 3, init=changed[-3:]).labels
    assert_array_equal(actual, helpers.kmeans(X, 3, init=X[-3:]).labels[order])
    actual = helpers.silhouette(changed[order], classes[order])
    assert_allclose(actual, helpers.silhouette(X, classes)[order], atol=1e-7)
