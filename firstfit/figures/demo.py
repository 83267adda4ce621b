"""`live`: a figure that follows its controls."""

from contextlib import redirect_stdout
from typing import Any
from warnings import catch_warnings

import ipywidgets as widgets
from matplotlib.figure import Figure

from firstfit.figures import lifetime, style
from firstfit.figures.controls import Points, as_points, require_control
from firstfit.figures.layers import Layers
from firstfit.figures.scope import frozen
from firstfit.figures.stage import Draw, Stage, Values
from firstfit.figures.still import Bundle
from firstfit.figures.view import View
from firstfit.problem import Problem


class Live:
    """A live figure. It shows when it is a cell's last line, or is given to `display`."""

    def __init__(self, draw: Draw, alt: str | None, controls: dict[str, widgets.Widget]) -> None:
        for name, control in controls.items():
            require_control(name, control)
            control.description = control.description or name
        self.controls = controls
        self._start = self._values({})
        self._draw: Draw | None = frozen(draw)
        with redirect_stdout(None), catch_warnings(action="ignore"):
            self._layers: Layers | None = Layers(self._draw, self._start)
        self.alt = alt or _describe(self._layers.stage.figure, controls)
        self._views: list[View] = []
        self._own = list(filter(lifetime.made_by_this_cell, controls.values()))
        lifetime.on_next_run(self.close)

    def snapshot(self, **values: Any) -> Figure:
        """A new, whole figure at these values, or else the controls' own. Errors get out."""
        if self._draw is None:
            raise Problem(_CLOSED)
        if unknown := values.keys() - self.controls.keys():
            raise Problem(f"There is no control {min(unknown)}, only {', '.join(self.controls)}.")
        with style.applied():
            stage = Stage(self._draw, self._start)
            stage.play(self._values(values))
        return stage.figure

    def close(self) -> None:
        """Free the widgets and the figure. IPython's output history may keep this object."""
        for view in self._views:
            view.close()
        for control in self._own:
            lifetime.close_widget(control)
        self._draw = self._layers = None
        self._views, self._own, self.controls = [], [], {}

    def _values(self, given: Values) -> Values:
        values = {name: control.value for name, control in self.controls.items()} | given
        for name, control in self.controls.items():
            if isinstance(control, Points):
                values[name] = as_points(values[name])
        return values

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        if self._layers is None:
            return {"text/plain": _CLOSED}, {}
        view = View(self._layers, self.controls, self.alt)
        self._views.append(view)
        lifetime.on_next_run(view.close)
        with redirect_stdout(None), catch_warnings(action="ignore"):
            data, metadata = self._layers.poster(self._values({}), self.alt)
        return view.mimebundle() | data, metadata | {"firstfit": {"live": True}}


_CLOSED = "This figure was closed when the cell that made it ran again."


def live(draw: Draw, /, *, alt: str | None = None, **controls: widgets.Widget) -> Live:
    """A figure that follows ordinary ipywidgets controls.

    `draw(fig)` draws what never moves, and returns `frame(**values)`, which draws the rest. Frames
    are drawn ahead of time and kept, so a frame must depend on its values alone. `alt` describes
    the picture to a reader who cannot see it.
    """
    return Live(draw, alt, controls)


def _describe(figure: Figure, controls: dict[str, widgets.Widget]) -> str:
    plots = [f"{ax.get_ylabel() or 'y'} against {ax.get_xlabel() or 'x'}" for ax in figure.axes]
    names = ", ".join(control.description for control in controls.values())
    return f"A plot of {', and of '.join(plots)}, which follows {names}."
