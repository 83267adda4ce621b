"""Whether two results are the same but for rounding, and if not, in what way they differ."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from firstfit.checking.plain import leaves, numbers, plain

# Loose enough for float32, which keeps seven digits.
TOLERANCE = 1e-5
# A value this much smaller than its surroundings is a zero with rounding error in it.
ROUNDING = 1e-12


class Misshapen(Exception):
    """Two results cannot be laid side by side. The message says why."""


def close(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether two values of any types are the same but for rounding. For use in a judge."""
    return same(plain(actual), plain(expected), tolerance)


def same(actual: Any, expected: Any, tolerance: float, unit: float = 1.0) -> bool:
    """Whether two pieces of plain data agree, each part to `tolerance` times its own size.

    A part that should be zero has no size. It is measured against the rest of the answer, or
    against `unit`, the size of the inputs.
    """
    try:
        pairs = list(_pairs(actual, expected, "result"))
    except Misshapen:
        return False
    whole = magnitude(expected)
    for got, wanted in pairs:
        if not isinstance(wanted, np.ndarray):
            if got != wanted:
                return False
            continue
        size = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        allowed = tolerance * size
        if size <= ROUNDING * max(whole, unit):
            allowed = max(tolerance * whole, 100 * ROUNDING * unit)
        with np.errstate(all="ignore"):
            if not np.allclose(got, wanted, rtol=0, atol=allowed, equal_nan=True):
                return False
    return True


def magnitude(value: Any) -> float:
    """The size of the largest finite number in plain data."""
    sizes = (abs(leaf) for leaf in leaves(value) if isinstance(leaf, int | float))
    return max(filter(math.isfinite, sizes), default=0.0)


def misshapen(actual: Any, expected: Any) -> str:
    """A sentence on how the form of a result is wrong, or "" if its form is right."""
    try:
        list(_pairs(actual, expected, "result"))
    except Misshapen as difference:
        return str(difference)
    return ""


def _pairs(actual: Any, expected: Any, place: str) -> Iterator[tuple[Any, Any]]:
    """The matching parts of two results: blocks of numbers as float arrays, the rest singly."""
    got, wanted = numbers(actual), numbers(expected)
    # A tuple holds different things, such as (w, b), so each has a scale of its own.
    if wanted is not None and not isinstance(expected, tuple):
        # One number is one number, however it is wrapped: np.cov of one feature has no axes.
        if got is not None and (got.shape == wanted.shape or got.size == wanted.size <= 1):
            yield got.astype(float).ravel(), wanted.astype(float).ravel()
            return
    elif isinstance(expected, dict):
        if isinstance(actual, dict) and actual.keys() == expected.keys():
            for key in expected:
                yield from _pairs(actual[key], expected[key], f"{place}[{key!r}]")
            return
    elif isinstance(expected, list | tuple):
        if isinstance(actual, list | tuple) and len(actual) == len(expected):
            for index, part in enumerate(expected):
                yield from _pairs(actual[index], part, f"{place}[{index}]")
            return
    elif not isinstance(actual, list | tuple | dict):
        yield actual, expected
        return
    raise Misshapen(f"Your {place} is {_form(actual)}, and it should be {_form(expected)}.")


def _form(value: Any) -> str:
    array = numbers(value)
    if isinstance(value, tuple):
        return f"a tuple of {len(value)} value{'s' * (len(value) != 1)}"
    if array is not None:
        return f"an array of shape {array.shape}" if array.ndim else "a single number"
    if isinstance(value, list):
        return f"a list of {len(value)} item{'s' * (len(value) != 1)}"
    if isinstance(value, dict):
        return f"a dictionary with the keys {list(value)[:8]}"
    if isinstance(value, str):
        return f"a `{value[1:-8]}` object" if value.endswith(" object>") else "text"
    return "None"
