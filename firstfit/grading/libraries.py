"""Whether an answer leans on a library that would answer the question for it."""

import dis
import inspect
import re
import sys
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from firstfit.checking.outcome import namespace

RESTRICTED = {"sklearn": "scikit-learn", "scipy": "SciPy"}


def forbidden_library(function: Any, allow: Collection[str]) -> str:
    """The name of a restricted library that a function uses, or "". Its notebook may use any."""
    used = {origin.partition(".")[0] for origin in _origins(function, namespace(function), set())}
    return next((RESTRICTED[name] for name in RESTRICTED if name in used - set(allow)), "")


def refusal(library: str) -> str:
    return f"Your function uses {library}, which this assignment does not allow in an answer."


def _origins(value: Any, own: dict[str, Any], seen: set[int]) -> Iterator[str]:
    """The modules from which a value comes, and those of all that its own code refers to."""
    if id(value) in seen:
        return
    seen.add(id(value))
    parts: list[Any] = []
    if isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, np.ufunc):  # these do not say where they are from
        own_making = value.__name__.endswith("(vectorized)")
        yield "numpy" if own_making or hasattr(np, value.__name__) else "scipy"
    elif isinstance(value, partial):
        parts = [value.func]
    elif isinstance(value, CodeType):
        for step in dis.get_instructions(value):
            if step.opname == "LOAD_GLOBAL":
                parts.append(own.get(step.argval))
            elif isinstance(step.argval, CodeType):
                parts.append(step.argval)
            elif step.opname in ("IMPORT_NAME", "LOAD_CONST") and _is_dotted(step.argval):
                yield step.argval
        for module in [*parts, *map(sys.modules.get, value.co_names)]:
            if isinstance(module, ModuleType) and _is_beside(vars(module)):
                parts += map(vars(module).get, value.co_names)
    elif inspect.isfunction(value) and (value.__globals__ is own or _is_beside(value.__globals__)):
        own = value.__globals__
        parts = [value.__code__, *(value.__defaults__ or ())]
        parts += inspect.getclosurevars(value).nonlocals.values()
    elif callable(value) and namespace(value) is own and hasattr(value, "__wrapped__"):
        parts = [value.__wrapped__]
    elif (module := getattr(value, "__module__", None)) == "__main__":
        parts = list(vars(value if isinstance(value, type) else type(value)).values())
    else:
        yield str(module)
    for part in parts:
        yield from _origins(part, own, seen)


def _is_beside(names: dict[str, Any]) -> bool:
    """Whether these are the globals of a student's own module, in the notebook's folder."""
    return Path(str(names.get("__file__"))).parent == Path.cwd()


def _is_dotted(text: Any) -> bool:
    return isinstance(text, str) and re.fullmatch(r"[\w.]+", text) is not None
