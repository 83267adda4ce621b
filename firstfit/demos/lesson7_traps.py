"""Demos of the ways in which a cross-validated score misleads. Their data is made up."""

from functools import cache

import numpy as np
from ipywidgets import SelectionSlider, ToggleButtons
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from firstfit.demos.log_axes import log_axis
from firstfit.demos.panels import key
from firstfit.demos.sliders import Range
from firstfit.figures import Frame, Live, Still, live, still, style
from helpers import (
    fit_logistic,
    fold_indices,
    make_folds,
    steepest_columns,
    stratified_folds,
    training_rows,
)
from helpers.inputs import Vector

__all__ = ["best_of_many", "fold_patterns", "pattern_in_noise"]

_FLATTERING = {"color": style.RED, "linewidth": 2, "marker": "s", "markersize": 4}
_HONEST = style.TRAINING_CURVE | {"marker": "o", "markersize": 4}


def _accuracy_axes(ax: Axes, xlabel: str, xlim: Range, ylim: Range) -> None:
    log_axis(ax, "x", *xlim, most=4)
    ax.set(xlabel=xlabel, ylim=ylim, ylabel="accuracy")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def pattern_in_noise(*, seed: int = 0) -> Live:
    """Cross-validation on pure noise, with the columns chosen outside it or inside it."""
    n, kept, counts = 60, 20, [20, 50, 100, 200, 500, 1000, 2000, 5000]
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, counts[-1])), np.arange(n) % 2.0
    folds, jitter = make_folds(y == 1), rng.uniform(-0.25, 0.25, n)

    def held_out_probabilities(d: int, leaks: bool) -> Vector:
        p, from_all = np.zeros(n), steepest_columns(X[:, :d], y, kept)
        for test in folds:
            train = training_rows(n, test)
            columns = from_all if leaks else steepest_columns(X[train, :d], y[train], kept)
            model = fit_logistic(X[:, columns][train], y[train], lam=1)
            p[test] = model.predict_proba(X[:, columns][test])[:, 1]
        return p

    ways = {"on all rows": _FLATTERING, "inside each fold": _HONEST}
    p = {way: [held_out_probabilities(d, way == "on all rows") for d in counts] for way in ways}
    scores = {way: np.mean((np.array(p[way]) >= 0.5) == y, axis=1) for way in ways}

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        left.set(xlim=(-0.03, 1.03), ylim=(-0.5, 1.5), xlabel="held-out probability of heads")
        left.set_yticks([0, 1], ["tails", "heads"])
        left.axvline(0.5, **style.GUIDE)
        _accuracy_axes(right, "columns of noise", (15, 6600), (0.2, 1.02))
        right.set_xticks([20, 100, 1000, 5000])
        right.axhline(0.5, **style.GUIDE)
        for way, look in ways.items():
            right.plot(counts, scores[way], **look, label=f"chosen {way}")
        right.legend(loc="lower right")

        def frame(d: int, way: str) -> None:
            at = counts.index(d)
            for label in (0, 1):
                rows = y == label
                left.plot(
                    p[way][at][rows], label + jitter[rows], **style.group(label) | {"markersize": 7}
                )
            left.set_title(f"{n} rows; the best {kept} of {d:,} columns")
            right.plot(
                d, scores[way][at], **style.NOW | {"color": ways[way]["color"], "markersize": 12}
            )
            right.set_title(f"cross-validated accuracy {scores[way][at]:.0%}")

        return frame

    return live(
        draw,
        alt="Held-out predictions from pure noise. Accuracy climbs with the number "
        "of noise columns when they are chosen on all rows, and stays near a half otherwise.",
        d=SelectionSlider(options=counts, value=counts[0], description="columns"),
        way=ToggleButtons(options=list(ways), description="choose"),
    )


def best_of_many(*, seed: int = 0) -> Live:
    """Simulated models that are all equally good, and the score of the one that looks best."""
    truth, repeats, counts = 0.7, 200, np.array([1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500])

    @cache
    def contests(n: int) -> tuple[Vector, Vector, Vector, Vector]:
        """One contest's two sets of scores, then the winner's two, averaged over many contests."""
        tuning, fresh = np.random.default_rng(seed).binomial(n, truth, (2, repeats, counts[-1])) / n
        winners = np.array([tuning[:, :count].argmax(axis=1) for count in counts])
        each = np.arange(repeats)
        return (
            tuning[0],
            fresh[0],
            tuning[each, winners].mean(axis=1),
            fresh[each, winners].mean(axis=1),
        )

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        left.set(xlim=(0.35, 1.02), xlabel="score used to choose")
        left.set(ylim=(0.35, 1.02), ylabel="score on fresh rows")
        for axis in (left.xaxis, left.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        left.axhline(truth, **style.GUIDE)
        left.axvline(truth, **style.GUIDE)
        key(left, {"a model": style.DATA, "the winner": style.BEST}, loc="upper left", ncols=2)
        _accuracy_axes(right, "models tried", (0.8, 650), (0.6, 1))
        key(
            right,
            {"score used to choose": _FLATTERING, "score on fresh rows": _HONEST},
            loc="upper left",
        )

        def frame(count: int, n: int) -> None:
            tuning, fresh, claimed, real = contests(n)
            best, at = tuning[:count].argmax(), counts.searchsorted(count)
            left.plot(*np.unique([tuning[:count], fresh[:count]], axis=1), **style.DATA)
            left.plot(tuning[best], fresh[best], **style.BEST | {"markersize": 16})
            left.set_title(f"the winner: {tuning[best]:.0%}, then {fresh[best]:.0%}")
            for scores, look in ((claimed, _FLATTERING), (real, _HONEST)):
                right.plot(counts, scores, **look)
                right.plot(
                    count, scores[at], **style.NOW | {"color": look["color"], "markersize": 12}
                )
            right.set_title(f"mean of {repeats} winners: {claimed[at]:.0%}, then {real[at]:.0%}")

        return frame

    return live(
        draw,
        alt="Equally good models scored twice. The best first score rises with their number, "
        "while that model's second score stays at the true accuracy.",
        count=SelectionSlider(options=counts.tolist(), value=3, description="models tried"),
        n=SelectionSlider(options=[30, 60, 100, 300, 1000, 3000], value=60, description="rows"),
    )


def fold_patterns() -> Still:
    """Which of 18 rows each of three folds trains on and scores, under four ways of cutting."""
    rows = np.arange(18)
    classes, groups = rows // 6, rows // 3
    order = np.random.default_rng(0).permutation(rows)
    patterns = {
        "In order: a class is never seen": (list("ABC"), classes, fold_indices(rows, 3)),
        "Stratified: every class in every fold": (
            list("ABC"),
            classes,
            stratified_folds(order, classes, 3),
        ),
        "Grouped: a group stays together": (
            list("abcdef"),
            groups,
            [rows[groups % 3 == fold] for fold in range(3)],
        ),
        "Forward: the past predicts the future": (None, rows, fold_indices(rows[6:], 3)),
    }

    def draw(fig: Figure) -> None:
        fig.set_size_inches(9.6, 3.7)
        for ax, (title, (names, kinds, folds)) in zip(
            fig.subplots(2, 2).flat, patterns.items(), strict=True
        ):
            for place, test in enumerate(folds, start=1):
                train = training_rows(len(rows), test) if names else rows[: test[0]]
                for part, look in ((train, style.DATA), (test, style.HELD_OUT)):
                    ax.plot(part, np.full(len(part), place), **look | {"markersize": 9})
            ax.set(title=title, ylim=(3.6, 0.4), yticks=[1, 2, 3], ylabel="fold")
            ax.set_xticks(rows, [names[kind] if names else str(kind + 1) for kind in kinds])
            ax.tick_params(length=0)
        handles = fig.axes[0].lines[:2]
        fig.legend(handles, ["training", "held out"], loc="outside lower center", ncols=2)

    return still(
        draw,
        alt="Four ways to cut rows into folds: in order, stratified by class, by whole groups, "
        "and forward in time, where each fold trains only on earlier rows.",
    )
