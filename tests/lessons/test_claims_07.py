"""What lesson 7 says about its pictures and numbers is true."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers
from firstfit import demos, exercises
from firstfit.lessons import bundled_lessons
from tests.harness.lessons import clashes, run_lesson, trials


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(next(path for path in bundled_lessons() if path.name.startswith("07")))


def words(lesson, call, **values):
    """What a frame of the first such demo says."""
    demo = next(demo for line, demo in lesson.demos.items() if call in line)
    start = {name: control.value for name, control in demo.controls.items()}
    return demo._layers.frame(start | values)[1].replace("−", "-")


def number_after(label, text):
    return float(
        re.search(re.escape(label) + r" (-?\d[\d,]*(\.\d+)?(e-\d+)?)", text)[1].replace(",", "")
    )


def test_splits_disagree(lesson):
    said = [words(lesson, "lottery", split=split) for split in range(1, 21)]
    lams, scores = (
        np.array([number_after(label, text) for text in said]) for label in ("λ =", "MSE")
    )
    assert (lams.min(), lams.max()) == (1e-5, 0.18)
    assert (round(scores.min(), 2), scores.max()) == (0.04, 0.48)
    assert np.mean(np.abs(np.log10(lams[:, None] / lams)) > 1) > 0.5


def test_two_folds_are_gloomy_and_whole_years_are_far_worse(lesson):
    two, five, ten = (number_after("CV =", words(lesson, "by_fold", n_folds=N)) for N in (2, 5, 10))
    assert two > 2 * ten and round(five, 1) == 0.2
    years = number_after("CV =", words(lesson, "by_fold", shuffled=False))
    assert (years, round(lesson.names["y"].var(), 1)) == (3.4, 4.7)


def test_the_table_of_four_points():
    x, y = np.arange(4.0), np.array([0.0, 1, 1, 3])
    lines = [helpers.fit_line(np.delete(x, i), np.delete(y, i)) for i in range(4)]
    assert np.array(lines) == approx(
        np.array([(1, -1 / 3), (13 / 14, -3 / 14), (1, 0), (1 / 2, 1 / 6)])
    )


def test_the_valley_is_broad_and_the_demo_agrees_with_the_notebook(lesson):
    B, y, folds = (lesson.names[name] for name in ("B", "y", "folds"))
    shown = number_after("CV =", words(lesson, "curves(time", lam=100, sigma2=0.001))
    assert shown == round(helpers.ridge_fold_errors(B, y, 100, folds).mean(), 1)
    best = words(lesson, "curves(time", lam=0.01, sigma2=10**-3.5)
    assert (number_after("λ here:", best), number_after("σ² here:", best)) == (0.01, 0.00032)
    for lam in (0.01 / 2, 0.01 * 2):
        near = number_after("CV =", words(lesson, "curves(time", lam=lam, sigma2=10**-3.5))
        assert near <= number_after("CV =", best) + number_after("±", best)
    assert number_after("σ² here:", words(lesson, "curves(cars", lam=0.1)) > 0.01


def test_the_shortcut_equals_the_refit_and_the_ends_have_most_leverage(lesson):
    for point in (1, 30, 60):
        said = words(lesson, "leave_one_out", point=point)
        assert number_after("misses by", said) == float(said.rsplit("= ", 1)[1])
    assert set(helpers.ridge_leverages(lesson.names["B"], 0.01).argsort()[-2:]) == {0, 59}


def test_the_winner_is_flattered(lesson):
    assert "winners: 84%, then 70%" in words(lesson, "best_of_many", count=100)
    assert "winners: 72%, then 70%" in words(lesson, "best_of_many", count=100, n=3000)
    chance = sum(math.comb(60, k) * 0.7**k * 0.3 ** (60 - k) for k in range(48, 61))
    assert (round(chance, 3), round((1 - chance) ** 100, 3)) == (0.057, 0.003)


def test_the_bumps_win_every_fold(lesson):
    assert np.all(lesson.names["bumps"] < lesson.names["plane"])


def test_only_the_leak_finds_a_pattern_in_noise(lesson):
    assert "accuracy 95%" in words(lesson, "noise", d=5000)
    assert (
        35 < number_after("accuracy", words(lesson, "noise", d=5000, way="inside each fold")) < 65
    )


def test_the_bug_hunts_leak_beats_the_mean_on_noise():
    rng, hunt = np.random.default_rng(0), exercises.find("best_column_errors")
    X, y = rng.normal(size=(40, 2000)), rng.normal(size=40)
    folds = helpers.make_folds(y)
    assert hunt.starter(X, y, folds).mean() < y.var() < hunt.solution(X, y, folds).mean()


@pytest.mark.parametrize("n", [10, 5000])
def test_the_demos_take_a_table_in_other_units(n):
    rng = np.random.default_rng(0)
    x = pd.Series(rng.integers(1990, 2030, n), name="year")
    y = pd.Series(1e-6 + 1e-8 * np.sin(x / 5) + rng.normal(0, 1e-9, n), name="size ($ or $$)")
    for name in ("split_lottery", "fold_by_fold", "validation_curves", "leave_one_out"):
        demo = getattr(demos, name)(x, y)
        with demo._layers.playing(trials(demo)[-1]) as figure:
            assert clashes(figure) == [], name
            assert any("sample" in text.get_text() for text in figure.axes[0].texts) == (n > 10)
