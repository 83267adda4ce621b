"""What lesson 6 says in prose about its pictures and numbers."""

import numpy as np
import pandas as pd
import pytest

import helpers
from tests.harness.lessons import lesson


def mean_silhouettes(X):
    return {k: helpers.silhouette(X, helpers.kmeans(X, k).labels).mean() for k in range(2, 9)}


def test_the_rectangle_has_a_trap():
    corners = [(0, 0), (4, 0), (0, 2), (4, 2)]
    assert helpers.kmeans(corners, 2).wcss == 4
    assert helpers.kmeans(corners, 2, init=[(2, 0), (2, 2)]).wcss == 16


def test_the_bad_start_settles_within_the_slider_and_a_good_one_in_under_ten_steps():
    assert "Assign: no change, so stop" in lesson(6).words("kmeans_steps", step=30)
    good = [(-1, 0.5), (0.7, -1), (1, 0.8)]
    assert "Assign: no change, so stop" in lesson(6).words("kmeans_steps", start=good, step=9)


def test_random_starts_mostly_miss_the_blobs_but_not_the_penguins():
    assert lesson(6).numbers("many_starts", init="random")[-3:-1] == [8, 40]
    assert lesson(6).numbers("many_starts", init="k-means++")[-3:-1] == [40, 40]
    bills = lesson(6).names["bills"]
    ends = [helpers.kmeans(bills, 3, init="random", restarts=1, seed=s).wcss for s in range(40)]
    assert max(ends) < 1.01 * helpers.kmeans(bills, 3).wcss


def test_bills_pick_three_and_all_four_measurements_pick_the_gentoos():
    bills, scaled, species = (lesson(6).names[name] for name in ("bills", "scaled", "penguins"))
    species = species["species"]
    for X, best in (bills, 3), (scaled, 2):
        scores = mean_silhouettes(X)
        assert max(scores, key=scores.get) == best
    assert pd.crosstab(lesson(6).names["found"].labels, species).max(axis=1).sum() == 317
    assert helpers.kmeans(bills, 1).wcss == pytest.approx(684)
    labels = helpers.kmeans(scaled, 2).labels
    assert np.array_equal(labels != labels[0], species == "Gentoo")


def test_the_ones_take_two_centroids_and_share_one_with_the_eights():
    labels = helpers.kmeans(lesson(6).names["pixels"], 10, restarts=1).labels
    counts = pd.crosstab(labels, lesson(6).names["digits"]["digit"])
    assert sorted(counts.idxmax(axis=1)) == [0, 1, 1, 2, 3, 4, 5, 6, 7, 9]
    assert counts.idxmax(axis=1)[counts[8].idxmax()] == 1


def test_scaling_finds_the_grapes():
    assert lesson(6).numbers("scaled_clusters", t=0) == [125, 178]
    assert lesson(6).numbers("scaled_clusters", t=1) == [172, 178]


def test_a_silhouette_can_flatter():
    def score(shape, k):
        return lesson(6).numbers("awkward_shapes", shape=shape, k=k)[-1]

    assert round(score("no groups", 4), 1) == 0.4
    assert score("outlier", 2) > 0.8
