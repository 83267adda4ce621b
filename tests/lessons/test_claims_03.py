"""What lesson 3 says of its pictures and numbers."""

import numpy as np
import pytest

import helpers
from firstfit import demos
from firstfit.problem import Problem
from tests.harness.lessons import lesson


def test_easy_cases_move_the_line_and_not_the_sigmoid():
    near, far = (lesson(3).numbers("line_or_sigmoid", place=place)[-4:] for place in (21, 51))
    assert far[0] > near[0] + 4
    assert far[1] > near[1]
    assert far[2:] == near[2:]


def test_the_table_of_prices():
    prices = [round(helpers.cross_entropy([p], [1]), 2) for p in (0.99, 0.9, 0.5, 0.1, 0.01)]
    assert prices == [0.01, 0.11, 0.69, 2.30, 4.61]
    assert helpers.sigmoid(40) == 1


def test_the_steepest_curve_is_not_the_best():
    losses = [lesson(3).numbers("point_losses", w=w)[-2] for w in (0.4, 1.6, 6.5)]
    assert losses[1] < min(losses[0], losses[2])


def test_a_large_rate_bounces_without_exploding():
    slow, good, wild = (
        helpers.logistic_descent(lesson(3).names["Z"], lesson(3).names["y"], rate, 40, 0)[2]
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


def test_lambda_can_be_too_small_about_right_and_too_large():
    small, right, large = (lesson(3).numbers("penalty_and", lam=lam) for lam in (1e-4, 0.3, 1e3))
    assert small[0] == 16
    assert 16 * small[2] < np.log(2)  # So no training point is on the wrong side.
    assert small[3] > 5 > 0.4 > right[3]
    assert large[2:] == [0.69, 0.69]


def test_overlap_holds_the_weights_without_a_penalty():
    norms = [lesson(3).numbers("penalty_and", lam=lam, gap=0.25)[1] for lam in (1e-4, 1e-3)]
    assert norms[0] == norms[1]


def test_the_counts_at_two_thresholds():
    assert lesson(3).numbers("threshold_trade", threshold=0.5)[1:3] == [23, 39]
    assert lesson(3).numbers("threshold_trade", threshold=0.1)[1:3] == [120, 8]


def test_only_a_curve_finds_the_six_cylinder_cars():
    assert lesson(3).numbers("curved_boundary", count=2)[-1] == 0
    assert lesson(3).numbers("curved_boundary", count=5)[-1] > 90


def test_noise_costs_confidence_more_than_accuracy():
    clean, noisy = (lesson(3).numbers("noisy_labels", percent=percent) for percent in (0, 20))
    assert noisy[0] < clean[0] / 3
    assert noisy[1] >= clean[1] - 2


def test_less_overlap_gives_longer_weights():
    first, second = (
        lesson(3).numbers(f"logistic_training({name}", learning_rate=10, step=40)[1]
        for name in ("X", "pair")
    )
    assert second > first


def test_all_thirty_columns_are_separable():
    X, y = lesson(3).names["tumours"].drop(columns="diagnosis"), lesson(3).names["y"]
    with pytest.warns(UserWarning, match="separable"):
        assert (helpers.fit_logistic(X, y).predict(X) == y).all()


def test_three_classes_are_refused_with_a_cure():
    with pytest.raises(Problem, match=r"3 classes.*one with the rest"):
        demos.threshold_trade(np.eye(3)[:, :2], ["a", "b", "c"])
