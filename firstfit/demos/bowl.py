"""The squared error of a line as a map over its slope and bias (lessons 0 to 2)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from firstfit.demos.panels import Scatter
from firstfit.demos.sliders import Range
from firstfit.figures import style
from helpers import fit_line

_RINGS = 12


def draw_bowl(ax: Axes, data: Scatter, slopes: Range, biases: Range, *, mark: bool = True) -> None:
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
    ax.add_collection(
        PolyCollection(rings, facecolors=shades, edgecolors="#9db8cc", linewidths=0.6)
    )
    if mark:
        ax.plot(w, b, **style.BEST)
    ax.set(xlim=slopes, ylim=biases, xlabel="slope w", ylabel="bias b")
    ax.locator_params(nbins=5)
