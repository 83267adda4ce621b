"""A classifier's opinion of every point in the plane (lessons 3 and 5).

The scores are log odds at the points of `Plane.grid`. For a linear model a grid of size 2 is exact.
"""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from firstfit.figures import style
from helpers.inputs import Matrix, Vector

SLIGHT = 1e-3  # A λ too small to see where classes overlap, which keeps w finite where they don't.
BOUNDARY: style.Look = {"color": style.INK, "linewidth": 2}

# The shades change at probabilities of 0.1, 0.3, 0.5, 0.7 and 0.9.
_LEVELS = [-1e300, *np.log([1 / 9, 3 / 7, 1, 7 / 3, 9]), 1e300]
_SHADES = [(style.BLUE, alpha) for alpha in (0.17, 0.1, 0.035)] + [
    (style.ORANGE, alpha) for alpha in (0.05, 0.13, 0.22)
]


def _as_squares(grid: Matrix, scores: Vector) -> list[Any]:
    return [np.reshape(values, (math.isqrt(len(grid)), -1)) for values in (*grid.T, scores)]


def draw_boundary(ax: Axes, grid: Matrix, scores: Vector, look: style.Look = BOUNDARY) -> None:
    """The curve on which the score is zero."""
    if np.min(scores) < 0 < np.max(scores):
        plural: Any = {f"{name}s": [value] for name, value in look.items()}
        ax.contour(*_as_squares(grid, scores), levels=[0], zorder=2.5, **plural)


def shade_sides(ax: Axes, grid: Matrix, scores: Vector) -> None:
    """The second class's colour where the score is positive, and deeper where it is surer."""
    ax.contourf(
        *_as_squares(grid, scores), levels=_LEVELS, colors=_SHADES, antialiased=True, zorder=0
    )
    draw_boundary(ax, grid, scores)


def shade_region(ax: Axes, grid: Matrix, scores: Vector, colour: str) -> None:
    """Tint and outline where the score is positive: one class's share of the plane, among many."""
    ax.contourf(*_as_squares(grid, scores), levels=[0, 1e300], colors=[(colour, 0.1)], zorder=0)
    draw_boundary(ax, grid, scores, BOUNDARY | {"linewidth": 1})
