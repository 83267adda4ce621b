"""Demos for logistic regression on one feature. Of two classes, the later in sorted order is 1."""

from typing import Any

import numpy as np
from ipywidgets import SelectionSlider
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.classes import classes_of, drawn_by_class, plot_groups
from firstfit.demos.panels import (
    RING,
    RULE,
    Scatter,
    affine,
    bar,
    key,
    label_of,
    number,
    say_sample,
    scatter_of,
    segments,
    span,
    straight_line,
)
from firstfit.demos.sliders import Range, slider
from firstfit.figures import Frame, Live, live, style
from helpers import descend, fit_line, fit_logistic, log_loss_from_scores, sigmoid
from helpers.inputs import Indices, Vector

__all__ = ["line_or_sigmoid", "point_losses", "two_points"]

_CURVE: style.Look = {"color": style.INK, "linewidth": 2}
_LARGE: dict[str, Any] = {"markersize": 7, "zorder": 3}
_WRONG = RING | {"markersize": 12, "mec": style.RED, "markeredgewidth": 1.3}
_MOST_BARS = 60


def _labelled(x: ArrayLike, y: ArrayLike, overrides: dict[str, Any]) -> Scatter:
    """One feature against a class, as 0 or 1."""
    names, places = classes_of(y, most=2)
    axes = {"xlabel": label_of(x, "x"), "ylabel": f"y  (1 is {names[1]})", "ylim": (-0.1, 1.1)}
    return scatter_of(x, places, axes | {"yticks": [0, 0.5, 1]} | overrides)


def _plot(ax: Axes, data: Scatter, drawn: Indices) -> None:
    ax.set(**data.axes)
    ax.axhline(0.5, **RULE)
    plot_groups(ax, np.column_stack([data.x, data.y])[drawn], data.y[drawn].astype(int), **_LARGE)
    say_sample(ax, len(drawn), len(data.x))


def _best_sigmoid(x: Vector, y: Vector) -> tuple[float, float]:
    """The penalty is too slight to see where classes overlap, and keeps w finite where not."""
    model = fit_logistic(x, y, lam=1e-4 * x.var())
    return model.w[0], model.b


def line_or_sigmoid(x: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """Add easy cases far out on their own side, and see which model's boundary moves."""
    data = _labelled(x, y, {"ylim": (-0.3, 1.3)} | axes)
    x, y, drawn = data.x, data.y, drawn_by_class(data.y.astype(int))
    added = max(1, len(x) // 5)
    far_class = int(x[y == 1].mean() > x[y == 0].mean())
    reach = x.max(), x.max() + 2.5 * np.ptp(x)
    limits = axes.get("xlim", span([x.min(), reach[1]], 0.04))
    grid = np.linspace(limits[0], limits[1], 300)

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        for ax in (left, right):
            _plot(ax, data, drawn)
            ax.set_xlim(limits)

        def frame(place: float) -> None:
            all_x, all_y = np.append(x, [place] * added), np.append(y, [far_class] * added)
            slope, bias = fit_line(all_x, all_y)
            w, b = _best_sigmoid(all_x, all_y)
            straight_line(left, slope, bias, **_CURVE)
            right.plot(grid, sigmoid(w * grid + b), **_CURVE)
            for ax, name, rate, offset in (
                (left, "Line", slope, bias - 0.5),
                (right, "S-curve", w, b),
            ):
                wrong = (rate * x + offset >= 0) != y
                ringed = drawn[wrong[drawn]]
                ax.plot(x[ringed], y[ringed], **_WRONG)
                ax.plot(place, far_class, **style.group(far_class) | {"markersize": 13})
                ax.text(place, far_class - 0.16, f"×{added:,}", ha="right", size=10)
                cut = -offset / rate if rate else limits[1]
                ax.plot([cut, cut], ax.get_ylim(), **style.GUIDE)
                ax.set_title(f"{name}: cut at {number(cut)}, {wrong.sum():,} wrong")

        return frame

    return live(
        draw,
        alt="Two classes at heights 0 and 1, fitted by a straight line and by an S-curve. As extra "
        "cases move far to the right, the line's crossing of one half follows them.",
        place=slider(f"{added:,} more cases at", reach, reach[0], stops=25),
    )


def point_losses(
    x: ArrayLike,
    y: ArrayLike,
    *,
    slopes: Range | None = None,
    biases: Range | None = None,
    **axes: Any,
) -> Live:
    """A sigmoid to set by hand, with each point's cross-entropy as a bar."""
    data = _labelled(x, y, axes)
    x, y, drawn = data.x, data.y, drawn_by_class(data.y.astype(int), _MOST_BARS)
    best_w, best_b = _best_sigmoid(x, y)
    least = log_loss_from_scores(best_w * x + best_b, y)
    w_unit = max(abs(best_w), 1 / x.std()) * (np.sign(best_w) or 1)
    b_unit = max(5, 4 * abs(w_unit * x.mean()))
    slopes = slopes or (min(-0.5 * w_unit, 4 * w_unit), max(-0.5 * w_unit, 4 * w_unit))
    biases = biases or (best_b - b_unit, best_b + b_unit)
    grid, top = np.linspace(data.axes["xlim"][0], data.axes["xlim"][1], 200), 7

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        _plot(left, data, drawn)
        right.set(xlim=left.get_xlim(), xlabel=left.get_xlabel())
        right.set(ylim=(-0.2, top), ylabel="loss of each point")
        right.axhline(np.log(2), **style.GUIDE)
        key(right, {"a coin toss, ln 2": style.GUIDE}, loc="upper right")

        def frame(w: float, b: float) -> None:
            z = w * x + b
            segments(left, x[drawn], y[drawn], x[drawn], sigmoid(z[drawn]), **style.ERROR)
            left.plot(grid, sigmoid(w * grid + b), **_CURVE)
            left.set_title(f"f(x) = sigmoid({affine(w, b)})")
            losses = np.array([log_loss_from_scores(z[row], y[row]) for row in drawn])
            heights = np.minimum(losses, 2 * top)
            segments(right, x[drawn], 0, x[drawn], heights, **bar(style.RED, 3))
            plot_groups(right, np.column_stack([x[drawn], heights]), y[drawn].astype(int), **_LARGE)
            right.set_title(f"L = {log_loss_from_scores(z, y):.3f}   (the best is {least:.3f})")

        return frame

    return live(
        draw,
        alt="An S-curve through two classes at heights 0 and 1, and a bar for each point's loss.",
        w=slider("weight w", slopes, 0.25 * w_unit, stops=40),
        b=slider("bias b", biases, best_b, stops=40),
    )


def two_points() -> Live:
    """Descent on the points (1, 0) and (2, 1), which never ends."""
    data = _labelled([1, 2], [0, 1], {"xlim": (-0.5, 3.5), "ylabel": "f(x)"})
    steps = np.unique(np.append([0, 23, 91], np.geomspace(1, 3000, 45).round())).astype(int)
    path = descend(data.x, data.y, loss="cross_entropy", max_steps=int(steps[-1])).path
    f = sigmoid(path[:, :1] * data.x + path[:, 1:])
    grid = np.linspace(-0.5, 3.5, 120)

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        _plot(left, data, data.drawn)
        right.set_xscale("symlog", linthresh=1, linscale=0.4)
        right.axhline(0.5, **RULE)
        right.plot(steps, f[steps, 1], **style.HELD_OUT_CURVE, label="f(2), should be 1")
        right.plot(steps, f[steps, 0], **style.TRAINING_CURVE, label="f(1), should be 0")
        right.set(xlim=(-0.2, 4000), ylim=(-0.1, 1.1), yticks=[0, 0.5, 1], xlabel="step")
        right.xaxis.set_major_formatter("{x:,.0f}")
        right.legend(loc="upper left")

        def frame(step: int) -> None:
            w, b = path[step]
            left.plot(grid, sigmoid(w * grid + b), **_CURVE)
            left.set_title(f"w = {number(w)},  b = {number(b)}")
            plot_groups(right, np.column_stack([[step, step], f[step]]), np.arange(2), markersize=9)
            right.set_title(f"f(1) = {f[step, 0]:.3f},  f(2) = {f[step, 1]:.3f}")

        return frame

    return live(
        draw,
        alt="An S-curve that steepens between two points as descent goes on, and its value at each "
        "point by step. Both values rise at first, and then they part towards 0 and 1.",
        step=SelectionSlider(options=steps.tolist(), value=1, description="step"),
    )
