"""What lessons 0 to 2 say, where no cell prints it."""

from functools import partial

import numpy as np
import pytest

import helpers
from firstfit import datasets
from tests.harness.lessons import lesson


def test_joining_the_dots_has_no_training_loss_and_a_higher_held_out_loss():
    line, joined = (lesson(0).numbers("memorise", memory=memory) for memory in (0, 1))
    assert joined[0] == 0
    assert joined[1] > 1.2 * line[1]


def test_both_sums_reach_zero_together_on_stops_of_the_sliders():
    squares, names = lesson(1).demo("squares"), lesson(1).names
    best = dict(zip("wb", helpers.fit_line(names["x"], names["y"]), strict=True))
    for name, slider in squares.controls.items():
        stops = (best[name] - slider.min) / slider.step
        assert stops == pytest.approx(round(stops))
    assert lesson(1).words("squares", **best).startswith("0. 0.")


def test_three_slips_wipe_out_the_slope_and_trimming_three_restores_it():
    assert "w = −3.68" in lesson(1).words("trimming", count=0)
    assert "w = 49." in lesson(1).words("trimming", count=3)


def test_leverage_is_how_far_a_point_moves_its_own_prediction():
    x, y = np.array([0.0, 1, 2, 7]), np.array([1.0, 3, 2, 6])
    before, after = (np.polyval(helpers.fit_line(x, y + np.eye(4)[3] * up), 7) for up in (0, 1))
    words = lesson(1).words("drag_points", points=np.column_stack([x, y]))
    assert f"largest h = {after - before:.2f}" in words


def test_the_bias_peaks_after_four_steps():
    run = helpers.descend([1, 2], [1, 2], learning_rate=0.1, max_steps=100)
    assert run.path[:, 1].argmax() == 4
    assert helpers.mse_gradient(np.array([[1], [2]]), np.array([1, 2]), [0.66], 0.39) == (
        pytest.approx([-0.53]),
        pytest.approx(-0.24),
    )


def test_the_cars_diverge_just_past_a_rate_of_one():
    descent = partial(lesson(2).words, "descent(x, y)")
    assert "diverging" not in descent(rate=0.98)
    assert "diverging" in descent(rate=1.02)
    assert "L = 18.7" in descent(rate=0.5)


def test_a_loose_tolerance_stops_after_five_steps():
    assert "stops after step 5" in lesson(2).words("stopping")


def test_related_features_about_halve_the_limit():
    X = helpers.standardize(datasets.auto_mpg()[["weight (lb)", "horsepower", "year"]])
    assert 2 / helpers.curvatures(X)[-1] == pytest.approx(0.5, abs=0.03)


def test_the_raw_valley_is_stretched_about_ninety_times():
    raw = lesson(2).demo("scaling").snapshot().axes[0]
    assert raw.viewLim.height / raw.viewLim.width == pytest.approx(90, abs=10)
