"""The check in a student's notebook, which knows only the examples written in its own cell."""

from collections.abc import Callable, Collection
from inspect import Parameter, Signature
from typing import Any

from firstfit.checking import Exercise, Result, check_function
from firstfit.grading.libraries import forbidden_library, refusal


def check_examples(
    function: Callable[..., Any],
    *examples: dict[str, Any],
    allow: Collection[str] = (),
    **comparison: Any,
) -> Result:
    """Try a function on examples: each holds its arguments in order, and under "gives" its result.

    `comparison` is the question's `tolerance` and `judge`, where it has its own.
    """
    if not callable(function):
        result = Result("failed", "That name no longer holds your function. Run its cell again.")
    elif library := forbidden_library(function, allow):
        result = Result("failed", f"{refusal(library)} As it stands, it would earn no points.")
    else:
        name = getattr(function, "__name__", "function")
        result = check_function(_as_exercise(name, examples, comparison), function)
    if result:
        result = Result("passed", "That matches the examples. The marks come from other cases.")
    return result.show()


def _as_exercise(
    name: str, examples: tuple[dict[str, Any], ...], comparison: dict[str, Any]
) -> Exercise:
    given = [{key: value for key, value in one.items() if key != "gives"} for one in examples]
    results = iter([one["gives"] for one in examples])

    def recite(*arguments: Any) -> Any:
        return next(results)

    # Feedback takes the arguments' names from the solution's signature.
    names = [Parameter(key, Parameter.POSITIONAL_ONLY, default=...) for key in max(given, key=len)]
    recite.__dict__["__signature__"] = Signature(names)
    return Exercise(name, recite, lambda rng: [tuple(one.values()) for one in given], **comparison)
