"""The lessons' demos. `demos.NAME` is found in the `__all__` of one of the `lesson…` modules here.

A demo takes its axes, labels and slider ranges from its data. Its extra keywords, such as `xlabel`
and `ylim`, override those of the panel that shows the data.
"""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any


def _lessons() -> Iterator[ModuleType]:
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith("lesson"):
            yield import_module(f"{__name__}.{module.name}")


def __getattr__(name: str) -> Any:
    if not name.startswith("_"):
        for lesson in _lessons():
            if name in lesson.__all__:
                return getattr(lesson, name)
    raise AttributeError(f"There is no demo called {name!r}. dir(demos) lists them.")


def __dir__() -> list[str]:
    return [name for lesson in _lessons() for name in lesson.__all__]
