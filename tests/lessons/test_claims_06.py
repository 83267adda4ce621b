"""What lesson 6 says in prose about its pictures and numbers."""

import numpy as np
import pandas as pd
import pytest

import helpers
from firstfit.lessons import bundled_lessons
from tests.harness.lessons import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(next(path for path in bundled_lessons() if path.stem.startswith("06")))


def titles(lesson, call, **values):
    demo = next(demo for line, demo in lesson.demos.items() if call in line)
    return [ax.get_title() for ax in demo.snapshot(**values).axes]


def mean_silhouettes(X):
    return {k: helpers.silhouette(X, helpers.kmeans(X, k).labels).mean() for k in range(2, 9)}


def test_the_rectangle_has_a_trap():
    corners = [(0, 0), (4, 0), (0, 2), (4, 2)]
    assert helpers.kmeans(corners, 2).wcss == 4
    assert helpers.kmeans(corners, 2, init=[(2, 0), (2, 2)]).wcss == 16


def test_the_bad_start_settles_within_the_slider_and_a_good_one_in_under_ten_steps(lesson):
    assert titles(lesson, "kmeans_steps", step=30)[0] == "Assign: no change, so stop"
    good = [(-1, 0.5), (0.7, -1), (1, 0.8)]
    assert titles(lesson, "kmeans_steps", start=good, step=9)[0] == "Assign: no change, so stop"


def test_random_starts_mostly_miss_the_blobs_but_not_the_penguins(lesson):
    assert titles(lesson, "many_starts", init="random")[1].startswith("8 of 40 ")
    assert titles(lesson, "many_starts", init="k-means++")[1].startswith("40 of 40 ")
    bills = lesson.names["bills"]
    ends = [helpers.kmeans(bills, 3, init="random", restarts=1, seed=s).wcss for s in range(40)]
    assert max(ends) < 1.01 * helpers.kmeans(bills, 3).wcss


def test_bills_pick_three_and_all_four_measurements_pick_the_gentoos(lesson):
    bills, scaled, species = (lesson.names[name] for name in ("bills", "scaled", "penguins"))
    species = species["species"]
    for X, best in (bills, 3), (scaled, 2):
        scores = mean_silhouettes(X)
        assert max(scores, key=scores.get) == best
    assert pd.crosstab(lesson.names["found"].labels, species).max(axis=1).sum() == 317
    assert helpers.kmeans(bills, 1).wcss == pytest.approx(684)
    labels = helpers.kmeans(scaled, 2).labels
    assert np.array_equal(labels != labels[0], species == "Gentoo")


def test_the_ones_take_two_centroids_and_share_one_with_the_eights(lesson):
    labels = helpers.kmeans(lesson.names["pixels"], 10, restarts=1).labels
    counts = pd.crosstab(labels, lesson.names["digits"]["digit"])
    assert sorted(counts.idxmax(axis=1)) == [0, 1, 1, 2, 3, 4, 5, 6, 7, 9]
    assert counts.idxmax(axis=1)[counts[8].idxmax()] == 1


def test_scaling_finds_the_grapes(lesson):
    assert titles(lesson, "scaled_clusters", t=0)[1].startswith("125 of 178 ")
    assert titles(lesson, "scaled_clusters", t=1)[1].startswith("172 of 178 ")


def test_a_silhouette_can_flatter(lesson):
    def score(shape, k):
        return float(titles(lesson, "awkward_shapes", shape=shape, k=k)[1].split()[-1])

    assert round(score("no groups", 4), 1) == 0.4
    assert score("outlier", 2) > 0.8
