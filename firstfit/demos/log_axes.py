"""Logarithmic axes, with plain numbers on them. Formulas such as 10⁻³ are slow to lay out."""

import math
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from firstfit.demos.panels import number
from helpers.inputs import Vector


def log_axis(ax: Axes, name: Literal["x", "y"], low: float, high: float, most: int = 6) -> None:
    """From `low` to `high`, with at most `most` ticks."""
    ax.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
    axis = getattr(ax, f"{name}axis")
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_ticks(_round_ticks(low, high, most))


def setting_axis(ax: Axes, label: str, stops: Vector) -> None:
    """An x axis for all the stops of a `log_slider`."""
    log_axis(ax, "x", stops[0] / 1.5, stops[-1] * 1.5, most=4)
    ax.set_xlabel(label)


def _round_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in (1, 2, 5), (1, 3), (1,):
        every = [float(f"{digit}e{power}") for power in powers for digit in digits]
        ticks = [tick for tick in every if low * 0.999 <= tick <= high * 1.001]
        if len(ticks) <= most:
            return ticks
    return ticks[:: math.ceil(len(ticks) / most)]
