"""First Fit: an interactive first course in machine learning.

Each public name is imported when it is first used, so that the command and a lesson's first cell
pay only for what they need.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firstfit import datasets, demos
    from firstfit.datasets.table import read_table
    from firstfit.exercises import check, hint, show_solution
    from firstfit.figures import Points, live

__all__ = ["Points", "check", "datasets", "demos", "hint", "live", "read_table", "show_solution"]

_HOMES = {
    "Points": "figures",
    "live": "figures",
    "check": "exercises",
    "hint": "exercises",
    "show_solution": "exercises",
    "read_table": "datasets.table",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"firstfit.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"firstfit.{name}")
    raise AttributeError(f"module 'firstfit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
