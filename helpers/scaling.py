"""Putting features on a common scale (lessons 1, 2 and 7)."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import Matrix, Vector

ROUNDING = np.finfo(float).eps  # a float is exact to about this share of its size


def column_means(X: Matrix) -> Vector:
    """Each column's mean, measured from the first row so that a constant column's is exact."""
    return X[0] + (X - X[0]).mean(axis=0)


def mean_and_spread(X: Matrix) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation. A constant column's spread counts as 1."""
    mean = column_means(X)
    spread = np.sqrt(np.mean((X - mean) ** 2, axis=0))
    return mean, np.where(spread > ROUNDING * np.abs(mean), spread, 1.0)


def z_scores(X: Matrix, like: Matrix) -> Matrix:
    """How many standard deviations each value lies from the mean, going by the rows `like`."""
    mean, spread = mean_and_spread(like)
    return (X - mean) / spread


def robust_scale(X: Matrix) -> Matrix:
    """Each column less its median, over its interquartile range (or over 1, if that is 0)."""
    low, median, high = np.percentile(X, [25, 50, 75], axis=0)
    return (X - median) / np.where(high > low, high - low, 1.0)


def original_units(w: Vector, b: float, mean: Vector, spread: Vector) -> tuple[Vector, float]:
    """Turn w and b fitted on (X − mean) / spread into the same model on X itself."""
    w_original = w / spread
    return w_original, b - np.dot(mean, w_original)


def standardize(X: ArrayLike, *, like: ArrayLike | None = None) -> Matrix:
    """X scaled by its own mean and spread, or by those of the training rows `like`.

    The result is an array of X's shape. A constant column becomes zeros.
    """
    if like is None:
        points = training = inputs.as_matrix(X)
    else:
        training = inputs.as_matrix(like, "like")
        points = inputs.as_new_points(X, training.shape[1], inputs.column_names(like))
    return z_scores(points, training).reshape(np.shape(X))
