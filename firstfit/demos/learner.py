"""Lets a demo call a function that the learner wrote."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from firstfit.figures import Unfinished
from firstfit.figures.scope import frozen
from firstfit.problem import Problem


def adopt(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as it is now, on copies of its arguments. Call the result inside `frame` only,
    so that a stub or an error costs the moving part and not the whole demo."""
    if not callable(function):
        raise Problem("Give the demo your function by its name, with no brackets after it.")
    own = frozen(function)

    def call(*arguments: Any) -> Any:
        result = own(*deepcopy(arguments))
        if result is None or result is ...:
            raise Unfinished(getattr(function, "__name__", "your function"))
        return result

    return call
