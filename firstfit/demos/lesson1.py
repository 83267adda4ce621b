"""Demos for least squares."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.bowl import draw_bowl, line_ranges
from firstfit.demos.learner import adopt
from firstfit.demos.panels import (
    affine,
    bar,
    drawn_rows,
    key,
    number,
    polygons,
    say_sample,
    scatter_of,
    segments,
    span,
    straight_line,
)
from firstfit.demos.sliders import Range, slider
from firstfit.figures import Frame, Live, Points, Still, live, still, style
from helpers import fit_line, fit_linear, r_squared, standardize
from helpers.inputs import Matrix, Vector

__all__ = ["bend", "drag_points", "scatter", "squares", "trimming"]

_MOST_SQUARES = 40
_BOLD = style.DATA | {"alpha": 1, "color": style.INK, "zorder": 3}


def scatter(
    x: ArrayLike, y: ArrayLike, *, line: tuple[float, float] | None = None, **axes: Any
) -> Still:
    """The points, and the line (w, b) if one is given."""
    data = scatter_of(x, y, axes)

    def draw(fig: Figure) -> None:
        fig.set_size_inches(6.4, 3.5)
        ax = fig.subplots()
        data.plot(ax)
        if line is not None:
            straight_line(ax, *line, **style.FIT)

    alt = f"A scatter plot of {data.axes['ylabel']} against {data.axes['xlabel']}"
    return still(draw, alt=alt + (", with a straight line through it." if line else "."))


def squares(
    x: ArrayLike,
    y: ArrayLike,
    *,
    slopes: Range | None = None,
    biases: Range | None = None,
    **axes: Any,
) -> Live:
    """Residuals as squares, the bowl of their area, and the two sums that vanish at its bottom."""
    data = scatter_of(x, y, axes, margin=0.25)
    if abs(data.x.mean()) > data.x.std() and not (biases or "xlim" in axes):
        # So far from zero, as years are, one step of w would throw the line out of the picture.
        labels = {"xlabel": f"{data.axes['xlabel']} − mean", "ylabel": data.axes["ylabel"]}
        data = scatter_of(data.x - data.x.mean(), data.y, labels | axes, margin=0.25)
    x, y = data.x, data.y
    best_w, best_b = fit_line(x, y)
    own_slopes, own_biases = line_ranges(data)
    slopes, biases = slopes or own_slopes, biases or own_biases
    w_unit, b_unit = own_slopes[1] - best_w, own_biases[1] - best_b
    drawn = drawn_rows(len(x), _MOST_SQUARES)
    full_scale = len(x) * b_unit * np.array([1, np.sqrt(np.mean(x**2))])

    def draw(fig: Figure) -> Frame:
        left, middle, right = fig.subplots(1, 3, width_ratios=(5, 4, 2.6))
        left.set(**data.axes)
        left.plot(x[drawn], y[drawn], **_BOLD)
        say_sample(left, len(drawn), len(x))
        draw_bowl(middle, data, span(slopes, 0.04), span(biases, 0.04))
        right.axhline(0, color=style.INK, linewidth=1)
        right.set(
            xlim=(-0.6, 1.6), ylim=(-2, 2), yticks=[], xticks=[0, 1], xticklabels=["Σ e", "Σ x·e"]
        )
        right.spines[["left", "bottom"]].set_visible(False)
        right.tick_params(length=0, labelsize=12)
        right.set_title("Balance")

        def frame(w: float, b: float) -> None:
            e = y - (w * x + b)
            _draw_squares(left, x[drawn], y[drawn], e[drawn])
            straight_line(left, w, b, **style.FIT)
            left.set_title(f"ŷ = {affine(w, b)}")
            middle.plot(w, b, **style.NOW, zorder=2.7)
            middle.set_title(f"E = {number(e @ e)}")
            sums = np.array([e.sum(), x @ e])
            sums[np.abs(sums) < 1e-7 * full_scale] = 0  # What rounding leaves of an exact zero.
            heights = np.clip(sums / full_scale, -1.7, 1.7)
            segments(right, [0, 1], 0, [0, 1], heights, **bar(style.RED, 22))
            for place, (total, height) in enumerate(zip(sums, heights, strict=True)):
                above = height + (0.1 if height >= 0 else -0.22)
                right.text(place, above, number(total), ha="center", size=10)

        return frame

    return live(
        draw,
        alt="A line with a square on each residual, the line's place on a contour map of the total "
        "area, and bars for the sum of the residuals and the sum of x times the residuals.",
        w=slider("slope w", slopes, best_w - 0.6 * w_unit, through=best_w, stops=25),
        b=slider("bias b", biases, best_b - 0.7 * b_unit, through=best_b, stops=25),
    )


def _draw_squares(ax: Axes, x: Vector, y: Vector, e: Vector) -> None:
    """Each is square on the screen, whatever the two axes' units."""
    x_per_y = (ax.viewLim.width / ax.bbox.width) / (ax.viewLim.height / ax.bbox.height)
    far = x - e * x_per_y
    corners = np.array([(x, y), (far, y), (far, y - e), (x, y - e)]).transpose(2, 0, 1)
    polygons(ax, list(corners), facecolors=(style.RED, 0.15), edgecolors=style.RED, linewidths=0.8)


def drag_points(
    x: ArrayLike, y: ArrayLike, *, fit: Callable[..., Any] = fit_line, **axes: Any
) -> Live:
    """Move, add and remove points, and see each pull the line. `fit(x, y)` gives (w, b)."""
    data = scatter_of(x, y, axes, margin=0.6)
    first_line, fit = fit_line(data.x, data.y), adopt(fit)
    rows = drawn_rows(len(data.x), _MOST_SQUARES)
    held = np.delete(np.column_stack([data.x, data.y]), rows, axis=0)  # Fitted, but not drawn.

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(2, 1))
        left.set(**data.axes)
        say_sample(left, len(rows), len(data.x))
        straight_line(left, *first_line, **style.GUIDE)
        centre = style.DOTS | {"marker": "P", "markersize": 10, "color": style.ORANGE, "zorder": 3}
        key(left, {"fit": style.FIT, "first fit": style.GUIDE, "(x̄, ȳ)": centre}, loc="upper left")
        right.set(
            xlim=left.get_xlim(), ylim=(0, 1.05), xlabel=left.get_xlabel(), ylabel="leverage h"
        )

        def frame(points: Matrix) -> None:
            x, y = np.vstack([points, held]).T
            shown = slice(len(points))
            left.plot(*points.T, **_BOLD)
            if len(x) == 0 or x.min() == x.max():
                left.set_title("No slope yet: it takes two different values of x")
                return
            w, b = fit(x, y)
            segments(left, x[shown], y[shown], x[shown], w * x[shown] + b, **style.ERROR)
            straight_line(left, w, b, **style.FIT)
            left.plot(x.mean(), y.mean(), **centre)
            left.set_title(f"slope w = {number(w)}   (at first {number(first_line[0])})")
            leverage = (1 + standardize(x) ** 2) / len(x)
            segments(right, x[shown], 0, x[shown], leverage[shown], color=style.GREY, linewidth=1.2)
            right.plot(x[shown], leverage[shown], **style.DOTS, color=style.INK)
            right.set_title(f"largest h = {leverage.max():.2f}")

        return frame

    return live(
        draw,
        alt="Points that can be dragged, with their least squares line, and each point's leverage.",
        points=Points(np.column_stack([data.x, data.y])[rows]),
    )


def bend(x: ArrayLike, y: ArrayLike, *, bends: Range | None = None, **axes: Any) -> Live:
    """A residual plot. The slider adds c·z² to the model, where z is x standardised."""
    data = scatter_of(x, y, axes)
    x, y, drawn = data.x, data.y, data.drawn
    z, grid = standardize(x), np.linspace(x.min(), x.max(), 80)
    z_grid = standardize(grid, like=x)
    best = fit_linear(np.column_stack([z, z**2]), y).w[1]
    reach = max(abs(best), 0.1 * y.std()) * (np.sign(best) or 1)
    bends = bends or (min(-0.5 * reach, 2.2 * reach), max(-0.5 * reach, 2.2 * reach))
    groups = np.array_split(np.argsort(x), min(10, len(x)))

    def curve(c: float) -> tuple[Vector, Vector]:
        w, b = fit_line(z, y - c * z**2)
        return c * z**2 + w * z + b, c * z_grid**2 + w * z_grid + b

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        data.plot(left)
        largest = max(np.abs(y - curve(c)[0])[drawn].max() for c in bends)
        right.axhline(0, **style.FIT)
        right.set(xlim=left.get_xlim(), ylim=span([-largest, largest]))
        right.set(xlabel=left.get_xlabel(), ylabel="residual y − ŷ")
        trend = style.ERROR | {"linewidth": 2.4, "marker": "s", "markersize": 5}
        key(right, {"mean of each tenth": trend}, loc="lower left")

        def frame(c: float) -> None:
            predicted, on_grid = curve(c)
            e = y - predicted
            left.plot(grid, on_grid, **style.FIT)
            left.set_title(f"R² = {r_squared(y, predicted):.3f}")
            right.plot(x[drawn], e[drawn], **style.DATA | {"alpha": 0.45})
            right.plot(
                *np.transpose([(x[rows].mean(), e[rows].mean()) for rows in groups]), **trend
            )
            right.set_title("What the model misses")

        return frame

    return live(
        draw,
        alt="Points with a curve whose bend can be set, and the residuals with their trend.",
        c=slider("bend c", bends, 0),
    )


def trimming(x: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """Leave out the points furthest from a first fit, and fit again."""
    data = scatter_of(x, y, axes, margin=0.1)
    x, y, drawn = data.x, data.y, data.drawn
    first_w, first_b = fit_line(x, y)
    rank = np.argsort(np.argsort(-np.abs(y - (first_w * x + first_b))))
    step = -(-len(x) // 100)
    counts = range(0, len(x) // 2 + 1, step)
    counts = counts[: sum(bool(np.ptp(x[rank >= count])) for count in counts)]
    lines = {count: fit_line(x[rank >= count], y[rank >= count]) for count in counts}
    left_out = style.DOTS | {
        "marker": "x",
        "markersize": 8,
        "markeredgewidth": 2,
        "color": style.RED,
    }

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        data.plot(left)
        straight_line(left, first_w, first_b, **style.GUIDE)
        key(left, {"refit": style.FIT, "first fit": style.GUIDE, "left out": left_out}, loc="best")
        right.plot(counts, [w for w, _ in lines.values()], **style.TRAINING_CURVE)
        right.set(xlabel="points left out", ylabel="slope w")
        right.locator_params(axis="x", integer=True)

        def frame(count: int) -> None:
            w, b = lines[count - count % step]
            gone, kept = drawn[rank[drawn] < count], rank >= count
            left.plot(x[gone], y[gone], **left_out)
            straight_line(left, w, b, **style.FIT)
            left.set_title(f"typical residual of the rest: {number(np.std(y[kept] - w * x[kept]))}")
            right.plot(count, w, **style.NOW)
            right.set_title(f"w = {number(w)}")

        return frame

    return live(
        draw,
        alt="A line refitted without the furthest points, and its slope against their number.",
        count=IntSlider(0, min=0, max=counts[-1], step=step, description="points left out"),
    )
