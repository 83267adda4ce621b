"""A curve through one feature, and its errors on rows that it has not seen (lessons 4 and 7)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from firstfit.demos.log_axes import log_axis
from firstfit.demos.panels import (
    Scatter,
    drawn_rows,
    say_sample,
    scatter_of,
    short,
    strands,
)
from firstfit.demos.sliders import powers
from firstfit.figures import style
from firstfit.problem import Problem
from helpers import gaussian_bumps, split_rows, training_rows
from helpers.inputs import Indices, Matrix, Vector

FEWEST_ROWS = 10
MOST_FITTED = 3000  # These demos fit hundreds of models, so a larger table is sampled.
BUMPS, SIGMA2 = 40, 0.001

# The sliders' stops. Widths are for x scaled to [0, 1], and ridge does not depend on y's units.
LAMS = powers(-8, 3)
WIDTHS = powers(-5, -1)
GRID = np.linspace(0, 1, 301)

POINTS_KEY = {"training": style.DATA, "held out": style.HELD_OUT}


def bumps_at(u: Vector, sigma2: float, centres: Vector | None = None) -> Matrix:
    """B for points in [0, 1]. The centres are evenly spaced unless given."""
    centres = np.linspace(0, 1, BUMPS) if centres is None else centres
    return gaussian_bumps(u[:, None], centres[:, None], sigma2)


@dataclass(frozen=True)
class Curve:
    """Points as a model sees them: x scaled to [0, 1] as `u`, and y less `level` as `v`."""

    data: Scatter
    level: float
    rows_given: int
    test: Indices

    @property
    def u(self) -> Vector:
        return (self.data.x - self.data.x.min()) / np.ptp(self.data.x)

    @property
    def v(self) -> Vector:
        return self.data.y - self.level

    @property
    def train(self) -> Indices:
        return training_rows(len(self.data.x), self.test)

    def x_at(self, u: Vector) -> Vector:
        return self.data.x.min() + np.ptp(self.data.x) * u

    def errors(self, predicted: Matrix) -> Matrix:
        """The training and the held-out MSE. `predicted` may have a row for each of many fits."""
        squared = (self.v - predicted) ** 2
        return np.array([squared[..., rows].mean(axis=-1) for rows in (self.train, self.test)])

    def frame_axes(self, ax: Axes) -> None:
        ax.set(**self.data.axes)
        ax.locator_params(nbins=6)
        say_sample(ax, len(self.data.drawn), self.rows_given, len(self.data.x))

    def dots(self, ax: Axes, test: ArrayLike = ()) -> None:
        """The rows `test` as held-out points, and the others as training points."""
        x, y, drawn = self.data.x, self.data.y, self.data.drawn
        out = np.isin(drawn, test)
        depth = 3 if len(drawn) <= 100 else 1  # A crowd of points would hide the curve.
        ax.plot(x[drawn[~out]], y[drawn[~out]], **style.DATA, zorder=depth)
        ax.plot(x[drawn[out]], y[drawn[out]], **style.HELD_OUT, zorder=depth)

    def plot(self, ax: Axes) -> None:
        self.frame_axes(ax)
        self.dots(ax, self.test)

    def line(self, ax: Axes, v: Matrix, u: Vector = GRID, **look: Any) -> None:
        """A curve, or one for each column of v. NaN leaves a gap."""
        low, high = ax.get_ylim()
        reach = 20 * (high - low)  # Browsers misdraw a path that strays much further.
        y = np.clip(self.level + np.reshape(v, (len(u), -1)), low - reach, high + reach)
        strands(ax, self.x_at(u), y.T, **look)

    def strip_below(self, top: Axes, bottom: Axes, **axes: Any) -> None:
        """Hand the x axis of the panel `top` on to the one below it."""
        bottom.set(xlim=top.get_xlim(), xlabel=top.get_xlabel(), **axes)
        bottom.locator_params(axis="x", nbins=6)
        top.set_xlabel("")
        top.tick_params(labelbottom=False)

    def error_axis(self, ax: Axes, errors: ArrayLike, label: str = "MSE") -> None:
        """A y axis for mean squared errors, cut off far from that of always predicting the mean."""
        spread = self.data.y.var()
        least = np.clip(np.min(errors) / 1.5, spread / 2000, spread / 2)
        log_axis(ax, "y", least, np.clip(np.max(errors) * 2.5, spread * 2, spread * 200))
        ax.set_ylabel(label)


def both_errors(errors: Vector) -> str:
    return f"training {short(errors[0])}, held out {short(errors[1])}"


def curve_of(
    x: ArrayLike, y: ArrayLike, held_out: ArrayLike | None, overrides: dict[str, Any]
) -> Curve:
    """Check and copy a demo's points. `held_out` holds row numbers; None draws 40% at random."""
    data = scatter_of(x, y, overrides, margin=0.03)
    n = len(data.x)
    if n < FEWEST_ROWS:
        raise Problem(f"This demo needs at least {FEWEST_ROWS} rows, and was given {n}.")
    test = split_rows(n, held_out=0.4)[1] if held_out is None else np.unique(held_out)
    if test.dtype.kind not in "iu" or not 0 < len(test) < n - 1 or test[0] < 0 or test[-1] >= n:
        raise Problem(f"held_out must hold row numbers from 0 to {n - 1}, and leave two to fit.")
    room = np.ptp(data.y) * np.array([-0.3, 0.4])  # For curves that overshoot, and for a legend.
    axes = data.axes | {"ylim": tuple(room + np.array([data.y.min(), data.y.max()]))} | overrides
    # Each part is sampled on its own, so that neither can come out empty.
    parts, share = (test, training_rows(n, test)), MOST_FITTED / n
    kept = np.sort(
        np.hstack([rows[drawn_rows(len(rows), max(2, round(share * len(rows))))] for rows in parts])
    )
    held = np.isin(kept, test)
    data = replace(data, x=data.x[kept], y=data.y[kept], axes=axes)
    return Curve(data, float(data.y[~held].mean()), n, np.flatnonzero(held))
