"""What lesson 4 says about its pictures and numbers is true."""

import numpy as np
import pytest
from pytest import approx

import helpers
from firstfit import demos
from firstfit.problem import Problem
from tests.harness.lessons import lesson


def test_the_line_scores_what_the_text_says():
    [picture] = [still for line, still in lesson(4).stills.items() if "line_with_gaps" in line]
    assert picture.figure.axes[0].get_title() == "held-out MSE 4.6"


def test_a_polynomial_underfits_then_fits_then_overfits():
    training, held_out = np.transpose(
        [lesson(4).numbers("degree", degree=d)[-2:] for d in (4, 18, 20)]
    )
    assert list(training) == sorted(training, reverse=True)
    assert held_out[0] > 4 and held_out[1] < 0.3 and held_out[2] > 50


def test_bumps_can_be_too_narrow_or_too_wide():
    narrow, right, wide = (
        lesson(4).numbers("weighted_bumps(time", after="training ", sigma2=s)[1]
        for s in (1e-5, 1e-3, 0.1)
    )
    assert min(narrow, wide) > 4 and right < 0.5
    training, held_out = lesson(4).numbers(
        "weighted_bumps(time", after="training ", sigma2=1e-5, rule="one per point"
    )
    assert training < 0.01 and held_out > 4
    assert helpers.rbf_basis([1, 3], [0], 1).ravel().round(2).tolist() == [0.61, 0.01]


def test_the_penalty_demo_agrees_with_the_notebook():
    B, y, train, held_out = (lesson(4).names[name] for name in ("B", "y", "train", "held_out"))
    for lam, stated in ((1e-8, 309), (0.1, 0.14), (100, 4.1)):
        error = helpers.mse(
            y[held_out], B[held_out] @ helpers.ridge_weights(B[train], y[train], lam)
        )
        assert (
            lesson(4).numbers("ridge_penalty(time", after="training ", lam=lam)[1]
            == stated
            == approx(error, rel=0.04)
        )


def test_the_cars_do_not_overfit():
    tiny, fair, huge = (
        lesson(4).numbers("ridge_penalty(cars", after="training ", lam=lam)[1]
        for lam in (1e-8, 1, 1e3)
    )
    assert tiny < 1.1 * fair < huge / 2


def test_the_penalty_trades_variance_for_bias():
    bias, variance = np.transpose(
        [lesson(4).numbers("variance", after="bias²", lam=lam) for lam in (1e-6, 0.1, 100)]
    )
    assert variance[0] > variance[1] > variance[2] and bias[0] < bias[1] < bias[2]
    assert variance[0] > 100 * bias[0] and bias[2] > 100 * variance[2]


def test_no_penalty_rescues_narrow_bumps_and_wide_ones_want_less():
    x, y, train, held_out = (lesson(4).names[name] for name in ("x", "y", "train", "held_out"))
    lams, errors = np.logspace(-8, 3, 45), {}
    for sigma2 in (1e-5, 1e-3, 1e-2):
        B = helpers.rbf_basis(x, lesson(4).names["centres"], sigma2)
        weights = helpers.ridge_path(B[train], y[train], lams)
        assert weights[28] == approx(helpers.ridge_weights(B[train], y[train], lams[28]))
        errors[sigma2] = np.mean((y[held_out] - weights @ B[held_out].T) ** 2, axis=1)
    assert errors[1e-5].min() > 3
    assert lams[errors[1e-2].argmin()] < lams[errors[1e-3].argmin()] / 100


def test_held_out_rows_must_exist():
    with pytest.raises(Problem, match="row numbers from 0 to 11"):
        demos.ridge_penalty(range(12), range(12), [3, 12])
