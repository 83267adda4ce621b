"""Exercises for k-means."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import helpers
from firstfit.checking import Exercise, Mistake
from firstfit.checking.exercise import Case
from helpers import squared_distances
from helpers.inputs import Indices, Matrix, Vector

FOUR = np.array([[0.0, 0], [2, 0], [4, 3], [6, 3]])  # The lesson's example by hand.


def gaps(X: Matrix, centroids: Matrix) -> Matrix:
    return X[:, None] - centroids


def centroid_cases(rng: Generator) -> Iterator[Case]:
    yield FOUR, np.array([[0.0, 0], [4, 2]])
    yield np.array([[0.0], [1], [2]]), np.array([[0.0], [2]])
    for n, d, k in ((30, 2, 3), (60, 4, 5), (5, 3, 1)):
        yield rng.normal(size=(n, d)), rng.normal(size=(k, d))


ASSIGN = Exercise(
    name="assign",
    solution=helpers.assign,
    steps=[helpers.squared_distances],
    cases=centroid_cases,
    mistakes=[
        Mistake(
            lambda X, c: squared_distances(X, c).argmin(axis=0),
            "You found the nearest point to each centroid. Each point needs its nearest centroid: "
            "take `argmin` along the other axis.",
        ),
        Mistake(
            lambda X, c: squared_distances(X, c).min(axis=1),
            "Those are the smallest squared distances. `argmin` says which centroid gave each.",
        ),
        Mistake(
            lambda X, c: squared_distances(X, c).argmax(axis=1),
            "Each point has joined the farthest centroid. Use `argmin`.",
        ),
        Mistake(
            lambda X, c: np.abs(gaps(X, c)).sum(axis=2).argmin(axis=1),
            "You added up the sizes of the differences, which is the distance along a street grid. "
            "Square each difference instead.",
        ),
        Mistake(
            lambda X, c: (gaps(X, c).sum(axis=2) ** 2).argmin(axis=1),
            "You added the differences and then squared, so they can cancel. Square them first.",
        ),
        Mistake(
            lambda X, c: len(c) - 1 - helpers.assign(X, c[::-1]),
            "Right but for ties, which should go to the lower number. Compare with `<`, not `<=`.",
        ),
        Mistake(
            lambda X, c: helpers.assign(X, c) + 1,
            "Number the clusters from 0, so that `centroids[labels]` finds each point's centroid.",
        ),
        Mistake(
            lambda X, c: squared_distances(X, c).argmin(),
            "`argmin()` finds the least entry of the whole table. `axis=1` finds one in each row.",
        ),
    ],
    hints=[
        "Build a table of squared distances, with a row for each point and a column for each "
        "centroid. No square root is needed to find the nearest.",
        "For one centroid c, the column is `np.sum((X - c) ** 2, axis=1)`. `np.column_stack` "
        "joins a list of columns.",
        "`table.argmin(axis=1)` gives the place of each row's least entry, and the first on a tie.",
    ],
    alternative=lambda X, c: [np.argmin(np.linalg.norm(c - x, axis=1)) for x in X],
)


def labelled(rng: Generator) -> Iterator[tuple[Matrix, Indices, int]]:
    yield FOUR, np.array([0, 1, 1, 1]), 2
    for n, d, k in ((11, 1, 2), (20, 3, 3), (50, 2, 4)):
        labels = rng.permutation(np.append(np.arange(2 * k) % k, rng.integers(k, size=n - 2 * k)))
        yield rng.normal(3, 1, (n, d)) + labels[:, None], labels, k


def each_cluster(summary: Callable[[Matrix], object]) -> Callable[..., object]:
    return lambda X, labels, k: np.array([summary(X[labels == j]) for j in range(k)])


UPDATE = Exercise(
    name="update",
    solution=helpers.update,
    cases=labelled,
    mistakes=[
        Mistake(
            each_cluster(np.mean),
            "Each of your centroids is one number, the mean over all the features. `axis=0` keeps "
            "a mean for each feature.",
        ),
        Mistake(
            each_cluster(lambda points: points.sum(axis=0)),
            "Those are the sums. Divide each by the number of points in its cluster.",
        ),
        Mistake(
            lambda X, labels, k: [X[labels == j].sum(axis=0) / len(X) for j in range(k)],
            "You divided by n. Each mean divides by the size of its own cluster.",
        ),
        Mistake(
            each_cluster(lambda points: np.median(points, axis=0)),
            "Those are medians. It is the mean that makes the squared distances least.",
        ),
        Mistake(
            lambda X, labels, k: np.trunc(helpers.update(X, labels, k)),
            "Your means lost their fractions, as they do in an array of whole numbers. Start from "
            "`np.zeros((k, d))`, which holds floats.",
        ),
    ],
    hints=[
        "`X[labels == j]` holds the points of cluster j.",
        "Their mean is `X[labels == j].mean(axis=0)`. Collect one for each j in `range(k)`.",
    ],
    alternative=each_cluster(lambda points: points.mean(axis=0)),
)


def loss_cases(rng: Generator) -> Iterator[Case]:
    yield FOUR, np.array([[0.0, 0], [4, 2]]), np.array([0, 1, 1, 1])
    for X, labels, k in list(labelled(rng))[1:]:
        yield X, rng.normal(4, 1, (k, X.shape[1])), labels


WCSS = Exercise(
    name="wcss",
    solution=helpers.wcss,
    cases=loss_cases,
    mistakes=[
        Mistake(
            lambda X, c, labels: np.linalg.norm(X - c[labels], axis=1).sum(),
            "You added up the distances. The WCSS adds up their squares.",
        ),
        Mistake(
            lambda X, c, labels: helpers.wcss(X, c, labels) / len(X),
            "That is the mean over the points. The WCSS is the sum.",
        ),
        Mistake(
            lambda X, c, labels: squared_distances(X, c).sum(),
            "You measured from each point to every centroid. Only its own centroid counts.",
        ),
        Mistake(
            lambda X, c, labels: squared_distances(X, c).min(axis=1).sum(),
            "You measured to the nearest centroid. Just after an update, that may not be the "
            "point's own. Go by `labels`.",
        ),
        Mistake(
            lambda X, c, labels: helpers.wcss(X, helpers.update(X, labels, len(c)), labels),
            "You measured to the clusters' means. Just after an assign, the centroids are "
            "somewhere else. Use those that you were given.",
        ),
        Mistake(
            lambda X, c, labels: np.sum(X - c[labels]) ** 2,
            "You added the differences and then squared, so they can cancel. Square them first.",
        ),
    ],
    hints=[
        "`centroids[labels]` has the shape of X: row i is the centroid of point i.",
        "Subtract it from X, square every entry, and add them all up.",
    ],
    alternative=lambda X, c, labels: np.linalg.norm(X - c[labels]) ** 2,
)


def chance_cases(rng: Generator) -> Iterator[Case]:
    yield FOUR, FOUR[[0, 3]]
    for n, d, k in ((6, 2, 1), (12, 3, 2), (30, 2, 4)):
        X = rng.normal(size=(n, d))
        yield X, X[:k]


def start_chances(X: Matrix, centroids: Matrix) -> Vector:
    """Each point's chance of becoming the next centroid of a k-means++ start."""
    squared = np.column_stack([np.sum((X - c) ** 2, axis=1) for c in centroids])
    weights = squared.min(axis=1)
    return weights / weights.sum()


def chances_from_all(X: Matrix, centroids: Matrix) -> Vector:
    squared = np.column_stack([np.sum((X - c) ** 2, axis=1) for c in centroids])
    weights = squared.sum(axis=1)
    return weights / weights.sum()


def shares(weights: Vector) -> Vector:
    return weights / weights.sum()


START_CHANCES = Exercise(
    name="start_chances",
    solution=start_chances,
    cases=chance_cases,
    starter=chances_from_all,
    mistakes=[
        Mistake(
            chances_from_all,
            "A point that is already a centroid still has a chance, because its distances to the "
            "other centroids count. Only the nearest should.",
        ),
        Mistake(
            lambda X, c: shares(squared_distances(X, c).max(axis=1)),
            "That goes by the farthest centroid. A point is well served if any one is near.",
        ),
        Mistake(
            lambda X, c: shares(np.sqrt(squared_distances(X, c).min(axis=1))),
            "Your chances go by the distance D. They should go by D², the point's part in the "
            "WCSS. The first line was right.",
        ),
        Mistake(
            lambda X, c: squared_distances(X, c).min(axis=1),
            "Those are the right weights, but chances must add up to 1.",
        ),
        Mistake(
            lambda X, c: shares(squared_distances(X, c).min(axis=0)),
            "You have a chance for each centroid. Each point needs one: take the least along "
            "`axis=1`.",
        ),
    ],
    hints=[
        "What chance should a point have if it is a centroid already? What does it get here?",
        "`squared` has a column for each centroid. Which entry of a row is that point's D²?",
    ],
    alternative=lambda X, c: shares(np.sum((X - c[helpers.assign(X, c)]) ** 2, axis=1)),
)


def silhouette_cases(rng: Generator) -> Iterator[Case]:
    for i in (0, 2):
        yield np.array([[0.0], [2], [10]]), np.array([0, 0, 1]), i
    yield FOUR, np.array([0, 1, 1, 1]), 1
    for X, labels, _ in list(labelled(rng))[1:]:
        for i in (0, 3, 7):
            yield X, labels, i


def silhouette_with(
    *,
    power: int = 1,
    counts_itself: bool = False,
    other: Callable[..., Any] = lambda groups: min(map(np.mean, groups)),
    score: Callable[[float, float], float] = lambda a, b: (b - a) / max(a, b),
    alone: float = 0.0,
) -> Callable[..., float]:
    """A silhouette with one of its parts swapped for a wrong one."""

    def wrong(X: Matrix, labels: Indices, i: int) -> float:
        distances = np.linalg.norm(X - X[i], axis=1) ** power
        groups = [distances[labels == j] for j in range(labels.max() + 1)]
        own = groups.pop(labels[i])
        if len(own) == 1:
            return alone
        return score(own.sum() / (len(own) - (not counts_itself)), other(groups))

    return wrong


_COUNTS_ITSELF = (
    "Your a counts the point's distance to itself, which is 0. Divide the sum by the size of its "
    "cluster less one."
)


POINT_SILHOUETTE = Exercise(
    name="point_silhouette",
    solution=helpers.point_silhouette,
    cases=silhouette_cases,
    mistakes=[
        Mistake(silhouette_with(counts_itself=True), _COUNTS_ITSELF),
        Mistake(silhouette_with(counts_itself=True, alone=1.0), _COUNTS_ITSELF),
        Mistake(
            silhouette_with(power=2),
            "You used squared distances. Unlike the WCSS, the silhouette takes plain ones.",
        ),
        Mistake(
            silhouette_with(other=lambda groups: np.concatenate(groups).mean()),
            "Your b is the mean over all the other clusters together. Take a mean for each, and "
            "then the least of those.",
        ),
        Mistake(
            silhouette_with(other=lambda groups: np.concatenate(groups).min()),
            "Your b is the distance to the nearest single point. It should be the mean distance "
            "to the points of the nearest other cluster.",
        ),
        Mistake(
            silhouette_with(score=lambda a, b: (a - b) / max(a, b)),
            "The sign is wrong. A point sits well when b is larger than a, so it is b − a.",
        ),
        Mistake(
            silhouette_with(score=lambda a, b: (b - a) / b),
            "You divided by b. For a point in the wrong cluster, a is the larger: use max(a, b).",
        ),
        Mistake(
            silhouette_with(alone=1.0),
            "A point alone in its cluster scores 0, not 1. Otherwise a cluster for every point "
            "would be perfect.",
        ),
        Mistake(
            silhouette_with(alone=np.nan),
            "Right, until a point is alone in its cluster. Then a is 0 / 0: return 0 before that.",
        ),
    ],
    hints=[
        "`np.linalg.norm(X - X[i], axis=1)` gives the distances from point i to every point.",
        "With `own = labels == labels[i]`, return 0 if `own.sum()` is 1. Otherwise a is the sum "
        "of `distances[own]`, over one less than `own.sum()`.",
        "For b, take `distances[labels == j].mean()` for each other cluster j, and keep the least.",
    ],
    alternative=lambda X, labels, i: helpers.silhouette(X, labels)[i],
)


def loop_cases(rng: Generator) -> Iterator[Case]:
    yield FOUR, FOUR[:2]
    line = np.sort(rng.uniform(0, 10, (200, 1)), axis=0)
    yield line, line[:5]  # All at one end, so that it takes dozens of rounds.
    X = rng.normal(size=(60, 3))
    yield X, X[:3]


def rounds(count: int) -> Callable[..., tuple[Matrix, Indices]]:
    def stops_early(X: Matrix, centroids: Matrix) -> tuple[Matrix, Indices]:
        for _ in range(count):
            labels = helpers.assign(X, centroids)
            centroids = helpers.update(X, labels, len(centroids))
        return centroids, labels

    return stops_early


def one_round_and_assign(X: Matrix, centroids: Matrix) -> tuple[Matrix, Indices]:
    centroids = rounds(1)(X, centroids)[0]
    return centroids, helpers.assign(X, centroids)


LLOYD = Exercise(
    name="lloyd",
    solution=helpers.lloyd,
    cases=loop_cases,
    mistakes=[
        Mistake(
            rounds(1),
            "That is where things stand after one round. Assign again, with the new centroids, "
            "and go on until no label changes.",
        ),
        Mistake(
            one_round_and_assign,
            "Your loop stops at its first test. Keep the old labels before you make new ones, and "
            "stop only when all are equal: `np.array_equal(labels, previous)`.",
        ),
        Mistake(
            rounds(10),
            "You stop after ten rounds, and some starts need more. Go on until no label changes.",
        ),
        Mistake(
            lambda X, c: helpers.lloyd(X, c)[::-1],
            "Both results are right, in the wrong order: `return centroids, labels`.",
        ),
        Mistake(
            lambda X, c: bool(helpers.assign(X, c) == helpers.assign(X, c)),
            "`==` on two arrays gives an array, which `if` and `while` cannot judge. Use "
            "`np.array_equal(labels, previous)`.",
        ),
    ],
    hints=[
        "Assign once before the loop. Inside it, update and then assign again.",
        "k is `len(centroids)`. Keep the old labels as `previous`, and return as soon as "
        "`np.array_equal(labels, previous)`.",
    ],
    alternative=rounds(300),
)
