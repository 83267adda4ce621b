"""What lesson 7 says about its pictures and numbers is true."""

import math

import numpy as np
from pytest import approx

import helpers
from firstfit import demos, exercises
from tests.harness.lessons import lesson


def test_splits_disagree():
    said = [lesson(7).numbers("lottery", after="λ =", split=split) for split in range(1, 21)]
    lams, scores = np.transpose(said)
    assert (lams.min(), lams.max()) == (1e-5, 0.18)
    assert (round(scores.min(), 2), scores.max()) == (0.04, 0.48)
    assert np.mean(np.abs(np.log10(lams[:, None] / lams)) > 1) > 0.5


def test_two_folds_are_gloomy_and_whole_years_are_far_worse():
    two, five, ten = (lesson(7).numbers("by_fold", after="CV =", n_folds=N)[0] for N in (2, 5, 10))
    assert two > 2 * ten and round(five, 1) == 0.2
    years = lesson(7).numbers("by_fold", after="CV =", shuffled=False)[0]
    assert (years, round(lesson(7).names["y"].var(), 1)) == (3.4, 4.7)


def test_the_table_of_four_points():
    x, y = np.arange(4.0), np.array([0.0, 1, 1, 3])
    lines = [helpers.fit_line(np.delete(x, i), np.delete(y, i)) for i in range(4)]
    assert np.array(lines) == approx(
        np.array([(1, -1 / 3), (13 / 14, -3 / 14), (1, 0), (1 / 2, 1 / 6)])
    )


def test_the_valley_is_broad_and_the_demo_agrees_with_the_notebook():
    B, y, folds = (lesson(7).names[name] for name in ("B", "y", "folds"))
    shown = lesson(7).numbers("curves(time", after="CV =", lam=100, sigma2=0.001)[0]
    assert shown == round(helpers.ridge_fold_errors(B, y, 100, folds).mean(), 1)
    best, error, *best_here = lesson(7).numbers("curves(time", lam=0.01, sigma2=10**-3.5)
    assert best_here == [0.01, 0.00032]
    for lam in (0.01 / 2, 0.01 * 2):
        near = lesson(7).numbers("curves(time", after="CV =", lam=lam, sigma2=10**-3.5)[0]
        assert near <= best + error
    assert lesson(7).numbers("curves(cars", after="σ² here:", lam=0.1)[0] > 0.01


def test_the_shortcut_equals_the_refit_and_the_ends_have_most_leverage():
    for point in (1, 30, 60):
        miss, *_, shortcut = lesson(7).numbers("leave_one_out", point=point)
        assert miss == shortcut
    assert set(helpers.ridge_leverages(lesson(7).names["B"], 0.01).argsort()[-2:]) == {0, 59}


def test_the_winner_is_flattered():
    assert "winners: 84%, then 70%" in lesson(7).words("best_of_many", count=100)
    assert "winners: 72%, then 70%" in lesson(7).words("best_of_many", count=100, n=3000)
    chance = sum(math.comb(60, k) * 0.7**k * 0.3 ** (60 - k) for k in range(48, 61))
    assert (round(chance, 3), round((1 - chance) ** 100, 3)) == (0.057, 0.003)


def test_the_bumps_win_every_fold():
    assert np.all(lesson(7).names["bumps"] < lesson(7).names["plane"])


def test_only_the_leak_finds_a_pattern_in_noise():
    assert "accuracy 95%" in lesson(7).words("noise", d=5000)
    assert 35 < lesson(7).numbers("noise", after="accuracy", d=5000, way="inside each fold")[0] < 65


def test_the_bug_hunts_leak_beats_the_mean_on_noise():
    rng, hunt = np.random.default_rng(0), exercises.find("best_column_errors")
    X, y = rng.normal(size=(40, 2000)), rng.normal(size=40)
    folds = helpers.make_folds(y)
    assert hunt.starter(X, y, folds).mean() < y.var() < hunt.solution(X, y, folds).mean()


def test_the_points_drawn_from_a_large_table_come_from_every_fold_and_both_sides_of_a_split():
    x, y = np.random.default_rng(0).normal(size=(2, 2000))
    marks = demos.fold_by_fold(x, y).snapshot().axes[2].lines[-1]
    assert len(set(marks.get_ydata())) == 5
    training, held_out, *_ = demos.line_with_gaps(x, y).figure.axes[0].lines
    assert len(held_out.get_xdata()) / len(training.get_xdata()) == approx(0.4 / 0.6, rel=0.2)
