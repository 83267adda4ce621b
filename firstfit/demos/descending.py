"""The two panels in which a descent is watched: its path on the bowl, and its learning curve."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from firstfit.demos.bowl import draw_bowl
from firstfit.demos.log_axes import log_axis
from firstfit.demos.panels import Scatter, number, span
from firstfit.figures import style
from helpers import curvatures, descend, fit_line, fit_linear, mean_squared_error
from helpers.inputs import Matrix, Vector, as_matrix

PATH: style.Look = style.DOTS | {
    "color": style.BLUE,
    "linestyle": "-",
    "linewidth": 1.3,
    "markersize": 3.6,
}


def largest_rate(X: Matrix | Vector) -> float:
    """The learning rate above which descent on the mean squared error diverges."""
    return float(2 / curvatures(as_matrix(X))[-1])


def draw_valley(ax: Axes, data: Scatter, margin: float = 0.2, *, to_scale: bool = False) -> None:
    """The part of the bowl that holds the origin, the bottom, and a bold run's overshoots."""
    bold = descend(data.x, data.y, learning_rate=0.9 * largest_rate(data.x), max_steps=2)
    slopes, biases = np.vstack([bold.path, fit_line(data.x, data.y)]).T
    if to_scale:
        half = max(np.ptp(slopes), np.ptp(biases)) / 2
        slopes, biases = (
            np.mean(span(side, 0)) + np.array([-half, half]) for side in (slopes, biases)
        )
    draw_bowl(ax, data, span(slopes, margin), span(biases, margin))


def draw_path(ax: Axes, path: Matrix, **look: Any) -> None:
    """A run that has left the picture far behind is drawn no further."""
    view = ax.viewLim
    near = (np.abs(path - (view.p0 + view.p1) / 2) < 1.5 * (view.p1 - view.p0)).all(axis=1)
    ax.plot(*path[: len(path) if near.all() else near.argmin() + 1].T, **PATH | look)
    if near[-1]:
        ax.plot(*path[-1], **style.NOW, zorder=2.7)


def loss_axes(ax: Axes, X: Matrix | Vector, y: Vector, length: float, xlabel: str = "step") -> None:
    """Room for a learning curve from zero weights, with a dashed line at the least loss."""
    first, least = np.mean(y**2), mean_squared_error(y, fit_linear(X, y).predict(X))
    log_axis(ax, "y", 0.6 * least if least > 1e-12 * first else 1e-4 * first, 8 * first)
    ax.axhline(least, **style.GUIDE)
    ax.set(xlim=(-0.02 * length, 1.03 * length), xlabel=xlabel, ylabel="loss L (log scale)")


def draw_curve(ax: Axes, places: ArrayLike, losses: Vector, **look: Any) -> None:
    low, high = ax.get_ylim()
    ax.plot(places, np.clip(losses, low / 10, high * 10), **style.TRAINING_CURVE | look)


def verdict(losses: Vector) -> str:
    """The last loss, and a word if it is on its way up."""
    rising = len(losses) > 1 and not losses[-1] <= losses[-2] + 1e-9 * losses[0]
    amount = number(losses[-1]) if np.isfinite(losses[-1]) else "too large to hold"
    return f"L = {amount}" + (": diverging" if rising else "")
