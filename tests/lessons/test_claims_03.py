"""What lesson 3 says of its pictures and numbers."""

import re

import numpy as np
import pandas as pd
import pytest

import helpers
from firstfit import demos
from firstfit.lessons import bundled_lessons
from firstfit.problem import Problem
from tests.harness.lessons import run_lesson, trial_values, words_at


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(next(path for path in bundled_lessons() if path.name.startswith("03")))


def shown(lesson, call, **values):
    """The numbers that stand in a demo's frame."""
    demo = next(demo for line, demo in lesson.demos.items() if call in line)
    words = words_at(demo, **values)
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", words.replace("−", "-"))]


def test_easy_cases_move_the_line_and_not_the_sigmoid(lesson):
    near, far = (shown(lesson, "line_or_sigmoid", place=place)[-4:] for place in (21, 51))
    assert far[0] > near[0] + 4
    assert far[1] > near[1]
    assert far[2:] == near[2:]


def test_the_table_of_prices():
    prices = [round(helpers.cross_entropy([p], [1]), 2) for p in (0.99, 0.9, 0.5, 0.1, 0.01)]
    assert prices == [0.01, 0.11, 0.69, 2.30, 4.61]
    assert helpers.sigmoid(40) == 1


def test_the_steepest_curve_is_not_the_best(lesson):
    losses = [shown(lesson, "point_losses", w=w)[-2] for w in (0.4, 1.6, 6.5)]
    assert losses[1] < min(losses[0], losses[2])


def test_a_large_rate_bounces_without_exploding(lesson):
    slow, good, wild = (
        helpers.logistic_descent(lesson.names["Z"], lesson.names["y"], rate, 40, 0)[2]
        for rate in (0.01, 10, 100)
    )
    assert slow[-1] > 0.6
    assert good[-1] == pytest.approx(0.256, abs=1e-3)
    assert np.sum(np.diff(wild) > 0) > 5
    assert wild.max() < 10


def test_the_first_point_turns_after_step_23_and_the_weight_never_does():
    w, b = helpers.descend([1, 2], [0, 1], loss="cross_entropy", max_steps=3000).path.T
    assert np.argmax(w + b) == 23
    assert (np.diff(w) > 0).all()
    assert -b[-1] / w[-1] == pytest.approx(1.5, abs=0.05)


def test_lambda_can_be_too_small_about_right_and_too_large(lesson):
    small, right, large = (shown(lesson, "penalty_and", lam=lam) for lam in (1e-4, 0.3, 1e3))
    assert small[0] == 16
    assert 16 * small[2] < np.log(2)  # So no training point is on the wrong side.
    assert small[3] > 5 > 0.4 > right[3]
    assert large[2:] == [0.69, 0.69]


def test_overlap_holds_the_weights_without_a_penalty(lesson):
    norms = [shown(lesson, "penalty_and", lam=lam, gap=0.25)[1] for lam in (1e-4, 1e-3)]
    assert norms[0] == norms[1]


def test_the_counts_at_two_thresholds(lesson):
    assert shown(lesson, "threshold_trade", threshold=0.5)[1:3] == [23, 39]
    assert shown(lesson, "threshold_trade", threshold=0.1)[1:3] == [120, 8]


def test_only_a_curve_finds_the_six_cylinder_cars(lesson):
    assert shown(lesson, "curved_boundary", count=2)[-1] == 0
    assert shown(lesson, "curved_boundary", count=5)[-1] > 90


def test_noise_costs_confidence_more_than_accuracy(lesson):
    clean, noisy = (shown(lesson, "noisy_labels", percent=percent) for percent in (0, 20))
    assert noisy[0] < clean[0] / 3
    assert noisy[1] >= clean[1] - 2


def test_less_overlap_gives_longer_weights(lesson):
    first, second = (
        shown(lesson, f"logistic_training({name}", learning_rate=10, step=40)[1]
        for name in ("X", "pair")
    )
    assert second > first


def test_all_thirty_columns_are_separable(lesson):
    X, y = lesson.names["tumours"].drop(columns="diagnosis"), lesson.names["y"]
    with pytest.warns(UserWarning, match="separable"):
        assert (helpers.fit_logistic(X, y).predict(X) == y).all()


@pytest.mark.parametrize("n", [10, 5000])
@pytest.mark.parametrize(
    "name",
    [
        "line_or_sigmoid",
        "point_losses",
        "logistic_training",
        "penalty_and_overlap",
        "threshold_trade",
        "curved_boundary",
        "noisy_labels",
    ],
)
def test_the_demos_take_any_units_and_labels(name, n):
    rare = np.arange(n) % 5 == 0
    values = np.random.default_rng(0).normal(size=(n, 2)) + 2 * rare[:, None]
    X = pd.DataFrame(values * [1e-9, 3] + [5e-7, 2000], columns=["$ a $ (m)", "year"])
    one = name in ("line_or_sigmoid", "point_losses")
    demo = getattr(demos, name)(X.iloc[:, 0] if one else X, np.where(rare, r"$\no$", "<b>"))
    words = words_at(demo, **{k: trial_values(c)[-1] for k, c in demo.controls.items()})
    assert words
    assert not re.search(r"\b(nan|inf)\b", words)


def test_three_classes_are_refused_with_a_cure():
    with pytest.raises(Problem, match=r"3 classes.*one with the rest"):
        demos.threshold_trade(np.eye(3)[:, :2], ["a", "b", "c"])
