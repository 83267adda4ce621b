"""Training and held-out errors against a setting (lessons 3, 4 and 7)."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from firstfit.figures import style

ERRORS_KEY = {"training": style.TRAINING_CURVE, "held out": style.HELD_OUT_CURVE}
BIG_TRIANGLE = style.HELD_OUT | {"markersize": 10}


def draw_errors(ax: Axes, settings: ArrayLike, errors: Any) -> None:
    """`errors` holds the training errors, and then the held-out ones."""
    for curve, look in zip(errors, ERRORS_KEY.values(), strict=True):
        ax.plot(settings, curve, **look)


def mark(ax: Axes, x: Any, error: Any, **look: Any) -> None:
    """A marker on a panel of errors. One that is off the scale waits at the edge."""
    ax.plot(x, np.clip(error, *ax.get_ylim()), **look, clip_on=False, zorder=4)


def mark_errors(ax: Axes, setting: float, errors: Any) -> None:
    mark(ax, setting, errors[0], **style.NOW)
    mark(ax, setting, errors[1], **BIG_TRIANGLE)
