"""Keeps a notebook's function as it is now, whatever later cells do with the names it uses."""

from collections.abc import Callable, Iterator
from copy import copy
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def frozen(function: Function) -> Function:
    """A copy with its own global variables, as have the notebook's functions that it calls."""
    if not isinstance(function, FunctionType) or function.__module__ != "__main__":
        return function
    notebook = function.__globals__
    own: dict[str, Any] = {"__name__": "__main__", "__builtins__": notebook["__builtins__"]}

    def keep(value: Any) -> Any:
        if isinstance(value, np.ndarray | list | dict | set):
            return copy(value)
        if not isinstance(value, FunctionType) or value.__globals__ is not notebook:
            return value
        for name in _names(value.__code__):
            if name in notebook and name not in own:
                own[name] = None  # Taken, so that a function that calls itself ends this search.
                own[name] = keep(notebook[name])
        twin = FunctionType(value.__code__, own, None, value.__defaults__, value.__closure__)
        twin.__kwdefaults__ = value.__kwdefaults__
        return twin

    return cast(Function, keep(function))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
