"""How good are the predictions? (lessons 0, 1 and 3). The true values always come first."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import Labels, Vector


def residuals(y: Vector, y_predicted: Vector) -> Vector:
    """y − ŷ for each point. Both are flattened, since a column less a flat array is n × n."""
    return np.ravel(y) - np.ravel(y_predicted)


def mse(y: Vector, y_predicted: Vector) -> float:
    """The mean of the squared residuals."""
    squares = residuals(y, y_predicted) ** 2
    return float(squares.sum() / len(squares))


def r_squared(y: Vector, y_predicted: Vector) -> float:
    """The share of y's variance that the predictions explain: 1 is all, 0 is none."""
    return float(1 - np.mean(residuals(y, y_predicted) ** 2) / np.var(y))


def confusion_counts(y: Labels, y_predicted: Labels) -> tuple[int, int, int, int]:
    """True positives, false positives, false negatives and true negatives. Positive is 1."""
    actual, flagged = np.ravel(y) == 1, np.ravel(y_predicted) == 1
    return (
        int(np.sum(actual & flagged)),
        int(np.sum(~actual & flagged)),
        int(np.sum(actual & ~flagged)),
        int(np.sum(~actual & ~flagged)),
    )


def precision_and_recall(y: Labels, y_predicted: Labels) -> tuple[float, float]:
    """The share of flagged rows that are positive, and of positive rows flagged. 0 of 0 is 0."""
    hits, false_alarms, misses, _ = confusion_counts(y, y_predicted)
    return hits / max(hits + false_alarms, 1), hits / max(hits + misses, 1)


def mean_squared_error(y: ArrayLike, y_predicted: ArrayLike) -> float:
    """The mean of (y − ŷ)²."""
    y, y_predicted = inputs.as_vector(y), inputs.as_vector(y_predicted, "y_predicted")
    inputs.check_lengths(y=y, y_predicted=y_predicted)
    return mse(y, y_predicted)


def accuracy(y: ArrayLike, y_predicted: ArrayLike) -> float:
    """The share of labels that were predicted correctly."""
    y, y_predicted = _as_comparable(y, y_predicted)
    return float(np.mean(y == y_predicted))


def precision_recall(
    y: ArrayLike, y_predicted: ArrayLike, *, positive: Any = None
) -> tuple[float, float]:
    """Precision and recall for the class `positive`: by default 1, or the later of two labels."""
    y, y_predicted = _as_comparable(y, y_predicted)
    classes = np.union1d(y, y_predicted).tolist()
    if positive is None:
        if len(classes) != 2 and classes not in ([0], [1], [-1]):
            raise ValueError(f"The labels are {classes[:10]}. Name one with positive=.")
        positive = classes[1] if len(classes) == 2 else 1
    elif positive not in classes and len(classes) > 1:
        raise ValueError(f"positive is {positive!r}, but the labels are {classes[:10]}.")
    return precision_and_recall(y == positive, y_predicted == positive)


def _as_comparable(y: ArrayLike, y_predicted: ArrayLike) -> tuple[Labels, Labels]:
    y, y_predicted = inputs.as_labels(y), inputs.as_labels(y_predicted, "y_predicted")
    inputs.check_lengths(y=y, y_predicted=y_predicted)
    if (y.dtype.kind == "U") != (y_predicted.dtype.kind == "U"):
        raise ValueError("Of y and y_predicted, one holds words and the other numbers.")
    if y_predicted.dtype.kind == "f" and (y_predicted % 1).any() and not (y % 1).any():
        raise ValueError("y_predicted holds fractions, not labels. Apply a threshold first.")
    return y, y_predicted
