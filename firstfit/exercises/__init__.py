"""The practice exercises: `check`, `hint` and `show_solution`.

An exercise is any `Exercise` at the top level of a module of this package. It is found by its name,
and modules are imported only as far as the search goes.
"""

import pkgutil
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from firstfit.checking import Exercise, Result, check_function, solution_source
from firstfit.checking.attempt import borrowed, own_functions
from firstfit.checking.outcome import namespace
from firstfit.checking.result import Hints, Solution
from firstfit.checking.source import in_library
from firstfit.problem import Problem

_hints_given: Counter[str] = Counter()


def check(function: Any) -> Result:
    """Try your function on small and awkward cases, and say what is wrong, if anything."""
    try:
        return _check(function).show()
    except Problem as problem:
        return Result("failed", str(problem)).show()
    except KeyboardInterrupt:
        return Result("failed", "The check was interrupted before it finished.").show()
    except BaseException as error:  # whatever happens, the rest of the lesson must still run
        return Result("failed", f"The check could not finish: `{error!r}`.").show()


def hint(function: Any) -> Hints | Result:
    """Give one more hint for an exercise each time it is called."""
    try:
        exercise = _exercise_for(function, "hint")
    except Problem as problem:
        return Result("failed", str(problem)).show()
    _hints_given[exercise.name] += 1
    given = tuple(exercise.hints[: _hints_given[exercise.name]])
    return Hints(exercise.name, given, len(exercise.hints)).show()


def show_solution(function: Any) -> Solution | Result:
    """Show one solution of an exercise, ready to paste into a cell."""
    try:
        return Solution(solution_source(_exercise_for(function, "show_solution"))).show()
    except Problem as problem:
        return Result("failed", str(problem)).show()


def all_exercises() -> Iterator[Exercise]:
    """Every exercise of the course, in the order of the lessons."""
    seen = set()
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for value in list(vars(import_module(module.name)).values()):
            if isinstance(value, Exercise) and id(value) not in seen:
                seen.add(id(value))
                yield value


def find(name: str) -> Exercise | None:
    """The exercise of that name."""
    return next((exercise for exercise in all_exercises() if exercise.name == name), None)


def _check(function: Any) -> Result:
    if not callable(function):
        raise Problem(_not_a_function(function, "check"))
    if in_library(getattr(function, "__module__", None)):
        return borrowed(getattr(function, "__name__", "function"))
    exercise = _exercise_for(function, "check")
    result = check_function(exercise, function)
    if result.status == "failed":
        for name, used in own_functions(function).items():
            earlier = find(name)
            if earlier and check_function(earlier, used).status == "failed":
                return Result(
                    "failed",
                    f"`{exercise.name}` calls your `{name}`, which is not right yet. "
                    f"Start with `check({name})`.",
                )
    return result


def _exercise_for(function: Any, command: str) -> Exercise:
    if not callable(function) and not isinstance(function, str):
        raise Problem(_not_a_function(function, command))
    names = _names_of(function)
    for name in names:
        if exercise := find(name):
            return exercise
    name = next((name for name in names if name != "<lambda>"), "<lambda>")
    near = get_close_matches(name.lower(), [exercise.name for exercise in all_exercises()], n=1)
    advice = f"Did you mean `{near[0]}`?" if near else "Keep the name that the lesson gives it."
    raise Problem(f"No exercise is called `{name}`. {advice}")


def _names_of(function: Any) -> list[str]:
    """A function's own name, then those it is assigned to, as in `sigmoid = lambda z: …`."""
    if isinstance(function, str):
        return [function]
    scope = namespace(function) or vars(sys.modules["__main__"])
    assigned = [name for name, value in scope.items() if value is function]
    return [getattr(function, "__name__", "<lambda>"), *assigned]


def _not_a_function(value: Any, command: str) -> str:
    if isinstance(value, str) and value.isidentifier():
        return f"`{command}` needs the function itself, without quotes: `{command}({value})`."
    return (
        f"`{command}` needs a function, and was given a value of type `{type(value).__name__}`. "
        f"Write `{command}(name)`, not `{command}(name(…))`. If you did, a later line has reused "
        "the name: run the function's cell again."
    )
