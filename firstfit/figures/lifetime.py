"""Closes what a cell made when that cell runs again. Otherwise each run would leak its widgets."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from comm import get_comm_manager
from IPython.core.getipython import get_ipython

_closers: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)
_older: set[str] = set()  # The widgets that existed before the running cell began.


def _begin_cell(info: Any) -> None:
    for close in _closers.pop(getattr(info, "cell_id", ""), []):
        close()
    _older.clear()
    _older.update(get_comm_manager().comms)


def on_next_run(close: Callable[[], None]) -> None:
    """Call `close` when the running cell is run again, if the front end says which cell it is."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel and (cell := kernel.get_parent().get("metadata", {}).get("cellId")):
        _closers[cell].append(close)


def made_by_this_cell(widget: widgets.Widget) -> bool:
    return widget.model_id not in _older


def close_widget(widget: widgets.Widget) -> None:
    """`Widget.close` leaves the layout and the style open, and each is a widget too."""
    for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            part.close()


if shell := get_ipython():
    shell.events.register("pre_run_cell", _begin_cell)
    _begin_cell(None)
