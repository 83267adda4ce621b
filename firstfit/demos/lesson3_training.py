"""Demos for training logistic regression on two features, standardised and drawn in their units."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import FloatSlider, Play
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.boundaries import SLIGHT, shade_sides
from firstfit.demos.classes import SMALL, plane_of, plot_groups
from firstfit.demos.error_curves import ERRORS_KEY, draw_errors, mark_errors
from firstfit.demos.learner import adopt
from firstfit.demos.log_axes import setting_axis
from firstfit.demos.panels import drawn_rows, key, number, say_sample, span
from firstfit.demos.sliders import PENALTY, RATE, log_slider, powers
from firstfit.figures import Frame, Live, live, style
from firstfit.problem import Problem
from helpers import (
    fit_logistic,
    log_loss_from_scores,
    logistic_descent,
    predict,
    z_scores,
)
from helpers.inputs import Matrix, Vector

__all__ = ["logistic_training", "penalty_and_overlap"]

_TRAINING: dict[str, Any] = {"markersize": 7, "alpha": 1, "markeredgewidth": 0.8, "mec": style.INK}


def _loss_axis(ax: Axes) -> None:
    """Even up to 1, where the good fits are, and squeezed above, so that a bad one still shows."""
    ax.set_yscale("symlog", linthresh=1, linscale=1.6)
    ax.set(ylim=(-0.04, 12), ylabel="cross-entropy L")
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1, 3, 10], ["0", "0.25", "0.5", "0.75", "1", "3", "10"])


def logistic_training(
    X: ArrayLike, y: ArrayLike, *, train: Callable[..., Any] = logistic_descent, **axes: Any
) -> Live:
    """Descent on the cross-entropy. `train(X, y, learning_rate, steps, lam)` gives w, b, losses."""
    data = plane_of(X, y, axes, most=2).sampled()
    (Z, grid, Z_grid), labels, train = data.standardised(), data.places.astype(float), adopt(train)
    best = fit_logistic(Z, labels, lam=SLIGHT)
    least, last = log_loss_from_scores(predict(Z, best.w, best.b), labels), 40

    @cache
    def curve(learning_rate: float) -> Vector:
        return np.asarray(train(Z, labels, learning_rate, last, 0.0)[2])

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 4))
        data.plot(left, **SMALL)
        key(left, data.looks, loc="best")
        right.axhline(least, **style.GUIDE)
        right.set(xlim=(-1, last + 1), xlabel="step")
        _loss_axis(right)
        key(right, {f"the least, {least:.3f}": style.GUIDE}, loc="upper right")

        def frame(learning_rate: float, step: int) -> None:
            w, b, _ = train(Z, labels, learning_rate, step, 0.0)
            w, losses = np.asarray(w), curve(learning_rate)
            shade_sides(left, grid, predict(Z_grid, w, b))
            correct = np.mean((predict(Z, w, b) > 0) == labels)
            left.set_title(f"{correct:.1%} right,  ‖w‖ = {number(float(np.linalg.norm(w)))}")
            right.plot(losses, color=style.FAINT, linewidth=2)
            right.plot(losses[: step + 1], **style.TRAINING_CURVE)
            right.plot(step, losses[step], **style.NOW)
            right.set_title(f"L = {losses[step]:.3f}")

        return frame

    return live(
        draw,
        alt="Two classes with a straight boundary and bands of probability, beside the learning "
        "curve of the descent that is moving them.",
        learning_rate=log_slider(RATE, powers(-2, 2, 10), 1),
        step=Play(5, min=0, max=last, interval=150, description="step"),
    )


def penalty_and_overlap(X: ArrayLike, y: ArrayLike, *, each: int = 8, **axes: Any) -> Live:
    """Train on `each` points of a class, and hold out the rest. A slider moves the classes."""
    data = plane_of(X, y, axes, most=2).sampled()
    labels, members = data.places, [np.flatnonzero(data.places == place) for place in (0, 1)]
    if min(map(len, members)) < 2:
        raise Problem("Each class needs two rows or more: one to train on, and one to hold out.")
    rows = np.concatenate([of[drawn_rows(len(of), min(each, len(of) // 2))] for of in members])
    held = np.delete(np.arange(len(labels)), rows)
    faint = held[drawn_rows(len(held), 200)]
    shift = np.outer(labels - 0.5, data.X[members[1]].mean(0) - data.X[members[0]].mean(0))

    def moved(gap: float) -> Matrix:
        return data.X + (gap - 1) * shift

    reach = np.vstack([moved(gap)[np.append(rows, faint)] for gap in (0.25, 2)])
    limits = {"xlim": span(reach[:, 0], 0.04), "ylim": span(reach[:, 1], 0.04)}
    data = replace(data, axes=data.axes | limits | axes)
    _, grid, Z_grid = data.standardised()
    lams = powers(-4, 3, 2)

    @cache
    def fit(gap: float, lam: float) -> tuple[Vector, list[float]]:
        """The scores on the grid; then ‖w‖, the training loss and the held-out loss."""
        Z = z_scores(moved(gap), data.X)
        model = fit_logistic(Z[rows], labels[rows], lam=lam)
        z = predict(Z, model.w, model.b)
        losses = [log_loss_from_scores(z[part], labels[part] * 1.0) for part in (rows, held)]
        return predict(Z_grid, model.w, model.b), [float(np.linalg.norm(model.w)), *losses]

    def draw(fig: Figure) -> Frame:
        left, middle, right = fig.subplots(1, 3, width_ratios=(5, 3.6, 4.4))
        left.set(**data.axes)
        if len(labels) < data.rows_given:
            say_sample(left, len(rows) + len(faint), data.rows_given, len(labels))
        top = max(fit(gap, lams[0])[1][0] for gap in np.arange(0.25, 2.1, 0.25))
        middle.set(ylim=(-0.03 * top, 1.05 * top), ylabel="‖w‖")
        _loss_axis(right)
        for ax in (middle, right):
            setting_axis(ax, PENALTY, lams)
        key(right, ERRORS_KEY, loc="upper right")

        def frame(lam: float, gap: float) -> None:
            scores, (norm, training, held_out) = fit(gap, lam)
            norms, *losses = np.transpose([fit(gap, other)[1] for other in lams])
            shade_sides(left, grid, scores)
            plot_groups(left, moved(gap)[faint], labels[faint], markersize=3.2, alpha=0.55)
            plot_groups(left, moved(gap)[rows], labels[rows], **_TRAINING)
            left.set_title(f"{len(rows)} training points (large)")
            middle.plot(lams, norms, color=style.INK, linewidth=2)
            middle.plot(lam, norm, **style.NOW | {"color": style.INK})
            middle.set_title(f"‖w‖ = {number(norm)}")
            draw_errors(right, lams, losses)
            mark_errors(right, lam, (training, held_out))
            right.set_title(f"L = {training:.2f}, held out {held_out:.2f}")

        return frame

    return live(
        draw,
        alt="A boundary with bands of probability between a few training points, the length of w "
        "against λ, and the training and held-out losses against λ.",
        lam=log_slider(PENALTY, powers(-4, 3), 1e-4),
        gap=FloatSlider(1, min=0.25, max=2, step=0.25, description="gap between classes ×"),
    )
