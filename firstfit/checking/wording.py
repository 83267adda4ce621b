"""The sentences of feedback that no known mistake supplies."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from firstfit.checking.comparison import misshapen
from firstfit.checking.exercise import Case, Exercise
from firstfit.checking.outcome import Outcome
from firstfit.checking.plain import leaves, numbers, plain
from firstfit.checking.source import one_line

MOST_SHOWN = 24


def fault(outcome: Outcome, expected: Any, right: Sequence[bool]) -> str:
    """The kind of thing that went wrong."""
    if outcome.stopped:
        return outcome.stopped
    if outcome.error:
        return f"Your function raised `{' '.join(outcome.error.replace('`', '').split())}`."
    if outcome.value is None:
        if outcome.printed:
            return "Your function prints, but returns None. Hand the result back with `return`."
        return "Your function returns None. Does every path through it end in a `return`?"
    if form := misshapen(outcome.value, expected):
        return form
    if _holds(outcome.value, math.isnan) and not _holds(expected, math.isnan):
        return (
            "Your result holds NaN, which is what 0/0, 0 × ∞, the log of a negative number "
            "and the mean of nothing all give."
        )
    if _holds(outcome.value, math.isinf) and not _holds(expected, math.isinf):
        return "Your result holds an infinity. Look for a division by 0, log(0) or an overflow."
    if any(right):
        return f"Your function is right on {sum(right)} of the {len(right)} cases."
    return "Your result has the right form, and the wrong value."


def example(exercise: Exercise, case: Case, expected: Any, outcome: Outcome) -> str:
    """The failing case, and then, indented, the line at fault and whatever was printed."""
    names = list(inspect.signature(exercise.solution).parameters)
    given = ", ".join(
        f"{names[index]} = {_argument(value)}" if len(case) <= len(names) else _argument(value)
        for index, value in enumerate(case)
    )
    # Show as many digits as it takes to tell the two results apart.
    digits = next((n for n in (4, 7, 10) if show(expected, n) != show(outcome.value, n)), 4)
    should = "one right result is" if exercise.judge else "it should be"
    text = f"For {given} {should} {show(expected, digits)}."
    if outcome.returned:
        text += f" Yours is {show(outcome.value, digits)}.{_hidden(outcome.value, expected)}"
    if outcome.line:
        text += f"\nIt stopped on this line:\n{_indent(outcome.line)}"
    if outcome.printed.strip():
        text += f"\nIt printed:\n{_indent(outcome.printed)}"
    return text


def show(value: Any, digits: int = 4) -> str:
    """Plain data as one would write it by hand, cut short if it is long."""
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 1e12
        return str(int(value)) if whole else f"{value:.{digits}g}"
    if isinstance(value, dict):
        entries = [f"{key!r}: {show(part, digits)}" for key, part in list(value.items())[:8]]
        return "{" + ", ".join(entries + ["…"] * (len(value) > 8)) + "}"
    if not isinstance(value, list | tuple):
        return repr(value)
    array = numbers(value)
    if isinstance(value, list) and array is not None and array.size > MOST_SHOWN:
        start = ", ".join(show(number, digits) for number in array.ravel()[:3].tolist())
        return f"{'[' * array.ndim}{start}, …{']' * array.ndim} (shape {array.shape})"
    most = 8 if array is None else MOST_SHOWN
    parts = ", ".join([show(part, digits) for part in value[:most]] + ["…"] * (len(value) > most))
    return f"({parts})" if isinstance(value, tuple) else f"[{parts}]"


def _argument(value: Any) -> str:
    return one_line(value) if callable(value) else show(plain(value))


def _hidden(actual: Any, expected: Any) -> str:
    """Where two results differ most, if they are too long to be shown whole."""
    got, wanted = numbers(actual), numbers(expected)
    if got is None or wanted is None or got.shape != wanted.shape or got.size <= MOST_SHOWN:
        return ""
    with np.errstate(all="ignore"):
        gaps = np.where(got == wanted, 0, np.abs(got.astype(float) - wanted))
    where = tuple(int(index) for index in np.unravel_index(gaps.argmax(), gaps.shape))
    return (
        f" They differ most at {list(where)}, where yours has {show(got[where].item(), 7)} "
        f"for {show(wanted[where].item(), 7)}."
    )


def _holds(value: Any, test: Callable[[float], bool]) -> bool:
    return any(isinstance(leaf, float) and test(leaf) for leaf in leaves(value))


def _indent(text: str) -> str:
    lines = text.rstrip().splitlines()
    return "\n".join(f"    {line}" for line in lines[:8] + ["…"] * (len(lines) > 8))
