"""Checks a learner's function in their own process, from the first glance to the last case."""

import ctypes
import inspect
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

from firstfit.checking.exercise import Exercise, Function
from firstfit.checking.judging import AnswerKey
from firstfit.checking.outcome import Outcome, Stop, call
from firstfit.checking.result import Result
from firstfit.checking.source import LIBRARY, globals_used, in_library, is_stub, same_code

SECONDS = 5.0


def check_function(exercise: Exercise, function: Function) -> Result:
    """Try a function on every case of an exercise, and say how it did."""
    name = exercise.name
    if in_library(getattr(function, "__module__", None)):
        return borrowed(name)
    if is_stub(function):
        return Result("not attempted", f"Write the body of `{name}`, then run its cell again.")
    if exercise.starter and same_code(function, exercise.starter):
        return Result(
            "not attempted",
            f"`{name}` is still the faulty code. Find the bug, mend it, and run its cell again.",
        )

    key = AnswerKey(exercise)
    outcomes: list[Outcome] = []
    for case in key.cases:
        if outcomes and outcomes[-1].stopped:  # one endless loop is enough to wait for
            outcomes.append(outcomes[-1])
            continue
        with _time_limit(), _no_forwarding(exercise):
            outcomes.append(call(function, case))
    verdict = key.judge(outcomes)

    if verdict.passed:
        return Result("passed", f"`{name}` is right on all {len(outcomes)} cases.")
    for other, used in own_functions(function).items():
        if is_stub(used):
            return Result("failed", f"`{name}` calls `{other}`, which you have yet to write.")
    if all(outcome.error.startswith("NotImplementedError") for outcome in outcomes):
        return Result(
            "not attempted",
            f"`{name}` still reaches `raise NotImplementedError`. Put a `return` in its place.",
        )
    return Result("failed", f"{verdict.reason}\n{verdict.example}")


def borrowed(name: str) -> Result:
    """The reply to a function that comes ready-made."""
    return Result(
        "not attempted",
        f"This `{name}` was imported from `{LIBRARY}`. Write your own, or run its cell again "
        "if an import has taken its name.",
    )


def own_functions(function: Function) -> dict[str, FunctionType]:
    """The other functions of its notebook that a function calls, directly or not, by name."""
    found: dict[str, FunctionType] = {}
    waiting = [inspect.unwrap(function)]
    while waiting:
        caller = waiting.pop()
        for name, value in (globals_used(caller) if inspect.isfunction(caller) else {}).items():
            own = inspect.isfunction(value) and value.__globals__ is caller.__globals__
            if own and value is not function and name not in found:
                found[name] = value
                waiting.append(value)
    return found


class _Overtime(Stop):
    def __str__(self) -> str:
        return f"Your function was still running after {SECONDS:g} s. Does each loop end?"


@contextmanager
def _time_limit() -> Iterator[None]:
    """Raise in this thread once time is up. Unlike an alarm signal, this works on Windows too."""
    arguments = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_Overtime)
    timer = threading.Timer(SECONDS, ctypes.pythonapi.PyThreadState_SetAsyncExc, arguments)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def _no_forwarding(exercise: Exercise) -> Iterator[None]:
    """Stop a call that hands its work to the library's solution, by whatever route."""
    solution = getattr(exercise.solution, "__code__", None)

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        solves = code is solution or code.co_name == exercise.name
        if solves and in_library(frame.f_globals.get("__name__")):
            raise Stop(
                f"Your function hands the work to `{LIBRARY}.{code.co_name}`, which is the "
                "solution. Write the steps yourself."
            )

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
