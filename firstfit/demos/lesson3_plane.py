"""Demos for logistic regression on two features. The later class in sorted order is the positive.

Each fits standardised features, and draws in the table's own units.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import FloatLogSlider, FloatSlider, IntSlider, Play, ToggleButtons
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.boundaries import BOUNDARY, draw_boundary, shade_sides
from firstfit.demos.classes import Plane, drawn_by_class, plane_of, plot_groups
from firstfit.demos.learner import adopt
from firstfit.demos.panels import drawn_rows, key, number, span
from firstfit.figures import Frame, Live, Still, live, still, style
from firstfit.problem import Problem
from helpers import (
    classify,
    confusion_counts,
    fit_logistic,
    log_loss_from_scores,
    logistic_descent,
    precision_and_recall,
    predict,
    sigmoid,
    z_scores,
)
from helpers.inputs import Matrix, Vector

__all__ = [
    "class_scatter",
    "curved_boundary",
    "logistic_training",
    "noisy_labels",
    "penalty_and_overlap",
    "threshold_trade",
]

_SLIGHT = 1e-3  # A λ too small to see where classes overlap, which keeps w finite where they don't.
_MOST_REFITTED = 2000
_SMALL: dict[str, Any] = {"markersize": 3.8}
_TRAINING: dict[str, Any] = {"markersize": 7, "alpha": 1, "markeredgewidth": 0.8, "mec": style.INK}


def _sampled(data: Plane) -> tuple[Plane, str]:
    """Few enough rows to fit anew in each frame, and words that say so if some were left out."""
    if len(data.X) <= _MOST_REFITTED:
        return data, ""
    rows = drawn_by_class(data.places, _MOST_REFITTED)
    words = f"On a sample of {len(rows):,} of the {len(data.X):,} rows"
    return replace(data, X=data.X[rows], places=data.places[rows]), words


def _say(fig: Figure, words: str) -> None:
    if words:
        fig.suptitle(words, size=10)


def _scaled(data: Plane, size: int = 2) -> tuple[Matrix, Matrix, Matrix]:
    """The standardised points, a grid over the panel, and that grid standardised."""
    grid = data.grid(size)
    return z_scores(data.X, data.X), grid, z_scores(grid, data.X)


def _show(ax: Axes, data: Plane) -> None:
    data.plot(ax, **_SMALL)
    key(ax, data.looks, loc="best")


def _loss_axis(ax: Axes) -> None:
    """Even up to 1, where the good fits are, and squeezed above, so that a bad one still shows."""
    ax.set_yscale("symlog", linthresh=1, linscale=1.6)
    ax.set(ylim=(-0.04, 12), ylabel="cross-entropy L")
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1, 3, 10], ["0", "0.25", "0.5", "0.75", "1", "3", "10"])


def class_scatter(X: ArrayLike, y: ArrayLike, **axes: Any) -> Still:
    """Two features, with each class in its own colour and marker."""
    data = plane_of(X, y, axes)

    def draw(fig: Figure) -> None:
        fig.set_size_inches(6.4, 3.5)
        ax = fig.subplots()
        data.plot(ax)
        key(ax, data.looks, loc="upper left", bbox_to_anchor=(1, 1))

    return still(
        draw,
        alt=f"A scatter plot of {data.axes['ylabel']} against {data.axes['xlabel']}, marked by "
        f"class: {', '.join(data.names)}.",
    )


def logistic_training(
    X: ArrayLike, y: ArrayLike, *, train: Callable[..., Any] = logistic_descent, **axes: Any
) -> Live:
    """Descent on the cross-entropy. `train(X, y, learning_rate, steps, lam)` gives w, b, losses."""
    data, sample = _sampled(plane_of(X, y, axes, most=2))
    (Z, grid, Z_grid), labels, train = _scaled(data), data.places.astype(float), adopt(train)
    best = fit_logistic(Z, labels, lam=_SLIGHT)
    least, last = log_loss_from_scores(predict(Z, best.w, best.b), labels), 40

    @cache
    def curve(learning_rate: float) -> Vector:
        return np.asarray(train(Z, labels, learning_rate, last, 0.0)[2])

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 4))
        _say(fig, sample)
        _show(left, data)
        right.axhline(least, **style.GUIDE)
        right.set(xlim=(-1, last + 1), xlabel="step")
        _loss_axis(right)
        key(right, {f"the least, {least:.3f}": style.GUIDE}, loc="upper right")

        def frame(learning_rate: float, step: int) -> None:
            w, b, _ = train(Z, labels, learning_rate, step, 0.0)
            w, losses = np.asarray(w), curve(learning_rate)
            shade_sides(left, grid, predict(Z_grid, w, b))
            correct = np.mean((predict(Z, w, b) >= 0) == labels)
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
        learning_rate=FloatLogSlider(1, min=-2, max=2, step=0.1, description="learning rate η"),
        step=Play(5, min=0, max=last, interval=150, description="step"),
    )


def penalty_and_overlap(X: ArrayLike, y: ArrayLike, *, each: int = 8, **axes: Any) -> Live:
    """Train on `each` points of a class, and hold out the rest. A slider moves the classes."""
    data, sample = _sampled(plane_of(X, y, axes, most=2))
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
    _, grid, Z_grid = _scaled(data)
    lams = np.logspace(-4, 3, 15)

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
        _say(fig, sample)
        left.set(**data.axes)
        top = max(fit(gap, lams[0])[1][0] for gap in np.arange(0.25, 2.1, 0.25))
        middle.set(ylim=(-0.03 * top, 1.05 * top), ylabel="‖w‖")
        _loss_axis(right)
        for ax in (middle, right):
            ax.set(xscale="log", xlim=(5e-5, 2e3), xlabel="λ")
            ax.set_xticks([1e-4, 1e-2, 1, 100], ["0.0001", "0.01", "1", "100"])
            ax.minorticks_off()
        curves = {"training": style.TRAINING_CURVE, "held out": style.HELD_OUT_CURVE}
        key(right, curves, loc="upper right")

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
            for loss, now, look in zip(losses, (training, held_out), curves.values(), strict=True):
                right.plot(lams, loss, **look)
                right.plot(lam, now, **style.NOW | {"color": look["color"]})
            right.set_title(f"L = {training:.2f}, held out {held_out:.2f}")

        return frame

    return live(
        draw,
        alt="A boundary with bands of probability between a few training points, the length of w "
        "against λ, and the training and held-out losses against λ.",
        lam=FloatLogSlider(1e-4, min=-4, max=3, step=0.25, description="penalty λ"),
        gap=FloatSlider(1, min=0.25, max=2, step=0.25, description="gap between classes ×"),
    )


def threshold_trade(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """One model, and the trade between misses and false alarms that its threshold makes."""
    data = plane_of(X, y, axes, most=2)
    (Z, grid, Z_grid), labels = _scaled(data), data.places
    model = fit_logistic(Z, labels, lam=_SLIGHT)
    p, z_grid = sigmoid(predict(Z, model.w, model.b)), predict(Z_grid, model.w, model.b)
    thresholds = np.arange(1, 100) / 100
    curves = np.transpose([precision_and_recall(labels, classify(p, t)) for t in thresholds])
    looks = {
        "precision": {"color": style.GREEN, "linewidth": 2},
        "recall": {"color": style.WINE, "linewidth": 2, "linestyle": "--"},
    }
    cells = ((0, 1, "hits"), (0, 0, "false alarms"), (1, 1, "misses"), (1, 0, "all clear"))

    def draw(fig: Figure) -> Frame:
        left, middle, right = fig.subplots(1, 3, width_ratios=(4.6, 3.8, 4.4))
        _show(left, data)
        middle.imshow([[1, 0], [0, 1]], cmap="Reds", vmin=-0.15, vmax=5, interpolation="none")
        middle.set(ylim=(-0.5, 1.5), xticks=[0, 1], xticklabels=["flagged", "not flagged"])
        middle.set_yticks([0, 1], data.short_names, rotation=90, va="center")
        middle.tick_params(length=0)
        middle.spines[:].set_visible(False)
        for column, row, name in cells:
            middle.text(column, row - 0.22, name, ha="center", va="center", size=10)
        for curve, look in zip(curves, looks.values(), strict=True):
            right.plot(thresholds, curve, **look)
        right.set(xlim=(0, 1), ylim=(0, 1.04), xlabel="threshold t")
        key(right, looks, loc="lower center")

        def frame(threshold: float) -> None:
            flagged = classify(p, threshold)
            scores = z_grid - np.log(threshold / (1 - threshold))
            draw_boundary(left, grid, scores)
            left.set_title(f"flag if f(x) ≥ {threshold:.2f}")
            for (column, row, _), count in zip(
                cells, confusion_counts(labels, flagged), strict=True
            ):
                middle.text(column, row + 0.08, f"{count:,}", ha="center", va="center", size=18)
            middle.set_title(f"accuracy {np.mean(flagged == labels):.0%}")
            precision, recall = precision_and_recall(labels, flagged)
            for value, look in zip((precision, recall), looks.values(), strict=True):
                right.plot(threshold, value, **style.NOW | {"color": look["color"]})
            right.set_title(f"precision {precision:.0%}, recall {recall:.0%}")

        return frame

    return live(
        draw,
        alt="A boundary that slides across two classes with the threshold, the confusion matrix, "
        "and curves of precision and recall.",
        threshold=FloatSlider(0.5, min=0.01, max=0.99, step=0.01, description="threshold t"),
    )


def curved_boundary(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """The same linear model, given the features' product and squares as further columns."""
    data, sample = _sampled(plane_of(X, y, axes, most=2))
    Z, grid, Z_grid = _scaled(data, 50)
    choices = [("x₁, x₂", 2), ("+ x₁x₂", 3), ("+ x₁², x₂²", 5)]

    def features(Z: Matrix, count: int) -> Matrix:
        return np.column_stack([Z, Z[:, 0] * Z[:, 1], Z**2])[:, :count]

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(7.6, 3.9)
        ax = fig.subplots()
        _say(fig, sample)
        data.plot(ax)
        key(ax, data.looks, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(count: int) -> None:
            model = fit_logistic(features(Z, count), data.places, lam=_SLIGHT)
            shade_sides(ax, grid, predict(features(Z_grid, count), model.w, model.b))
            flagged = model.predict(features(Z, count))
            accuracy = np.mean(flagged == data.places)
            _, recall = precision_and_recall(data.places, flagged)
            ax.set_title(f"{count} features: accuracy {accuracy:.0%}, recall {recall:.0%}")

        return frame

    return live(
        draw,
        alt="Two classes and a logistic model's boundary, which is straight with the plain "
        "features and curves when their product and squares are added.",
        count=ToggleButtons(options=choices, description="features"),
    )


def noisy_labels(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """Flip a share of the labels at random, and fit again."""
    data, sample = _sampled(plane_of(X, y, axes, most=2))
    (Z, grid, Z_grid), drawn = _scaled(data), data.drawn
    clean = fit_logistic(Z, data.places, lam=_SLIGHT)
    turn = 100 * (np.random.default_rng(1).permutation(len(Z)) + 0.5) / len(Z)

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(7.6, 3.9)
        ax = fig.subplots()
        _say(fig, sample)
        data.frame_axes(ax)
        draw_boundary(ax, grid, predict(Z_grid, clean.w, clean.b), style.GUIDE)
        lines = {"fit": BOUNDARY, "clean fit": style.GUIDE}
        key(ax, data.looks | lines, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(percent: int) -> None:
            labels = data.places ^ (turn < percent)
            plot_groups(ax, data.X[drawn], labels[drawn], **_SMALL)
            if labels.min() == labels.max():
                ax.set_title("Only one class is left")
                return
            model = fit_logistic(Z, labels, lam=_SLIGHT)
            shade_sides(ax, grid, predict(Z_grid, model.w, model.b))
            norm, correct = np.linalg.norm(model.w), np.mean(model.predict(Z) == data.places)
            ax.set_title(f"‖w‖ = {norm:.2f},  {correct:.0%} right on the true labels")

        return frame

    return live(
        draw,
        alt="Two classes with some labels flipped, and the fitted boundary beside the clean one.",
        percent=IntSlider(0, min=0, max=50, step=2, description="labels flipped (%)"),
    )
