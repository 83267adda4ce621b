"""A line by its slope and bias, and its squared error as a map over them (lessons 0 to 2)."""

import numpy as np
from matplotlib.axes import Axes

from firstfit.demos.panels import Scatter, polygons
from firstfit.demos.sliders import Range
from firstfit.figures import style
from helpers import fit_line

_RINGS = 12


def line_ranges(data: Scatter) -> tuple[Range, Range]:
    """Slopes and biases on both sides of the best line, with a level one among them."""
    w, b = fit_line(data.x, data.y)
    w_unit = data.y.std() / data.x.std()
    b_unit = np.hypot(data.y.std(), w_unit * data.x.mean())
    return (w - 1.4 * w_unit, w + w_unit), (b - 1.4 * b_unit, b + b_unit)


def draw_bowl(ax: Axes, data: Scatter, slopes: Range, biases: Range) -> None:
    """Contours of equal loss, darker towards the bottom, which a star marks.

    Moving (Δw, Δb) from the best line adds (σΔw)² + (x̄Δw + Δb)² to the mean squared error. So the
    contours are exact ellipses, which stay smooth in a valley too narrow for any grid.
    """
    w, b = fit_line(data.x, data.y)
    mean, spread = data.x.mean(), data.x.std()
    corners = np.array([(slope - w, bias - b) for slope in slopes for bias in biases])
    reach = np.hypot(spread * corners[:, 0], corners @ (mean, 1)).max()
    turn = np.linspace(0, 2 * np.pi, 160)
    ring = np.column_stack([np.cos(turn) / spread, np.sin(turn) - mean * np.cos(turn) / spread])
    heights = np.linspace(1, 0, _RINGS, endpoint=False) ** 1.6
    shades = [
        (1 - 0.3 * depth, 1 - 0.17 * depth, 1 - 0.08 * depth) for depth in np.linspace(0, 1, _RINGS)
    ]
    rings = [(w, b) + reach * height * ring for height in heights]
    polygons(ax, rings, facecolors=shades, edgecolors="#9db8cc", linewidths=0.6)
    ax.plot(w, b, **style.BEST, zorder=2.6)
    ax.set(xlim=slopes, ylim=biases, xlabel="slope w", ylabel="bias b")
    ax.locator_params(nbins=5)
