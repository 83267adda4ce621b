"""Input checks. An entry point calls these once, so that its steps can trust their arrays."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.floating]  # shape (n,)
Matrix = NDArray[np.floating]  # shape (n, d): a row for each point, a column for each feature
Indices = NDArray[np.intp]  # numbers of rows, or of clusters
Labels = NDArray[Any]  # classes as you have them: words, numbers, True and False

LARGEST = 1e150  # the square of anything much larger would overflow


def as_numbers(values: ArrayLike, name: str) -> Matrix:
    """Finite floats, in the shape that was given. Floats, because integers overflow in silence."""
    array = _as_array(values, name)
    if array.dtype.kind in "mMc":
        raise ValueError(f"{name} holds {array.dtype}. Turn it into real numbers, such as days.")
    try:
        # "F" stores each column in one piece, which makes sums down a column quick.
        numbers = np.asarray(array, dtype=float, order="F")
    except (TypeError, ValueError, OverflowError):
        numbers = np.reshape([_number_or_nan(value) for value in array.flat], array.shape)
    if not -LARGEST < numbers.min() <= numbers.max() < LARGEST:
        place = tuple(np.argwhere(~(np.abs(numbers) < LARGEST))[0])
        where = f"row {place[0]}" + (f", column {place[1]}" if array.ndim == 2 else "")
        found = f"{name} has '{array[place]}' in {where} (counting from 0)"
        if np.isfinite(numbers[place]):
            raise ValueError(f"{found}, which is too large to square. Use larger units.")
        raise ValueError(f"{found}: missing, infinite or not a number. Mend it or drop it.")
    return numbers


def as_matrix(X: ArrayLike, name: str = "X") -> Matrix:
    """An n × d array of finite floats. A flat X is n points with one feature."""
    numbers = as_numbers(X, name)
    if numbers.ndim > 2:
        raise ValueError(f"{name} has shape {numbers.shape}, but needs one flat row a point.")
    return numbers.reshape(len(numbers), -1)


def as_vector(y: ArrayLike, name: str = "y") -> Vector:
    """A flat array of finite floats. A single column counts as flat."""
    return _flat(as_numbers(y, name), name)


def as_labels(y: ArrayLike, name: str = "y") -> Labels:
    """A flat array of labels: all words or all numbers, and none of them missing."""
    labels = _flat(_as_array(y, name), name)
    if labels.dtype.kind in "OUT" and not (isinstance(y, np.ndarray) and y.dtype.kind == "U"):
        # Look at the values as given: NumPy turns a NaN among words into the word "nan".
        given = (labels if labels.dtype == object else np.array(y, dtype=object)).ravel().tolist()
        kind = str if isinstance(given[0], str) else (Real, np.bool_)
        for row, label in enumerate(given):
            if not isinstance(label, kind):
                raise ValueError(
                    f"{name} has '{label}' in row {row} (counting from 0). Labels must be all "
                    "words or all numbers, with none missing."
                )
        labels = np.array(given)
    if labels.dtype.kind == "f":
        as_numbers(labels, name)
    return labels


def as_data(X: ArrayLike, y: ArrayLike, name: str = "X") -> tuple[Matrix, Vector]:
    """Points, and a number for each."""
    X, y = as_matrix(X, name), as_vector(y)
    check_lengths(**{name: X, "y": y})
    return X, y


def as_classes(y: ArrayLike, name: str = "y") -> tuple[Labels, Indices]:
    """The two or more classes in sorted order, and each row's place among them."""
    classes, places = np.unique(as_labels(y, name), return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"{name} has only one class, '{classes[0]}'. It needs at least two.")
    return classes, places


def as_zeros_and_ones(y: ArrayLike) -> Vector:
    """Two classes as 0 and 1. The later one in sorted order becomes 1."""
    labels = as_labels(y)
    if set(labels.tolist()) <= {0, 1}:
        return labels.astype(float)
    if labels.dtype.kind == "f" and (labels % 1).any():
        raise ValueError("y holds fractions, but should hold each row's true class.")
    classes, places = as_classes(labels)
    if len(classes) > 2:
        raise ValueError(f"y has {len(classes)} classes, but cross-entropy here is for two.")
    return places.astype(float)


def column_names(X: ArrayLike) -> tuple:
    """The names of a table's columns. A plain array has none."""
    return tuple(getattr(X, "columns", ()))


def as_new_points(X: Any, d: int, names: tuple = (), name: str = "X") -> Matrix:
    """Points with the d features of earlier ones. A table's columns are matched by their names."""
    if column_names(X) != names and names and set(column_names(X)) == set(names):
        X = X[list(names)]
    points = as_matrix(X, name)
    if points.shape[1] != d:
        raise ValueError(
            f"{name} has {points.shape[1]} column(s), but needs {d}, one for each feature. "
            "Write a single point as one row: [[1, 2]], not [1, 2]."
        )
    return points


def check_lengths(**arrays: NDArray[Any]) -> None:
    """The arrays describe the same points, so each must have as many rows as the others."""
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " but ".join(f"{name} has {len(array)} rows" for name, array in arrays.items())
        raise ValueError(f"{lengths}. They must be the same length.")


def check_count(value: int, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_positive(value: float, name: str) -> None:
    if not isinstance(value, Real) or not 0 < value < np.inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}.")


def check_not_negative(value: float, name: str) -> None:
    if not isinstance(value, Real) or not 0 <= value < np.inf:
        raise ValueError(f"{name} must be zero or a positive number, not {value!r}.")


def _as_array(values: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(values):  # np.asarray would uncover what the mask hides
        values = np.where(np.ma.getmaskarray(values), np.array(None), values)
    try:
        array = np.atleast_1d(np.asarray(values))
    except ValueError:
        raise ValueError(f"The rows of {name} are not all the same length.") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: it has no {'columns' if len(array) else 'rows'}.")
    return array


def _flat(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.size != len(array):
        raise ValueError(f"{name} has shape {array.shape}, but must be flat or a single column.")
    return array.ravel()


def _number_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan
