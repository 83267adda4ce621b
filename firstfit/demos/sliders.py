"""Sliders whose ranges come from the data."""

import math

import numpy as np
from ipywidgets import FloatSlider, SelectionSlider

from firstfit.demos.panels import number
from helpers.inputs import Vector

Range = tuple[float, float]

RATE, PENALTY, WIDTH = "learning rate η", "penalty λ", "width σ²"


def round_step(size: float) -> float:
    """The largest of …, 0.1, 0.2, 0.5, 1, 2, … that is no larger than `size`."""
    power = math.floor(math.log10(size))
    return max(step for digit in (1, 2, 5) if (step := float(f"{digit}e{power}")) <= size * 1.001)


def slider(
    description: str, ends: Range, value: float, *, through: float = 0.0, stops: int = 50
) -> FloatSlider | SelectionSlider:
    """At least `stops` round steps between the ends, of which one falls exactly on `through`."""
    step = round_step((ends[1] - ends[0]) / stops)
    first, last = (round((end - through) / step) for end in ends)
    values = [through + index * step for index in range(first, last + 1)]
    value = min(values, key=lambda stop: abs(stop - value))
    largest = max(abs(values[0]), abs(values[-1]))
    if step >= 1e-4 and largest < 1e7:
        shown = f",.{max(0, -math.floor(math.log10(step))) + bool(through)}f"
        return FloatSlider(
            value,
            min=values[0],
            max=values[-1],
            step=step,
            readout_format=shown,
            description=description,
        )
    # A FloatSlider's arrow keys and readout fail at extreme scales, so these go by their index.
    digits = 1 + math.ceil(math.log10(largest / step))
    options = [(number(stop, digits), stop) for stop in values]
    return SelectionSlider(options=options, value=value, description=description)


def powers(low: float, high: float, per_decade: int = 4) -> Vector:
    """Stops for a `log_slider`, from 10 to the power `low` to 10 to the power `high`."""
    return np.logspace(low, high, round((high - low) * per_decade) + 1)


def nearest(stops: Vector, value: float) -> int:
    return int(np.argmin(np.abs(np.log(stops / value))))


def log_slider(description: str, stops: Vector, value: float, digits: int = 2) -> SelectionSlider:
    """Its readout is written as the ticks and titles are, which a FloatLogSlider's cannot be."""
    options = [(number(stop, digits), stop) for stop in stops.tolist()]
    return SelectionSlider(options=options, index=nearest(stops, value), description=description)
