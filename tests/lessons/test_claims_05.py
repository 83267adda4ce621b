"""What lesson 5 says of its pictures and numbers, and the algebra that it derives."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers
from firstfit import demos
from firstfit.lessons import bundled_lessons
from firstfit.problem import Problem
from tests.harness.lessons import run_lesson, trial_values, words_at


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(next(path for path in bundled_lessons() if path.name.startswith("05")))


def shown(lesson, call, **values):
    """The numbers that stand in a demo's frame."""
    demo = next(demo for line, demo in lesson.demos.items() if call in line)
    words = words_at(demo, **values)
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", words.replace("−", "-"))]


def log_odds(model, X):
    return helpers.log_odds(np.array(X, float), model.means, model.covariances, model.priors)


def test_six_points_by_hand(lesson):
    tiny = lesson.names["tiny"]
    assert_allclose([*tiny.means.flat, *tiny.covariances.flat], [2, 5, 1, 1])
    assert_allclose(log_odds(tiny, [[0], [4], [3.27]]), [10.5 - 0.69, -2.19, 0], atol=0.005)


def test_the_commoner_class_claims_more_ground(lesson):
    rare, common = (shown(lesson, "two_bells", prior=prior)[-1] for prior in (0.2, 0.9))
    assert 38.8 < rare < common


def test_a_variance_can_be_too_small_right_and_too_large(lesson):
    narrow, right, wide = (shown(lesson, "two_bells", variance=v) for v in (0.22, 7.05, 225))
    assert narrow[0] < wide[0] < right[0] == right[1]
    assert len(wide) == len(right) + 1  # A second boundary, beyond the other class.


def test_a_bell_times_a_noisy_line_is_the_fitted_gaussian(lesson):
    X = lesson.names["X"].to_numpy()
    u, v = (X - X.mean(axis=0)).T
    noise = v - helpers.fit_line(u, v)[0] * u
    bells = [helpers.gaussian_log_density(z[:, None], [0], [[z.var()]]) for z in (u, noise)]
    mean, covariance = helpers.gaussian_mle(X)
    assert_allclose(sum(bells), helpers.gaussian_log_density(X, mean, covariance))
    assert np.linalg.det(covariance) == pytest.approx(u.var() * noise.var())


def test_the_determinant_and_the_likelihood_collapse_with_the_ellipse(lesson):
    flat, right, thin = (shown(lesson, "covariance_shape", correlation=r) for r in (0, 0.64, 0.98))
    assert thin[4] == pytest.approx(flat[4] * (1 - 0.98**2), rel=0.01)
    assert thin[-2] < flat[-2] < right[-2] == right[-1]


def test_a_shared_covariance_gives_the_derived_line_near_that_of_lesson_3(lesson):
    X, y = lesson.names["nuclei"].to_numpy(), lesson.names["diagnosis"]
    model = helpers.fit_gaussians(X, y, shared=True)
    (first, second), inverse = model.means, np.linalg.inv(model.covariances[0])
    w = (first - second) @ inverse
    b = (second @ inverse @ second - first @ inverse @ first) / 2 + np.log(357 / 212)
    assert_allclose(log_odds(model, X), X @ w + b)
    assert np.mean(model.predict(X) == helpers.fit_logistic(X, y).predict(X)) > 0.95


def test_the_wider_malignant_class_claims_the_smallest_nuclei(lesson):
    model = helpers.fit_gaussians(lesson.names["nuclei"], lesson.names["diagnosis"])
    assert model.covariances[1, 0, 0] > 3 * model.covariances[0, 0, 0]
    assert model.predict([[2, 20], [10, 20]]).tolist() == ["malignant", "benign"]


def test_pooling_hardly_matters_to_the_penguins(lesson):
    own, pooled = (shown(lesson, "pooling(two", blend=blend)[-1] for blend in (0.0, 1.0))
    assert abs(own - pooled) < 1


def test_at_equal_distances_the_prior_decides(lesson):
    distance, spread, prior, total, adelie = shown(lesson, "posterior_terms")[:5]
    assert abs(distance) < 0.02
    assert abs(spread) < 0.1
    assert prior == round(np.log(151 / 68), 2)
    assert adelie == round(100 * helpers.sigmoid(total))


def test_a_bird_like_no_other_gets_a_confident_verdict(lesson):
    numbers = shown(lesson, "posterior_terms", point=[[63, 12]])
    assert max(numbers[4:7]) == 100
    assert numbers[-1] > 8


@pytest.mark.parametrize("n", [15, 5000])
@pytest.mark.parametrize(
    "name", ["two_bells", "covariance_shape", "pooling", "posterior_terms", "invented_points"]
)
def test_the_demos_take_any_units_and_labels(name, n):
    rare = np.arange(n) % 5 == 0
    values = np.random.default_rng(0).normal(size=(n, 2)) + 2 * rare[:, None]
    X = pd.DataFrame(values * [1e-9, 3] + [5e-7, 2000], columns=["$ a $ (m)", "year"])
    y = np.where(rare, r"$\no$", "<b>")
    arguments = {"two_bells": (X.iloc[:, 0], y), "covariance_shape": (X,)}.get(name, (X, y))
    demo = getattr(demos, name)(*arguments)
    words = words_at(demo, **{k: trial_values(c)[-1] for k, c in demo.controls.items()})
    assert words
    assert not re.search(r"\b(nan|inf)\b", words)


def test_a_demo_names_the_class_whose_covariance_is_singular(lesson):
    scarce = lesson.names["scarce"]
    with pytest.raises(Problem, match="'Chinstrap' has a singular"):
        demos.posterior_terms(scarce[lesson.names["X"].columns], scarce["species"])
