"""What lesson 5 says of its pictures and numbers, and the algebra that it derives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers
from firstfit import demos
from firstfit.problem import Problem
from tests.harness.lessons import lesson


def log_odds(model, X):
    return helpers.log_odds(np.array(X, float), model.means, model.covariances, model.priors)


def test_six_points_by_hand():
    tiny = lesson(5).names["tiny"]
    assert_allclose([*tiny.means.flat, *tiny.covariances.flat], [2, 5, 1, 1])
    assert_allclose(log_odds(tiny, [[0], [4], [3.27]]), [10.5 - 0.69, -2.19, 0], atol=0.005)


def test_the_commoner_class_claims_more_ground():
    rare, common = (lesson(5).numbers("two_bells", prior=prior)[-1] for prior in (0.2, 0.9))
    assert 38.8 < rare < common


def test_a_variance_can_be_too_small_right_and_too_large():
    narrow, right, wide = (lesson(5).numbers("two_bells", variance=v) for v in (0.22, 7.05, 225))
    assert narrow[0] < wide[0] < right[0] == right[1]
    assert len(wide) == len(right) + 1  # A second boundary, beyond the other class.


def test_a_bell_times_a_noisy_line_is_the_fitted_gaussian():
    X = lesson(5).names["X"].to_numpy()
    u, v = (X - X.mean(axis=0)).T
    noise = v - helpers.fit_line(u, v)[0] * u
    bells = [helpers.gaussian_log_density(z[:, None], [0], [[z.var()]]) for z in (u, noise)]
    mean, covariance = helpers.gaussian_mle(X)
    assert_allclose(sum(bells), helpers.gaussian_log_density(X, mean, covariance))
    assert np.linalg.det(covariance) == pytest.approx(u.var() * noise.var())


def test_the_determinant_and_the_likelihood_collapse_with_the_ellipse():
    flat, right, thin = (
        lesson(5).numbers("covariance_shape", correlation=r) for r in (0, 0.64, 0.98)
    )
    assert thin[4] == pytest.approx(flat[4] * (1 - 0.98**2), rel=0.01)
    assert thin[-2] < flat[-2] < right[-2] == right[-1]


def test_a_shared_covariance_gives_the_derived_line_near_that_of_lesson_3():
    X, y = lesson(5).names["nuclei"].to_numpy(), lesson(5).names["diagnosis"]
    model = helpers.fit_gaussians(X, y, shared=True)
    (first, second), inverse = model.means, np.linalg.inv(model.covariances[0])
    w = (first - second) @ inverse
    b = (second @ inverse @ second - first @ inverse @ first) / 2 + np.log(357 / 212)
    assert_allclose(log_odds(model, X), X @ w + b)
    assert np.mean(model.predict(X) == helpers.fit_logistic(X, y).predict(X)) > 0.95


def test_the_wider_malignant_class_claims_the_smallest_nuclei():
    model = helpers.fit_gaussians(lesson(5).names["nuclei"], lesson(5).names["diagnosis"])
    assert model.covariances[1, 0, 0] > 3 * model.covariances[0, 0, 0]
    assert model.predict([[2, 20], [10, 20]]).tolist() == ["malignant", "benign"]


def test_pooling_hardly_matters_to_the_penguins():
    own, pooled = (lesson(5).numbers("pooling(two", blend=blend)[-1] for blend in (0.0, 1.0))
    assert abs(own - pooled) < 1


def test_at_equal_distances_the_prior_decides():
    distance, spread, prior, total, adelie = lesson(5).numbers("posterior_terms")[:5]
    assert abs(distance) < 0.02
    assert abs(spread) < 0.1
    assert prior == round(np.log(151 / 68), 2)
    assert adelie == round(100 * helpers.sigmoid(total))


def test_a_bird_like_no_other_gets_a_confident_verdict():
    numbers = lesson(5).numbers("posterior_terms", point=[[63, 12]])
    assert max(numbers[4:7]) == 100
    assert numbers[-1] > 8


def test_a_demo_names_the_class_whose_covariance_is_singular():
    scarce = lesson(5).names["scarce"]
    with pytest.raises(Problem, match="'Chinstrap' has a singular"):
        demos.posterior_terms(scarce[lesson(5).names["X"].columns], scarce["species"])
