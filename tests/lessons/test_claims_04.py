"""What lesson 4 says about its pictures and numbers is true."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers
from firstfit import demos
from firstfit.lessons import bundled_lessons
from firstfit.problem import Problem
from tests.harness.lessons import run_lesson, trials


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(next(path for path in bundled_lessons() if path.name.startswith("04")))


def shown(lesson, call, **values):
    """The numbers in the last title of a demo's picture."""
    [demo] = [demo for line, demo in lesson.demos.items() if call in line]
    titles = [
        ax.get_title(loc) for ax in demo.snapshot(**values).axes for loc in ("center", "right")
    ]
    title = [title for title in titles if title][-1].replace(",", "").replace("−", "-")
    return [float(number) for number in re.findall(r"\d[\d.e+-]*", title)]


def test_the_line_scores_what_the_text_says(lesson):
    [picture] = [still for line, still in lesson.stills.items() if "line_with_gaps" in line]
    assert picture.figure.axes[0].get_title() == "held-out MSE 4.6"


def test_a_polynomial_underfits_then_fits_then_overfits(lesson):
    training, held_out = np.transpose([shown(lesson, "degree", degree=d) for d in (4, 18, 20)])
    assert list(training) == sorted(training, reverse=True)
    assert held_out[0] > 4 and held_out[1] < 0.3 and held_out[2] > 50


def test_bumps_can_be_too_narrow_or_too_wide(lesson):
    narrow, right, wide = (
        shown(lesson, "weighted_bumps(time", sigma2=s)[1] for s in (1e-5, 1e-3, 0.1)
    )
    assert min(narrow, wide) > 4 and right < 0.5
    training, held_out = shown(lesson, "weighted_bumps(time", sigma2=1e-5, rule="one per point")
    assert training < 0.01 and held_out > 4
    assert helpers.rbf_basis([1, 3], [0], 1).ravel().round(2).tolist() == [0.61, 0.01]


def test_the_penalty_demo_agrees_with_the_notebook(lesson):
    B, y, train, held_out = (lesson.names[name] for name in ("B", "y", "train", "held_out"))
    for lam, stated in ((1e-8, 309), (0.1, 0.14), (100, 4.1)):
        error = helpers.mse(
            y[held_out], B[held_out] @ helpers.ridge_weights(B[train], y[train], lam)
        )
        assert shown(lesson, "ridge_penalty(time", lam=lam)[1] == stated == approx(error, rel=0.04)


def test_the_cars_do_not_overfit(lesson):
    tiny, fair, huge = (shown(lesson, "ridge_penalty(cars", lam=lam)[1] for lam in (1e-8, 1, 1e3))
    assert tiny < 1.1 * fair < huge / 2


def test_the_penalty_trades_variance_for_bias(lesson):
    bias, variance = np.transpose([shown(lesson, "variance", lam=lam) for lam in (1e-6, 0.1, 100)])
    assert variance[0] > variance[1] > variance[2] and bias[0] < bias[1] < bias[2]
    assert variance[0] > 100 * bias[0] and bias[2] > 100 * variance[2]


def test_no_penalty_rescues_narrow_bumps_and_wide_ones_want_less(lesson):
    x, y, train, held_out = (lesson.names[name] for name in ("x", "y", "train", "held_out"))
    lams, errors = np.logspace(-8, 3, 45), {}
    for sigma2 in (1e-5, 1e-3, 1e-2):
        B = helpers.rbf_basis(x, lesson.names["centres"], sigma2)
        weights = helpers.ridge_path(B[train], y[train], lams)
        assert weights[28] == approx(helpers.ridge_weights(B[train], y[train], lams[28]))
        errors[sigma2] = np.mean((y[held_out] - weights @ B[held_out].T) ** 2, axis=1)
    assert errors[1e-5].min() > 3
    assert lams[errors[1e-2].argmin()] < lams[errors[1e-3].argmin()] / 100


@pytest.mark.parametrize("n", [10, 20_000])
def test_the_demos_take_a_table_in_other_units(n):
    rng = np.random.default_rng(0)
    x = pd.Series(rng.uniform(4e-7, 7e-7, n), name="wavelength (m)")
    y = pd.Series(1e9 + 1e6 * np.sin(x * 3e7) + rng.normal(0, 1e5, n), name="cost ($ or $$)")
    for name in ("polynomial_degree", "weighted_bumps", "ridge_penalty", "width_and_penalty"):
        demo = getattr(demos, name)(x, y)
        ax = demo.snapshot(**trials(demo)[-1]).axes[0]
        assert ax.get_ylabel() == r"cost (\$ or \$\$)"
        assert any("sample" in text.get_text() for text in ax.texts) == (n > 10)


def test_held_out_rows_must_exist():
    with pytest.raises(Problem, match="row numbers from 0 to 11"):
        demos.ridge_penalty(range(12), range(12), [3, 12])
