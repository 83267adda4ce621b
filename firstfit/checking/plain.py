"""Reduces whatever a function returns to plain data, which can be compared, shown and sent."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from decimal import Decimal
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_VALUES = 200_000
MOST_LEVELS = 16
LONGEST_TEXT = 500


class ResultTooLarge(ValueError):
    """A result far beyond any right answer, such as an endless generator."""


def plain(value: Any) -> Any:
    """The value as None, bool, int, float, str, and lists, tuples and dicts of these.

    Nothing of the original's class survives, so its `__eq__` has no say. An object that holds no
    data becomes a text such as "<function object>". The result can be written as JSON.
    """
    seen = 0

    def reduce(value: Any, level: int) -> Any:
        nonlocal seen
        is_array = hasattr(value, "__array__") and not isinstance(value, type)
        array = np.asarray(value) if is_array else None
        seen += 1 if array is None else math.prod(max(1, length) for length in array.shape)
        if seen > MOST_VALUES or level > MOST_LEVELS:
            raise ResultTooLarge("the result is far larger than the right answer")
        if array is not None:
            if array.dtype.kind in "biuf":
                return (array.astype(float) if array.dtype.kind == "f" else array).tolist()
            value = array.tolist()
        if isinstance(value, Mapping):
            return {str(_single(key)): reduce(part, level + 1) for key, part in value.items()}
        if isinstance(value, Set):
            value = sorted(value)
        if isinstance(value, Sequence | Iterator | ValuesView) and not isinstance(value, str):
            parts = [reduce(part, level + 1) for part in value]
            return tuple(parts) if isinstance(value, tuple) else parts
        return _single(value)

    return reduce(value, 0)


def _single(value: Any) -> Any:
    if value is None or type(value) is bool:
        return value
    if isinstance(value, str):
        return "".join([value])[:LONGEST_TEXT]  # join gives a true str, even for a subclass
    if isinstance(value, Integral):
        whole = int(value)
        if whole.bit_length() > 1000:
            return np.inf if whole > 0 else -np.inf
        return whole if whole.bit_length() < 64 else float(whole)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Complex) and value.imag == 0:
        return float(value.real)
    return f"<{type(value).__name__} object>"


def numbers(value: Any) -> NDArray[Any] | None:
    """Plain data as an array, if it is a number or a rectangular block of numbers."""
    if all(isinstance(leaf, int | float) for leaf in leaves(value)):
        with suppress(ValueError):  # rows of different lengths
            array = np.array(value)
            if array.dtype.kind in "biuf":
                return array
    return None


def leaves(value: Any) -> Iterator[Any]:
    """Each single value inside plain data."""
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value


def with_arrays(value: Any, like: Any) -> Any:
    """Plain data with its blocks of numbers as arrays, and with tuples where `like` has them."""
    if not isinstance(value, list | tuple):
        return value
    if isinstance(like, tuple) and len(like) == len(value):
        return tuple(map(with_arrays, value, like))
    array = numbers(value)
    return [with_arrays(part, None) for part in value] if array is None else array
