"""The widgets that show a live figure, and the kernel's end of their conversation.

The page names a frame by a key: the JSON of its controls' states. It sends the keys that it wants,
most wanted first, and gets each frame in a message of its own.
"""

import json
from collections import deque
from functools import cache, partial
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from matplotlib.figure import Figure

from firstfit.figures import queue
from firstfit.figures.controls import MOST_POINTS, Points, field, state, value_of
from firstfit.figures.layers import Layers
from firstfit.figures.lifetime import close_widget
from firstfit.figures.reply import reply
from firstfit.problem import Problem

_SCRIPTS = ("controls.js", "frames.js", "points.js", "picture.js", "view.js")
_SCALE_SAMPLES = 101


@cache
def _source(*names: str) -> str:
    return "\n".join((files(__package__) / "page" / name).read_text("utf-8") for name in names)


class _Picture(anywidget.AnyWidget):
    _esm = traitlets.Unicode(_source(*_SCRIPTS)).tag(sync=True)
    _css = traitlets.Unicode(_source("controls.css")).tag(sync=True)
    setup = traitlets.Dict().tag(sync=True)


class View:
    def __init__(self, layers: Layers, controls: dict[str, widgets.Widget], alt: str) -> None:
        self._layers, self._controls = layers, controls
        self._sent: deque[tuple[int, str]] = deque([(0, "")], maxlen=256)
        self._widgets: list[widgets.Widget] = []
        start = [state(control) for control in controls.values()]
        rows = [
            self._row(control) for control in controls.values() if not isinstance(control, Points)
        ]
        # Messages travel by this box, since anywidget drops them all if its script is slow to load.
        self._panel = self._keep(widgets.HBox(rows), "firstfit-controls")
        self._panel.on_msg(self._receive)
        setup = {
            "panel": f"anywidget:{self._panel.model_id}",
            "controls": [_about(name, one, layers.stage.figure) for name, one in controls.items()],
            "size": layers.size,
            "fixed": layers.fixed,
            "style": _source("picture.css"),
            "alt": alt,
            "start": start,
            "first": self._reply(start),
        }
        picture = self._keep(_Picture(setup=setup), "firstfit-stage")
        self._root = self._keep(widgets.VBox([self._panel, picture]), "firstfit-demo")

    def mimebundle(self) -> dict[str, Any]:
        return dict(self._root._repr_mimebundle_())

    def close(self) -> None:
        for widget in reversed(self._widgets):
            close_widget(widget)
        self._widgets = []

    def _keep(self, widget: widgets.Widget, css_class: str | None = None) -> Any:
        self._widgets.append(widget)
        return widget.add_class(css_class) if css_class else widget

    def _row(self, control: widgets.Widget) -> widgets.Widget:
        """A play button gets a slider, to show the step and to choose one by hand."""
        if not isinstance(control, widgets.Play):
            return control
        names = ("value", "min", "max", "step", "description")
        slider = self._keep(widgets.IntSlider(**{name: getattr(control, name) for name in names}))
        self._keep(widgets.jslink((control, "value"), (slider, "value")))
        control.show_repeat = False
        return self._keep(widgets.HBox([slider, control]), "firstfit-steps")

    def _reply(self, states: list[Any]) -> dict[str, Any]:
        pairs = zip(self._controls.items(), states, strict=True)
        return reply(self._layers, {name: value_of(one, now) for (name, one), now in pairs})

    def _receive(self, _: object, request: dict[str, Any], buffers: object) -> None:
        if not request:  # Sent only to keep the connection moving.
            return
        steps = (
            partial(self._send, key)
            for key in request["keys"]
            if self._widgets and not self._on_its_way(key, request["seen"])
        )
        queue.submit(request["asker"], steps, request["urgent"])

    def _on_its_way(self, key: str, seen: int | None) -> bool:
        return seen is not None and any(one == key for serial, one in self._sent if serial > seen)

    def _send(self, key: str) -> None:
        serial = self._sent[-1][0] + 1
        self._sent.append((serial, key))
        self._panel.send({"key": key, "serial": serial} | self._reply(json.loads(key)))


def _about(name: str, control: widgets.Widget, figure: Figure) -> dict[str, Any]:
    about = {"name": name, "model": f"anywidget:{control.model_id}", "field": field(control)}
    if not isinstance(control, Points):
        return about
    if not 0 <= control.axes < len(figure.axes):
        raise Problem(
            f"{name} has axes={control.axes}, but the figure has {len(figure.axes)} axes."
        )
    ax = figure.axes[control.axes]
    # The data values along each side, so that the page needs no formula for a log or flipped axis.
    along = np.linspace(0, 1, _SCALE_SAMPLES)
    scales = (ax.transAxes + ax.transData.inverted()).transform(np.column_stack([along, along]))
    return about | {
        "points": {
            "box": ax.get_position().bounds,
            "scales": scales.T.tolist(),
            "most": MOST_POINTS if control.add else None,
            "noun": control.description,
        }
    }
