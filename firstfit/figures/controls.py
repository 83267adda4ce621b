"""What a live figure needs to know of its controls, and the control for points."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike, NDArray

from firstfit.problem import Problem

MOST_POINTS = 200


def as_points(value: ArrayLike) -> NDArray[np.float64]:
    points = np.array(value, dtype=float)
    if points.size == 0:
        return points.reshape(0, 2)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise Problem("Points takes pairs of finite numbers, such as [(0, 1), (2, 3)].")
    if len(points) > MOST_POINTS:
        raise Problem(f"Points takes at most {MOST_POINTS} points, and was given {len(points)}.")
    return points


class Points(widgets.ValueWidget):
    """Points that the reader drags on the picture. `frame` gets them as an n×2 array.

    `axes` is the panel's index in `fig.axes`. With `add`, points can be added and removed too.
    """

    value = traitlets.Any().tag(sync=True, to_json=lambda points, _: points.tolist())

    def __init__(
        self, value: ArrayLike, *, axes: int = 0, add: bool = True, description: str = "point"
    ) -> None:
        super().__init__(value=value)
        self.axes, self.add, self.description = axes, add, description

    @traitlets.validate("value")
    def _validate(self, proposal: Any) -> NDArray[np.float64]:
        return as_points(proposal["value"])


def require_control(name: str, control: object) -> None:
    if not isinstance(control, widgets.ValueWidget):
        raise Problem(
            f"{name} must be a control, such as ipywidgets.FloatSlider(1, min=0, max=5), "
            f"but it is {type(control).__name__}."
        )
    if control.comm is None:
        raise Problem(f"The control {name} was closed when its cell ran again. Make a new one.")


def field(control: Any) -> str:
    """The attribute that holds the control's state in the browser."""
    return "index" if control.has_trait("index") else "value"


def state(control: Any) -> Any:
    """The control's state as the browser has it."""
    return control.get_state(field(control))[field(control)]


def value_of(control: Any, state: Any) -> Any:
    """The value that `frame` gets when the browser has this state."""
    if isinstance(control, Points):
        return as_points(state)
    if field(control) == "index":
        options = control._options_values
        if isinstance(state, list | tuple):
            return tuple(options[index] for index in state)
        return None if state is None else options[state]
    if from_json := control.trait_metadata("value", "from_json"):
        return from_json(state, control)
    kind = type(control.value)  # JSON does not tell 2.0 from 2, nor a tuple from a list.
    return kind(state) if kind in (float, tuple) else state
