"""Calls a function on one case, and records what happened as plain data."""

import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from firstfit.checking.exercise import Case, Function
from firstfit.checking.plain import LONGEST_TEXT, ResultTooLarge, plain


@dataclass(frozen=True)
class Outcome:
    """What one call gave. `Outcome(**json.loads(json.dumps(asdict(outcome))))` judges the same."""

    value: Any = None
    error: str = ""  # such as "ZeroDivisionError: division by zero"
    line: str = ""  # the answer's own line on which that arose
    stopped: str = ""  # a sentence on why the call was not made, or never finished
    printed: str = ""
    changed: bool = False  # whether the call altered its arguments

    @property
    def returned(self) -> bool:
        return not (self.error or self.stopped)


class Stop(BaseException):
    """Ends a call from outside, with a sentence. `except Exception` in an answer lets it pass."""


def call(function: Function, arguments: Case) -> Outcome:
    """Call a function on fresh copies of the arguments. Only an interrupt gets out."""
    if wrong := _wrong_signature(function, arguments):
        return Outcome(stopped=wrong)
    copies = deepcopy(arguments)
    with _quiet() as printed:
        try:
            value = plain(function(*copies))
        except Stop as stop:
            return Outcome(stopped=str(stop), line=_line(stop, function), printed=printed.text)
        except (Exception, SystemExit) as error:
            described = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_TEXT]
            return Outcome(error=described, line=_line(error, function), printed=printed.text)
    return Outcome(value, printed=printed.text, changed=_differ(arguments, copies))


def namespace(function: Function) -> dict[str, Any]:
    """The global names of the notebook or module in which a function was written."""
    return getattr(inspect.unwrap(function), "__globals__", {})


def _wrong_signature(function: Function, arguments: Case) -> str:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # some built-in functions have none
        return ""
    try:
        signature.bind(*arguments)
    except TypeError:
        return (
            f"Your function takes ({', '.join(signature.parameters)}), and it is called with "
            f"{len(arguments)} argument{'s' * (len(arguments) != 1)}. "
            "Keep the `def` line as it was given."
        )
    return ""


def _line(error: BaseException, function: Function) -> str:
    """The last line of the traceback that the function's author wrote."""
    names = namespace(function)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is names:
            text = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            return text[:LONGEST_TEXT]
    return ""


def _differ(before: Case, after: Case) -> bool:
    with suppress(ResultTooLarge, TypeError):
        return repr(plain(before)) != repr(plain(after))  # as text, since NaN differs from NaN
    return False


class _Opening(io.TextIOBase):
    """A stream that keeps only the start of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= LONGEST_TEXT:
            self.text += text[: LONGEST_TEXT + 1]
            if len(self.text) > LONGEST_TEXT:
                self.text = self.text[:LONGEST_TEXT] + "…"
        return len(text)


@contextmanager
def _quiet() -> Iterator[_Opening]:
    printed = _Opening()
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed
