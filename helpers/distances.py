"""Distances between points, for radial basis functions and for clusters (lessons 4 and 6)."""

import numpy as np

from helpers.inputs import Indices, Matrix, Vector
from helpers.scaling import column_means

BLOCK = 200_000  # distances held at once, so that memory grows with n and not with n²


def squared_distances(X: Matrix, centres: Matrix) -> Matrix:
    """‖x − c‖², with a row for each point x and a column for each centre c."""
    total = (X[:, 0] - centres[:, 0, None]) ** 2
    for j in range(1, X.shape[1]):  # a feature at a time, so no n × k × d array is needed
        gap = X[:, j] - centres[:, j, None]
        gap *= gap
        total += gap
    return total.T


def summed_distances(X: Matrix, members: Indices) -> Vector:
    """For each point, the sum of its distances to the points in the rows `members`."""
    # ‖x − m‖² = ‖x‖² − 2x·m + ‖m‖² makes this a matrix product, which is quick. It loses digits
    # far from the origin, so the origin moves to the middle of the members.
    X = X - column_means(X[members])
    squared_lengths = np.sum(X**2, axis=1)
    total = np.zeros(len(X))
    size = max(BLOCK // len(X), 1)
    for first in range(0, len(members), size):
        rows = members[first : first + size]
        squared = -2 * X[rows] @ X.T
        squared += squared_lengths
        squared += squared_lengths[rows, None]
        squared[np.arange(len(rows)), rows] = 0
        total += np.sqrt(np.abs(squared, out=squared), out=squared).sum(axis=0)
    return total
