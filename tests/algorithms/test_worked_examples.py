"""Answers that can be worked by hand, for the entry points and for the steps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import helpers

COLUMN = np.array([[1.0], [2.0]])


def test_line():
    x, y = np.arange(4.0), np.array([1.0, 3, 2, 6])
    model = helpers.fit_linear(x, y)
    assert helpers.fit_line(x, y) == approx((1.4, 0.9))
    assert np.hstack(helpers.normal_equation(x[:, None], y)) == approx([1.4, 0.9])
    assert (*model.w, model.b) == approx((1.4, 0.9))
    assert 4 * helpers.mean_squared_error(y, model.predict(x)) == approx(4.2)
    assert helpers.r_squared(y, model.predict(x)) == approx(1 - 4.2 / 14)


def test_descent_on_squared_error():
    run = helpers.descend([1, 2], [1, 2], learning_rate=0.1, max_steps=2000)
    assert_allclose(run.path[:4], [(0, 0), (0.5, 0.3), (0.66, 0.39), (0.713, 0.414)])
    assert_allclose(run.losses[:4], [2.5, 0.265, 0.0433, 0.0208645])
    assert run.path[:, 1].max() == approx(0.4173)
    assert (*run.w, run.b) == approx((1, 0), abs=1e-9)
    assert (run.status, len(run.losses), run.path.shape) == ("out of steps", 2001, (2001, 2))


@pytest.mark.parametrize("steps", [3, 50, 5000])
def test_largest_stable_rate(steps):
    limit = 7 - 3 * np.sqrt(5)
    assert 2 / helpers.curvatures(COLUMN)[-1] == approx(limit)
    below, above = (
        helpers.descend([1, 2], [1, 2], learning_rate=limit + nudge, max_steps=steps)
        for nudge in (-1e-6, 1e-6)
    )
    assert (below.status, above.status) == ("out of steps", "diverged")


def test_stopping_rule():
    run = helpers.descend([1, 2], [1, 2], learning_rate=0.1, tol=0.001)
    assert (run.status, len(run.losses) - 1) == ("converged", 5)
    assert (*run.w, run.b) == approx((0.74096, 0.41415))


def test_descent_on_cross_entropy():
    gradient = helpers.cross_entropy_gradient(COLUMN, np.array([0.0, 1]), np.zeros(1), 0)
    assert np.hstack(gradient) == approx([-0.25, 0])
    run = helpers.descend([1, 2], [0, 1], loss="cross_entropy", learning_rate=0.1, max_steps=20_000)
    f1, f2 = helpers.sigmoid(run.path @ [1, 1]), helpers.sigmoid(run.path @ [2, 1])
    assert run.losses[0] == approx(np.log(2))
    assert f1[1:4] == approx([0.50625, 0.51187, 0.51692], abs=5e-6)
    assert f2[1:4] == approx([0.51250, 0.52397, 0.53449], abs=5e-6)
    assert (f1.argmax(), f1.max()) == (23, approx(0.551, abs=5e-4))
    assert np.argmax(f1 < 0.5) == 91
    gaps = np.abs(-run.path[[200, 2000, 20_000], 1] / run.path[[200, 2000, 20_000], 0] - 1.5)
    assert gaps[0] > gaps[1] > gaps[2] < 0.05


def test_the_bare_loops_take_the_same_steps_as_descend():
    y = np.array([0.0, 1])
    for (w, b, losses), options in [
        (helpers.gradient_descent(COLUMN, y, 0.1, 30), {}),
        (helpers.logistic_descent(COLUMN, y, 0.1, 30, 0.5), {"loss": "cross_entropy", "lam": 0.5}),
    ]:
        run = helpers.descend(COLUMN, y, learning_rate=0.1, max_steps=30, **options)
        assert_allclose([*w, b], run.path[-1])
        assert_allclose(losses, run.losses)


def test_descent_carries_on_from_a_start():
    whole = helpers.descend([1, 2], [1, 2], max_steps=3)
    rest = helpers.descend([1, 2], [1, 2], max_steps=2, start=(0.5, 0.3))
    assert_allclose(rest.path, whole.path[1:])


def test_a_step_is_one_batch_and_a_pass_visits_each_row_once():
    X, y = np.eye(5), np.ones(5)  # a weight moves only when its own row is in the batch
    run = helpers.descend(X, y, batch_size=2, max_steps=6, seed=1)
    moved = np.diff(run.path[:, :-1], axis=0) != 0
    assert moved.sum(axis=1).tolist() == [2, 2, 1, 2, 2, 1]
    assert moved[:3].sum(axis=0).tolist() == moved[3:].sum(axis=0).tolist() == [1] * 5
    assert_allclose(run.path, helpers.descend(X, y, batch_size=2, max_steps=6, seed=1).path)
    assert not np.allclose(run.path, helpers.descend(X, y, batch_size=2, max_steps=6).path)


def test_ridge():
    B, y = np.array([[1.0, 1], [1, 2]]), np.array([1.0, 2])
    for solve in (helpers.ridge_weights, helpers.ridge_solution):
        assert solve(B, y, 1) == approx([1 / 3, 2 / 3])
    assert helpers.ridge_loss(B, y, np.array([1 / 3, 2 / 3]), 1) == approx(2 / 3)


def test_bases():
    assert helpers.polynomial_basis([0, -2], 2).tolist() == [[1, 0, 0], [1, -2, 4]]
    assert_allclose(helpers.rbf_basis([[0, 0]], [[0, 0], [3, 4]], 12.5), [[1, np.exp(-1)]])
    assert helpers.uniform_centres(np.array([4.0, 0, 1]), 3).tolist() == [0, 2, 4]
    assert helpers.rbf_width(np.array([0.0, 1, 3, 7]), 2) == 5  # the median of 1, 1, 4, 16


def test_scaling():
    X = np.array([[1.0, 5], [2, 5], [3, 5], [4, 5], [100, 5]])
    assert helpers.robust_scale(X).T.tolist() == [[-1, -0.5, 0, 0.5, 48.5], [0] * 5]
    assert helpers.standardize([5], like=[0, 2]).tolist() == [4]
    w, b = helpers.original_units(np.array([6.0]), 1, np.array([10.0]), np.array([2.0]))
    assert (*w, b) == (3, -29)


def test_classification_scores():
    y = np.array([1, 1, 1, 1, 1, 0, 0, 0, 0, 0])
    flagged = helpers.classify(np.array([0.9, 0.5, 0.4, 0, 0, 0.7, 0, 0, 0, 0]), 0.5)
    assert helpers.confusion_counts(y, flagged) == (2, 1, 3, 4)
    assert helpers.precision_recall(y, flagged) == (2 / 3, 2 / 5)
    assert helpers.precision_recall(y, flagged, positive=0) == (4 / 7, 4 / 5)
    assert helpers.precision_recall([0, 0], [0, 0]) == (0, 0)
    assert helpers.accuracy(y, flagged) == 0.6
    assert helpers.cross_entropy([0.5, 0.75], [1, 0]) == approx(np.log(8) / 2)


def test_gaussians():
    means, covariances, priors = np.array([[0.0], [2]]), np.ones((2, 1, 1)), np.array([0.75, 0.25])
    assert helpers.log_odds(COLUMN, means, covariances, priors) == approx(np.log(3) - [0, 2])
    assert helpers.gaussian_log_density(means, means[0], covariances[0])[0] == approx(-0.9189385)
    assert helpers.pooled_covariance(np.array([[[1.0]], [[5.0]]]), [3, 1]).tolist() == [[2]]
    for given in ([0.75, 0.25], {"b": 0.25, "a": 0.75}):
        model = helpers.fit_gaussians([-1, 1, 1, 3], list("aabb"), priors=given)
        assert_allclose(model.covariances, covariances)
        assert_allclose(model.predict_proba([1]), [priors])


def test_silhouettes():
    X, labels = np.array([[0.0], [2], [10]]), np.array([0, 0, 1])
    assert helpers.silhouette(X, labels) == approx([0.8, 0.75, 0])
    assert [helpers.point_silhouette(X, labels, i) for i in range(3)] == approx([0.8, 0.75, 0])


def test_k_means_move_by_move():
    history = helpers.kmeans([0, 2, 10, 12], 2, init=[0, 2]).history
    assert [(s.move, s.centroids.ravel().tolist(), s.labels.tolist(), s.wcss) for s in history] == [
        ("assign", [0, 2], [0, 1, 1, 1], 164),
        ("update", [0, 8], [0, 1, 1, 1], 56),
        ("assign", [0, 8], [0, 0, 1, 1], 24),
        ("update", [1, 11], [0, 0, 1, 1], 4),
        ("assign", [1, 11], [0, 0, 1, 1], 4),
    ]


def test_a_tie_goes_to_the_lower_number():
    assert helpers.assign(np.array([[1.0]]), np.array([[2.0], [0]])).tolist() == [0]


def test_medoids_are_middle_points():
    X = np.array([[0.0], [1], [5], [100], [101], [109]])
    assert sorted(helpers.medoids_start(X, 2, np.random.default_rng(0)).ravel()) == [1, 101]


def test_leave_one_out():
    x, y = np.arange(4.0), [0, 1, 1, 3]
    scores = helpers.cross_validate(helpers.fit_linear, x, y, helpers.mean_squared_error, n_folds=4)
    assert scores.mean() == approx(0.742630, abs=5e-7)
    assert helpers.leave_one_out_mse(helpers.with_ones(x), np.array(y), 0) == approx(scores.mean())
