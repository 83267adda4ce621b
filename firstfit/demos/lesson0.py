"""Demos for the parts of a learning problem."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import helpers
from firstfit.demos.bowl import line_ranges
from firstfit.demos.classes import plane_of
from firstfit.demos.learner import adopt
from firstfit.demos.panels import (
    affine,
    bar,
    key,
    labels_of,
    number,
    scatter_of,
    segments,
    straight_line,
)
from firstfit.demos.sliders import Range, slider
from firstfit.figures import Frame, Live, Still, live, still, style
from helpers.inputs import Vector, as_data

__all__ = ["be_the_optimiser", "memorise", "three_tasks"]

_MISSES = style.ERROR | {"linewidth": 0.7, "alpha": 0.5}
_SETS = (style.BLUE, style.ORANGE)


def _gauge(ax: Axes, names: list[str], top: float) -> None:
    ax.set(xlim=(-0.6, len(names) - 0.4), ylim=(0, top), ylabel="mean squared error")
    ax.set_xticks(range(len(names)), names)
    ax.yaxis.set_major_formatter(lambda value, _: number(value))


def _bar(ax: Axes, place: int, loss: float, colour: str) -> None:
    height = min(loss, 0.92 * ax.get_ylim()[1])
    segments(ax, [place], 0, place, height, **bar(colour, 44))
    ax.annotate(number(loss), (place, height), (0, 3), textcoords="offset points", ha="center")


def be_the_optimiser(
    x: ArrayLike,
    y: ArrayLike,
    *,
    predict: Callable[..., Any] = helpers.predict,
    loss: Callable[..., Any] = helpers.mse,
    slopes: Range | None = None,
    biases: Range | None = None,
    **axes: Any,
) -> Live:
    """Set a line by hand, and try to match the least loss there is."""
    data = scatter_of(x, y, axes, margin=0.12)
    x, y, drawn = data.x, data.y, data.drawn
    predict, loss = adopt(predict), adopt(loss)
    best_w, best_b = helpers.fit_line(x, y)
    own_slopes, own_biases = line_ranges(data)

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 2))
        data.plot(left, zorder=3)
        key(left, {"your line": style.FIT, "its misses": style.ERROR}, loc="upper left")
        _gauge(right, ["yours", "the least"], 3 * y.var())
        _bar(right, 1, helpers.mse(y, best_w * x + best_b), style.FAINT)
        ends = np.array(left.get_xlim())

        def frame(w: float, b: float) -> None:
            predicted, line = (predict(at[:, None], np.array([w]), b) for at in (x, ends))
            segments(left, x[drawn], y[drawn], x[drawn], np.asarray(predicted)[drawn], **_MISSES)
            left.plot(ends, line, **style.FIT, zorder=4)
            low, high = left.get_ylim()
            away = "above" if min(line) > high else "below" if max(line) < low else ""
            left.set_title(f"ŷ = {affine(w, b)}" + (away and f", {away} the picture"))
            _bar(right, 0, float(loss(y, predicted)), style.RED)

        return frame

    return live(
        draw,
        alt="Points, a line set by two sliders, and a bar for its loss beside the least possible.",
        w=slider("slope w", slopes or own_slopes, 0),
        b=slider("bias b", biases or own_biases, y.mean() - y.std()),
    )


def memorise(
    x: ArrayLike, y: ArrayLike, x_held_out: ArrayLike, y_held_out: ArrayLike, **axes: Any
) -> Live:
    """Bend a line until it joins the training points, and score it on others."""
    training, held_out = scatter_of(x, y, axes), scatter_of(x_held_out, y_held_out, axes, 0.1)
    w, b = helpers.fit_line(training.x, training.y)
    knots, place = np.unique(training.x, return_inverse=True)
    misses = np.bincount(place, training.y - (w * training.x + b)) / np.bincount(place)
    grid = np.hstack([held_out.axes["xlim"][0], knots, held_out.axes["xlim"][1]])

    def model(x: Vector, memory: float) -> Vector:
        return w * x + b + memory * np.interp(x, knots, misses)

    def losses(memory: float) -> list[float]:
        return [helpers.mse(data.y, model(data.x, memory)) for data in (training, held_out)]

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 2))
        faint = style.HELD_OUT | {"alpha": 0.45, "markersize": 4.5}
        bold = style.DATA | {"color": style.INK, "alpha": 1, "markersize": 6, "zorder": 3}
        held_out.plot(left, **faint)
        left.plot(training.x[training.drawn], training.y[training.drawn], **bold)
        key(left, {"training": bold, "held out": faint, "model": style.FIT}, loc="upper left")
        _gauge(right, ["training", "held out"], 1.15 * max(losses(0) + losses(1)))

        def frame(memory: float) -> None:
            left.plot(grid, model(grid, memory), **style.FIT)
            for place, loss in enumerate(losses(memory)):
                exact = loss < 1e-12 * training.y.var()  # What rounding leaves of zero.
                _bar(right, place, 0 if exact else loss, _SETS[place])

        return frame

    return live(
        draw,
        alt="A model that bends from a straight line to one that joins the training points, with "
        "bars for its loss on those and on held-out points.",
        memory=FloatSlider(0, min=0, max=1, step=0.025, readout_format=".0%", description="memory"),
    )


def three_tasks(X: ArrayLike, y: ArrayLike, labels: ArrayLike) -> Still:
    """Regression of y on X's first column, then X's two columns with their labels and without."""
    (first, second), target = labels_of(X, 2), labels_of(y, 1)[0]
    (points, y), classes = as_data(X, y), plane_of(X, labels, {}, margin=0.05)

    def draw(fig: Figure) -> None:
        fig.set_figheight(3.4)
        regression, classification, clustering = fig.subplots(1, 3)
        regression.plot(points[:, 0], y, **style.DATA)
        straight_line(regression, *helpers.fit_line(points[:, 0], y), **style.FIT, scalex=False)
        regression.set(title="Regression: how heavy?", xlabel=first, ylabel=target)
        classes.plot(classification)
        tight = {"handlelength": 1, "labelspacing": 0.2, "borderpad": 0.2}
        key(classification, classes.looks, loc="lower right", **tight)
        classification.set_title("Classification: which kind?")
        clustering.plot(*points.T, **style.DATA)
        clustering.set(title="Clustering: any groups?", xlabel=first, ylabel=second)

    return still(
        draw,
        alt="Three scatter plots: a line through points, points marked by their class, and the "
        "same points with no labels.",
    )
