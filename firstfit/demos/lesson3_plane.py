"""Demos for logistic regression on two features. The later class in sorted order is the positive.

Each fits standardised features, and draws in the table's own units.
"""

from typing import Any

import numpy as np
from ipywidgets import FloatSlider, IntSlider, ToggleButtons
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.boundaries import BOUNDARY, SLIGHT, draw_boundary, shade_sides
from firstfit.demos.classes import SMALL, plane_of, plot_groups
from firstfit.demos.panels import key
from firstfit.figures import Frame, Live, Still, live, still, style
from helpers import (
    classify,
    confusion_counts,
    fit_logistic,
    precision_and_recall,
    predict,
    sigmoid,
)
from helpers.inputs import Matrix

__all__ = ["class_scatter", "curved_boundary", "noisy_labels", "threshold_trade"]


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


def threshold_trade(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """One model, and the trade between misses and false alarms that its threshold makes."""
    data = plane_of(X, y, axes, most=2)
    (Z, grid, Z_grid), labels = data.standardised(), data.places
    model = fit_logistic(Z, labels, lam=SLIGHT)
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
        data.plot(left, **SMALL)
        key(left, data.looks, loc="best")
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
    data = plane_of(X, y, axes, most=2).sampled()
    Z, grid, Z_grid = data.standardised(50)
    choices = [("x₁, x₂", 2), ("+ x₁x₂", 3), ("+ x₁², x₂²", 5)]

    def features(Z: Matrix, count: int) -> Matrix:
        return np.column_stack([Z, Z[:, 0] * Z[:, 1], Z**2])[:, :count]

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(7.6, 3.9)
        ax = fig.subplots()
        data.plot(ax)
        key(ax, data.looks, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(count: int) -> None:
            model = fit_logistic(features(Z, count), data.places, lam=SLIGHT)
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
    data = plane_of(X, y, axes, most=2).sampled()
    (Z, grid, Z_grid), drawn = data.standardised(), data.drawn
    clean = fit_logistic(Z, data.places, lam=SLIGHT)
    turn = 100 * (np.random.default_rng(1).permutation(len(Z)) + 0.5) / len(Z)

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(7.6, 3.9)
        ax = fig.subplots()
        data.frame_axes(ax)
        draw_boundary(ax, grid, predict(Z_grid, clean.w, clean.b), style.GUIDE)
        lines = {"fit": BOUNDARY, "clean fit": style.GUIDE}
        key(ax, data.looks | lines, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(percent: int) -> None:
            labels = data.places ^ (turn < percent)
            plot_groups(ax, data.X[drawn], labels[drawn], **SMALL)
            if labels.min() == labels.max():
                ax.set_title("Only one class is left")
                return
            model = fit_logistic(Z, labels, lam=SLIGHT)
            shade_sides(ax, grid, predict(Z_grid, model.w, model.b))
            norm, correct = np.linalg.norm(model.w), np.mean(model.predict(Z) == data.places)
            ax.set_title(f"‖w‖ = {norm:.2f},  {correct:.0%} right on the true labels")

        return frame

    return live(
        draw,
        alt="Two classes with some labels flipped, and the fitted boundary beside the clean one.",
        percent=IntSlider(0, min=0, max=50, step=2, description="labels flipped (%)"),
    )
