"""Pictures of the results on a learner's own table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.panels import as_text, drawn_rows, key, label_of, number, segments, span
from firstfit.figures import Still, still, style
from helpers.inputs import Matrix, as_matrix, as_vector, check_lengths

__all__ = ["compare_scores", "largest_weights", "predicted_and_true"]

_MOST_WEIGHTS = 12


def compare_scores(scores: Mapping[str, ArrayLike], measure: str) -> Still:
    """Each model's score on each fold, and its mean. `scores` has an entry for each model."""
    folds = {as_text(name): as_vector(values, "scores") for name, values in scores.items()}
    fold: style.Look = style.DATA | {"markersize": 6}
    mean: style.Look = style.NOW | {"marker": "D", "markersize": 8}

    def draw(fig: Figure) -> None:
        fig.set_size_inches(8.4, 1.2 + 0.29 * len(folds))
        ax = fig.subplots()
        for place, values in enumerate(folds.values()):
            ax.plot(values, np.full(len(values), place), **fold)
            ax.plot(values.mean(), place, **mean)
        _name_rows(ax, list(folds))
        means = [number(values.mean()) for values in folds.values()]
        side = ax.secondary_yaxis("right")
        side.set_yticks(range(len(folds)), means)
        side.tick_params(length=0)
        side.spines[:].set_visible(False)
        ax.set_xlabel(as_text(measure))
        entries = {"one fold": fold, "mean, also on the right": mean}
        key(ax, entries, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)

    return still(draw, alt=f"The {measure} of each model on each fold, with its mean.")


def largest_weights(w: ArrayLike, features: Any, outcomes: Any) -> Still:
    """The largest weights. w has a row for each of `outcomes`, or is flat if there is one."""
    weights = as_matrix(np.atleast_2d(w), "w").T
    check_lengths(w=weights, features=np.asarray(features))
    rows = np.argsort(-np.abs(weights).max(axis=1), kind="stable")[:_MOST_WEIGHTS]
    names = [as_text(name) for name in outcomes]

    def draw(fig: Figure) -> None:
        fig.set_size_inches(8.4, 1.2 + 0.27 * len(rows) + 1.2 * (len(names) > 4))
        ax = fig.subplots()
        if len(names) == 1:
            _draw_bars(ax, weights[rows, 0])
            ax.set_xlabel(f"weight for {names[0]}, per standard deviation")
        else:
            _draw_grid(ax, weights[rows], names)
            ax.set_xlabel("weight for each class against the rest, per standard deviation")
        _name_rows(ax, [as_text(features[row]) for row in rows])
        if len(rows) < len(weights):
            ax.set_title(f"The largest {len(rows)} of {len(weights):,} features")

    return still(draw, alt="The weights of the standardised features, the largest at the top.")


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)


def _draw_bars(ax: Axes, weights: Matrix) -> None:
    colours = [style.BLUE if weight > 0 else style.RED for weight in weights]
    bars = ax.barh(range(len(weights)), weights, color=colours, height=0.65)
    ax.bar_label(bars, [number(weight, 2) for weight in weights], padding=3, size=10)
    ax.axvline(0, color=style.INK, linewidth=1)
    ax.set_xlim(span([0, *weights], 0.18))


def _draw_grid(ax: Axes, weights: Matrix, classes: list[str]) -> None:
    reach = 1.8 * np.abs(weights).max()  # Pale enough for dark digits to be read.
    ax.imshow(weights, cmap="RdBu", vmin=-reach, vmax=reach)
    slanted: Any = {"rotation": 35, "ha": "right"} if sum(map(len, classes)) > 40 else {}
    ax.set_xticks(range(len(classes)), classes, **slanted)
    size = 10 if len(classes) <= 10 else 7
    for (row, column), weight in np.ndenumerate(weights):
        ax.text(column, row, number(round(float(weight), 1)), ha="center", va="center", size=size)


def predicted_and_true(y: ArrayLike, y_predicted: ArrayLike) -> Still:
    """True values against predictions. A perfect model would put every point on the diagonal."""
    name, y, predicted = label_of(y, "y"), as_vector(y), as_vector(y_predicted, "y_predicted")
    check_lengths(y=y, y_predicted=predicted)
    drawn = drawn_rows(len(y))
    ends = span([y[drawn], predicted[drawn]])

    def draw(fig: Figure) -> None:
        fig.set_size_inches(6.4, 3.4)
        ax = fig.subplots()
        segments(ax, ends[0], ends[0], ends[1], ends[1], **style.GUIDE)
        ax.plot(predicted[drawn], y[drawn], **style.HELD_OUT)
        ax.set(xlim=ends, ylim=ends, xlabel=f"predicted {name}", ylabel="true value")
        key(ax, {"test row": style.HELD_OUT, "perfect": style.GUIDE}, loc="upper left")
        if len(drawn) < len(y):
            ax.set_title(f"{len(drawn):,} of {len(y):,} test rows drawn; all are scored")

    return still(draw, alt="The test rows' true values against their predictions.")
