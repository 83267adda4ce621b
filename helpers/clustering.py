"""k-means (lesson 6). A point's label is the number of its cluster, from 0 to k − 1."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.distances import squared_distances, summed_distances
from helpers.inputs import Indices, Matrix

MAX_ROUNDS = 1000  # in exact arithmetic the loops must end, but rounding could make one circle


def assign(X: Matrix, centroids: Matrix) -> Indices:
    """The number of each point's nearest centroid. A tie goes to the lower number."""
    return squared_distances(X, centroids).argmin(axis=1)


def update(X: Matrix, labels: Indices, k: int) -> Matrix:
    """The mean of each cluster's points."""
    members = np.eye(k).take(labels, axis=0)  # n × k: 1 where point i is in cluster j, else 0
    return members.T @ X / np.bincount(labels, minlength=k)[:, None]


def wcss(X: Matrix, centroids: Matrix, labels: Indices) -> float:
    """The sum of the squared distances from the points to their own centroids."""
    return float(((X - centroids.take(labels, axis=0)) ** 2).sum())


def lloyd(X: Matrix, centroids: Matrix) -> tuple[Matrix, Indices]:
    """Assign and update in turn until no point changes cluster. Gives centroids and labels."""
    labels = assign(X, centroids)
    while True:
        centroids = update(X, labels, len(centroids))
        previous, labels = labels, assign(X, centroids)
        if np.array_equal(labels, previous):
            return centroids, labels


def fill_empty_clusters(X: Matrix, centroids: Matrix, labels: Indices) -> Indices:
    """Give each empty cluster the point farthest from its centroid, of those that are not alone."""
    while 0 in (sizes := np.bincount(labels, minlength=len(centroids))).tolist():
        labels = labels.copy()
        squared = np.sum((X - centroids[labels]) ** 2, axis=1)
        labels[np.where(sizes[labels] > 1, squared, -1).argmax()] = sizes.argmin()
    return labels


def random_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """k of the points, each as likely as any other."""
    return X[rng.choice(len(X), k, replace=False)]


def plus_plus_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """k-means++: draw points with chances in proportion to D², the squared distance to the
    nearest centroid so far. Each time, draw a few and keep the one that lowers the WCSS most."""
    rows = [rng.integers(len(X))]
    nearest = squared_distances(X, X[rows])[:, 0]
    for tickets in 1 - rng.random((k - 1, 2 + int(np.log(k)))):
        running = nearest.cumsum()  # each point owns a stretch of this line, D² long
        drawn = running.searchsorted(tickets * running[-1])
        outcomes = np.minimum(nearest, squared_distances(X, X[drawn]).T)
        best = outcomes.sum(axis=1).argmin()
        rows.append(drawn[best])
        nearest = outcomes[best]
    return X[rows]


def medoid(X: Matrix) -> Matrix:
    """The point with the least sum of distances to the others."""
    return X[summed_distances(X, np.arange(len(X))).argmin()]


def medoids_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """k-medoids: assign and update as k-means does, but each centre must be one of the points."""
    medoids = plus_plus_start(X, k, rng)
    for _ in range(MAX_ROUNDS):
        labels = assign(X, medoids)
        previous, medoids = medoids, np.array([medoid(X[labels == j]) for j in range(k)])
        if np.array_equal(medoids, previous):
            break
    return medoids


STARTS = {"k-means++": plus_plus_start, "random": random_start, "medoids": medoids_start}


@dataclass(frozen=True)
class Stage:
    """How things stand after one move."""

    move: str  # "assign" or "update"
    centroids: Matrix
    labels: Indices
    wcss: float


@dataclass(frozen=True)
class Clustering:
    """The best run. Its history starts with an assign, and ends with one that changes nothing."""

    centroids: Matrix
    labels: Indices
    wcss: float
    history: tuple[Stage, ...] = field(repr=False)


def kmeans(
    X: ArrayLike, k: int, *, init: str | ArrayLike = "k-means++", restarts: int = 10, seed: int = 0
) -> Clustering:
    """The k clusters with the least WCSS that `restarts` runs can find.

    `init` is "k-means++", "random", "medoids", or the k centroids to run from once.
    """
    columns = inputs.column_names(X)
    X = inputs.as_matrix(X)
    inputs.check_count(k, "k")
    inputs.check_count(restarts, "restarts")
    # One column often shows that there are enough distinct points, and is far quicker to sort.
    if len(np.unique(X[:, 0])) < k and (distinct := len(np.unique(X, axis=0))) < k:
        raise ValueError(f"k is {k}, but X has only {distinct} distinct point(s). Use a smaller k.")
    if not isinstance(init, str):
        starts = [inputs.as_new_points(init, X.shape[1], columns, "init").copy()]
        if len(starts[0]) != k:
            raise ValueError(f"init has {len(starts[0])} centroid(s), but k is {k}.")
    elif init in STARTS:
        rng = np.random.default_rng(seed)
        starts = [STARTS[init](X, k, rng) for _ in range(restarts)]
    else:
        raise ValueError(f"init must be one of {list(STARTS)}, or the centroids, not {init!r}.")
    # A poor run can creep on for hundreds of rounds. So runs are judged once all but a few points
    # in a thousand have settled, and only the best goes on to the end.
    trials = (_moves(X, start, unsettled=3 * (len(X) // 1000)) for start in starts)
    best = min(trials, key=lambda moves: wcss(X, *moves[-1][1:]))
    if not np.array_equal(best[-1][2], best[-2][2]):
        best += _moves(X, best[-1][1], unsettled=0)[1:]
    history = tuple(Stage(*move, wcss(X, *move[1:])) for move in best)
    return Clustering(history[-1].centroids, history[-1].labels, history[-1].wcss, history)


def _moves(X: Matrix, centroids: Matrix, unsettled: int) -> list[tuple[str, Matrix, Indices]]:
    """The loop of `lloyd`, keeping every move and leaving no cluster empty."""
    labels = assign(X, centroids)
    moves = [("assign", centroids, labels)]
    for _ in range(MAX_ROUNDS):
        previous = fill_empty_clusters(X, centroids, labels)
        centroids = update(X, previous, len(centroids))
        labels = assign(X, centroids)
        moves += [("update", centroids, previous), ("assign", centroids, labels)]
        if np.count_nonzero(labels != previous) <= unsettled:
            break
    return moves
