"""How well each point sits in its cluster (lesson 6)."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.distances import summed_distances
from helpers.inputs import Indices, Matrix, Vector


def point_silhouette(X: Matrix, labels: Indices, i: int) -> float:
    """(b − a) / max(a, b) for point i, or 0 if it is alone in its cluster."""
    distances = np.linalg.norm(X - X[i], axis=1)
    own = labels == labels[i]
    if own.sum() == 1:
        return 0.0
    a = distances[own].sum() / (own.sum() - 1)  # the mean leaves out the point itself
    b = min(distances[labels == other].mean() for other in np.unique(labels[~own]))
    return float((b - a) / max(a, b)) if a != b else 0.0


def silhouette(X: ArrayLike, labels: ArrayLike) -> Vector:
    """Every point's silhouette, from −1 to 1, worked out a cluster at a time.

    a is the point's mean distance to the rest of its cluster, and b to the nearest other cluster.
    """
    X, (clusters, places) = inputs.as_matrix(X), inputs.as_classes(labels, "labels")
    inputs.check_lengths(X=X, labels=places)
    a, b = np.zeros(len(X)), np.full(len(X), np.inf)
    for j in range(len(clusters)):
        members = np.flatnonzero(places == j)
        total = summed_distances(X, members)
        a[members] = total[members] / max(len(members) - 1, 1)
        total[members] = np.inf
        b = np.minimum(b, total / len(members))
    has_company = np.bincount(places)[places] > 1
    return np.divide(b - a, np.maximum(a, b), out=np.zeros(len(X)), where=has_company & (a != b))
