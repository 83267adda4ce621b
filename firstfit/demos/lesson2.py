"""Demos for gradient descent."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import Play, SelectionSlider
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.descending import (
    PATH,
    draw_curve,
    draw_path,
    draw_valley,
    largest_rate,
    loss_axes,
    verdict,
)
from firstfit.demos.learner import adopt
from firstfit.demos.log_axes import log_axis
from firstfit.demos.panels import key, number, scatter_of, span, straight_line
from firstfit.demos.sliders import RATE, Range, log_slider, powers, slider
from firstfit.figures import Frame, Live, Points, live, style
from helpers import Run, descend, descent_step, fit_line, gradient_descent, mse, standardize
from helpers.inputs import Matrix, Vector, as_data

__all__ = ["batches", "descent", "learning_curve", "parabola", "scaling", "stopping"]


def _rate_slider(limit: float, rates: Range | None, rate: float | None) -> Any:
    """From far too slow to past the limit of stability."""
    return slider(RATE, rates or (0.02 * limit, 1.12 * limit), rate or 0.1 * limit)


def parabola(x: ArrayLike, y: ArrayLike, *, rates: Range | None = None, **axes: Any) -> Live:
    """Twelve steps on the slope alone, with the line held through the centre of the data."""
    data = scatter_of(x, y, {})
    x, y = data.x - data.x.mean(), data.y - data.y.mean()
    best, curvature, steps = fit_line(x, y)[0], 2 * x.var(), np.arange(13)
    reach = 1.7 * (abs(best) or y.std() / x.std())
    least = mse(y, best * x)

    def loss(w: Vector) -> Vector:
        return least + curvature / 2 * (w - best) ** 2

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        grid = np.linspace(best - reach, best + reach, 100)
        left.plot(grid, loss(grid), color=style.GREY)
        left.plot(best, least, **style.BEST, zorder=3)
        left.set(**{"xlim": span(grid, 0), "xlabel": "slope w", "ylabel": "loss L"} | axes)
        right.axhline(best, **style.GUIDE, label="best slope w*")
        right.set(xlim=(-0.4, 12.4), ylim=span(grid, 0), xlabel="step", ylabel="slope w")
        right.legend(loc="lower left")

        def frame(rate: float) -> None:
            factor = 1 - rate * curvature
            path = best - best * factor**steps  # The lesson derives this from the update.
            left.plot(path, loss(path), **PATH | {"markersize": 5})
            left.set_title(f"curvature c = {number(curvature)}")
            right.plot(steps, path, **PATH | {"markersize": 5})
            fate = "diverges" if factor < -1 else "overshoots" if factor < 0 else "closes in"
            right.set_title(f"gap × {number(round(factor, 2))} at each step: {fate}")

        return frame

    return live(
        draw,
        alt="Steps of gradient descent on a parabola, and the slope after each step.",
        rate=_rate_slider(2 / curvature, rates, 0.1 / curvature),
    )


def descent(
    x: ArrayLike,
    y: ArrayLike,
    *,
    take_step: Callable[..., Any] = descent_step,
    rate: float | None = None,
    rates: Range | None = None,
    steps: int = 40,
    step: int | None = None,
    **axes: Any,
) -> Live:
    """The line, its path and the learning curve. The sliders start at `rate` and `step`."""
    data = scatter_of(x, y, axes)
    X, y, take_step = data.x[:, None], data.y, adopt(take_step)
    data.axes.update({"ylim": span([0, *span(y, 0)], 0.15)} | axes)

    @cache
    def run(rate: float) -> tuple[Matrix, Vector]:
        path = np.zeros((steps + 1, 2))
        with np.errstate(all="ignore"):  # Divergence is a result.
            for index, (w, b) in enumerate(path[:-1]):
                path[index + 1] = np.hstack(take_step(X, y, np.array([w]), b, rate))
            return path, np.array([mse(y, w * data.x + b) for w, b in path])

    def draw(fig: Figure) -> Frame:
        left, middle, right = fig.subplots(1, 3)
        data.plot(left, **({"markersize": 8, "alpha": 1, "zorder": 3} if len(y) < 20 else {}))
        draw_valley(middle, data)
        loss_axes(right, X, y, steps)

        def frame(rate: float, step: int) -> None:
            path, losses = (part[: step + 1] for part in run(rate))
            w, b = path[-1]
            in_sight = losses[-1] < 100 * losses[0]
            if in_sight:
                straight_line(left, w, b, **style.FIT)
            left.set_title(f"after step {step}" if in_sight else "the line has flown off")
            draw_path(middle, path)
            middle.set_title(f"w = {number(w)}, b = {number(b)}" if in_sight else "")
            draw_curve(right, np.arange(step + 1), losses)
            right.plot(step, losses[-1], **style.NOW)
            right.set_title(verdict(losses))

        return frame

    return live(
        draw,
        alt="The line after a number of steps of gradient descent, the path of its slope and bias "
        "over the contours of the loss, and the loss after each step.",
        rate=_rate_slider(largest_rate(X), rates, rate),
        step=Play(steps if step is None else step, max=steps, interval=250, description="step"),
    )


def stopping(x: ArrayLike, y: ArrayLike, *, rate: float | None = None, **axes: Any) -> Live:
    """Drag the start, and choose how small a change in the loss ends the run."""
    data = scatter_of(x, y, {})
    rate, most = rate or largest_rate(data.x) / 3, 400
    scale = math.floor(math.log10(np.mean(data.y**2)))

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        draw_valley(left, data, margin=0.5)
        left.set(**axes)
        log_axis(right, "y", 10.0 ** (scale - 8), 10.0 ** (scale + 1.5))
        log_axis(right, "x", 0.9, 1.1 * most)
        right.set(xlabel="step", ylabel="change in the loss")
        key(right, {"change": style.TRAINING_CURVE, "tolerance": style.GUIDE}, loc="upper right")

        def frame(tol: float, start: Matrix) -> None:
            w, b = start[0]
            run = descend(data.x, data.y, learning_rate=rate, max_steps=most, tol=tol, start=(w, b))
            draw_path(left, run.path)
            left.set_title(f"ends at w = {number(run.w[0])}, b = {number(run.b)}")
            changes = np.abs(np.diff(run.losses))
            draw_curve(right, np.arange(len(changes)) + 1, changes)
            right.plot(len(changes), changes[-1], **style.NOW)
            right.axhline(tol, **style.GUIDE)
            ending = "stops after step" if run.status == "converged" else "still going at step"
            right.set_title(f"{ending} {len(changes)}")

        return frame

    return live(
        draw,
        alt="The path of a descent from a start that can be dragged, and the change in the loss "
        "at each step, falling to the tolerance.",
        tol=log_slider("tolerance", powers(scale - 7, scale - 1), 10.0 ** (scale - 3)),
        start=Points([(0, 0)], add=False, description="start"),
    )


def scaling(x: ArrayLike, y: ArrayLike, *, steps: int = 100, **axes: Any) -> Live:
    """The same descent on x as it came and standardised, each at a share of its own limit."""
    raw = scatter_of(x, y, {})
    versions = {"raw": raw, "standardised": replace(raw, x=standardize(raw.x))}
    limits = [largest_rate(data.x) for data in versions.values()]
    looks = [{"color": style.PURPLE, "linestyle": "-.", "linewidth": 2}, style.TRAINING_CURVE]

    @cache
    def runs(share: float) -> list[Run]:
        pairs = zip(versions.values(), limits, strict=True)
        return [
            descend(data.x, data.y, learning_rate=share * limit, max_steps=steps)
            for data, limit in pairs
        ]

    def draw(fig: Figure) -> Frame:
        fig.set_figheight(3.4)
        *bowls, right = fig.subplots(1, 3, subplot_kw={"box_aspect": 1})
        for ax, data in zip(bowls, versions.values(), strict=True):
            draw_valley(ax, data, to_scale=data is not raw)
        loss_axes(right, raw.x, raw.y, steps)
        right.set(**axes)
        key(right, dict(zip(versions, looks, strict=True)), loc="upper right")

        def frame(share: float, step: int) -> None:
            losses = []
            for index, (name, run) in enumerate(zip(versions, runs(share), strict=True)):
                draw_path(bowls[index], run.path[: step + 1])
                bowls[index].set_title(f"{name}: η = {number(share * limits[index], 2)}")
                curve = run.losses[: step + 1]
                draw_curve(right, np.arange(len(curve)), curve, **looks[index])
                losses.append(number(curve[-1]))
            right.set_title("L = " + " against ".join(losses))

        return frame

    return live(
        draw,
        alt="Descent in the narrow valley of a raw feature and in the round bowl of the same "
        "feature standardised, with both learning curves.",
        share=slider("η, as a share of its limit", (0.02, 0.98), 0.2, stops=45),
        step=Play(steps, max=steps, interval=120, description="step"),
    )


def batches(x: ArrayLike, y: ArrayLike, *, passes: int = 3, **axes: Any) -> Live:
    """The same reading of the data, spent on few careful steps or on many rough ones."""
    data = scatter_of(x, y, {})
    n = len(data.x)
    smallest = math.ceil(n / 400)
    sizes = [smallest * 2**power for power in range(9) if smallest * 2**power < n] + [n]
    # A step on one row is stable only below that row's own limit.
    top = math.floor(10 * math.log10(1 / np.max(data.x**2 + 1))) / 10

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        draw_valley(left, data, margin=0.15)
        left.set(**axes)
        loss_axes(right, data.x, data.y, passes, "passes through the data")
        right.set_ylim(top=1.5 * np.mean(data.y**2))

        def frame(size: int, rate: float) -> None:
            steps = passes * math.ceil(n / size)
            run = descend(data.x, data.y, learning_rate=rate, max_steps=steps, batch_size=size)
            draw_path(left, run.path, **({} if steps < 100 else {"marker": "", "linewidth": 0.8}))
            left.set_title(f"{steps:,} steps")
            places = np.linspace(0, passes, steps + 1)[: len(run.losses)]
            draw_curve(right, places, run.losses, linewidth=1.3)
            right.set_title(f"L = {number(run.losses[-1])}")

        return frame

    return live(
        draw,
        alt="The path of descent with batches of a chosen size, and its loss against the "
        "amount of data read.",
        size=SelectionSlider(options=sizes, value=n, description="batch size"),
        rate=log_slider(RATE, powers(top - 2, top, 10), 10 ** (top - 0.7)),
    )


def learning_curve(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loop: Callable[..., Any] = gradient_descent,
    steps: int = 100,
    rates: Range | None = None,
    **axes: Any,
) -> Live:
    """The losses from `loop(X, y, learning_rate, steps)`, on any number of features."""
    X, y = (part.copy() for part in as_data(X, y))
    loop = adopt(loop)

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(7.2, 3.6)
        ax = fig.subplots()
        loss_axes(ax, X, y, steps)
        ax.set(**axes)
        key(
            ax, {"descent": style.TRAINING_CURVE, "normal equation": style.GUIDE}, loc="upper right"
        )

        def frame(rate: float) -> None:
            with np.errstate(all="ignore"):
                losses = np.asarray(loop(X, y, rate, steps)[2], dtype=float)
            draw_curve(ax, np.arange(len(losses)), losses)
            ax.set_title(verdict(losses))

        return frame

    return live(
        draw,
        alt="The loss after each step of gradient descent, above a line at the least loss.",
        rate=_rate_slider(largest_rate(X), rates, None),
    )
