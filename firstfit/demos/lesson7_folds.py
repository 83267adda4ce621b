"""Demos for splits and folds. Each fits ridge on evenly spaced bumps."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import Checkbox, IntSlider, Play
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.curves import GRID, LAMS, POINTS_KEY, SIGMA2, WIDTHS, Curve, bumps_at, curve_of
from firstfit.demos.error_curves import BIG_TRIANGLE, mark
from firstfit.demos.learner import adopt
from firstfit.demos.log_axes import log_axis, setting_axis
from firstfit.demos.panels import key, number, segments, short, strands
from firstfit.demos.sliders import PENALTY, WIDTH, log_slider, nearest, round_step
from firstfit.figures import Frame, Live, live, style
from helpers import (
    fold_indices,
    make_folds,
    ridge_fold_errors,
    ridge_leverages,
    ridge_path,
    ridge_solution,
    split_rows,
    training_rows,
)
from helpers.inputs import Indices, Matrix

__all__ = ["fold_by_fold", "leave_one_out", "split_lottery", "validation_curves"]

_SPLITS, _MOST_FOLDS, _LAM = 20, 10, 0.1
_FAINT = {"color": style.FAINT, "linewidth": 0.9}
_FULL_FIT = style.GUIDE | {"color": style.INK}


def _all_rows(x: ArrayLike, y: ArrayLike, axes: dict[str, Any]) -> Curve:
    """Every row is held out in turn, so y is measured from a round figure and not a mean."""
    curve = curve_of(x, y, None, axes)
    step = round_step(curve.data.y.std() / 2)
    return replace(curve, level=step * round(curve.data.y.mean() / step))


def _path_errors(curve: Curve, B: Matrix, test: Indices) -> Matrix:
    """The training and held-out errors of one split, at every λ."""
    split = replace(curve, test=test)
    return split.errors(ridge_path(B[split.train], curve.v[split.train], LAMS) @ B.T)


def split_lottery(x: ArrayLike, y: ArrayLike, *, sigma2: float = SIGMA2, **axes: Any) -> Live:
    """The λ that a held-out fifth of the rows would choose, for one random split after another."""
    curve = _all_rows(x, y, axes)
    B, on_grid = bumps_at(curve.u, sigma2), bumps_at(GRID, sigma2)
    splits = [split_rows(len(B), held_out=0.2, seed=seed) for seed in range(_SPLITS)]
    errors = np.array([_path_errors(curve, B, test)[1] for _, test in splits])

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        curve.frame_axes(left)
        key(left, POINTS_KEY, loc="upper center", ncols=2)
        curve.error_axis(right, errors, "held-out MSE")
        setting_axis(right, PENALTY, LAMS)
        strands(right, LAMS, errors, **_FAINT)
        winners = style.BEST | {"color": style.GREY, "markersize": 8}
        mark(right, LAMS[errors.argmin(axis=1)], errors.min(axis=1), **winners)
        key(
            right,
            {"this split": style.HELD_OUT_CURVE, "each split's best": winners},
            loc="upper right",
        )

        def frame(split: int) -> None:
            (train, test), scores = splits[split - 1], errors[split - 1]
            lam = LAMS[scores.argmin()]
            curve.dots(left, test)
            curve.line(left, on_grid @ ridge_solution(B[train], curve.v[train], lam), **style.FIT)
            left.set_title(f"split {split}: {len(test):,} of {len(B):,} points held out")
            right.plot(LAMS, scores, **style.HELD_OUT_CURVE, zorder=3)
            mark(right, lam, scores.min(), **style.BEST | {"markersize": 15})
            right.set_title(f"best λ = {short(lam)}, with MSE {short(scores.min())}")

        return frame

    return live(
        draw,
        alt="One random split with its best ridge fit, and the held-out error against the penalty "
        "for twenty splits, whose lowest points lie far apart.",
        split=IntSlider(1, min=1, max=_SPLITS, description="split"),
    )


def fold_by_fold(
    x: ArrayLike,
    y: ArrayLike,
    *,
    lam: float = _LAM,
    sigma2: float = SIGMA2,
    shuffle: bool = True,
    **axes: Any,
) -> Live:
    """Each fold's fit and score in turn."""
    curve = _all_rows(x, y, axes)
    B, on_grid, v = bumps_at(curve.u, sigma2), bumps_at(GRID, sigma2), curve.v
    orders = {True: np.random.default_rng(0).permutation(len(v)), False: np.arange(len(v))}

    @cache
    def scored(n_folds: int, shuffled: bool) -> tuple[list[Indices], Matrix]:
        folds = fold_indices(orders[shuffled], n_folds)
        return folds, ridge_fold_errors(B, v, lam, folds)

    def draw(fig: Figure) -> Frame:
        panels = fig.subplot_mosaic("AD;BC", width_ratios=(3, 1), height_ratios=(3, 2))
        left, middle, right, corner = (panels[name] for name in "ABCD")
        corner.set_axis_off()
        curve.frame_axes(left)
        left.set_ylabel(left.get_ylabel(), size=10)
        key(left, POINTS_KEY, loc="upper center", ncols=2, borderaxespad=0)
        curve.strip_below(left, middle, ylabel="fold")
        log_axis(right, "x", v.var() / 300, v.var() * 10, most=4)
        right.set_xlabel("held-out MSE")
        for ax in (middle, right):
            ax.set(ylim=(1, 0), yticks=[])
        shown = curve.data.drawn[:: -(-len(curve.data.drawn) // 100)]

        def frame(n_folds: int, turn: int, shuffled: bool) -> None:
            folds, errors = scored(n_folds, shuffled)
            at = (turn - 1) % len(folds)
            train = training_rows(len(v), folds[at])
            heights = (np.arange(len(folds)) + 0.5) / len(folds)
            curve.dots(left, folds[at])
            curve.line(left, on_grid @ ridge_solution(B[train], v[train], lam), **style.FIT)
            left.set_title(
                f"fold {at + 1} of {len(folds)}: fit on {len(train):,}, score on {len(folds[at]):,}"
            )
            height_of = np.full(len(v), np.nan)
            for height, rows in zip(heights, folds, strict=True):
                height_of[rows] = height
            segments(middle, curve.data.x.min(), heights, curve.data.x.max(), heights, **_FAINT)
            middle.plot(curve.data.x[shown], height_of[shown], **style.HELD_OUT)
            band: style.Look = {"color": style.SKY, "alpha": 0.25, "linewidth": 0}
            for ax in (middle, right):
                ax.axhspan(at / len(folds), (at + 1) / len(folds), **band)
            right.plot(np.clip(errors, *right.get_xlim()), heights, **style.HELD_OUT, clip_on=False)
            right.plot([errors.mean()] * 2, [0, 1], color=style.INK, linewidth=1.5)
            words = f"this fold: {short(errors[at])}\n\nmean of all:\nCV = {short(errors.mean())}"
            corner.text(0.5, 0.4, words, ha="center", va="center", size=13)

        return frame

    return live(
        draw,
        alt="A curve fitted without one fold, a row of marks for each fold's points, and each "
        "fold's error with their mean.",
        n_folds=IntSlider(5, min=2, max=_MOST_FOLDS, description="folds N"),
        turn=Play(1, min=1, max=_MOST_FOLDS, interval=900, description="turn"),
        shuffled=Checkbox(shuffle, description="shuffle the rows"),
    )


def validation_curves(
    x: ArrayLike,
    y: ArrayLike,
    *,
    n_folds: int = 5,
    errors: Callable[..., Any] = ridge_fold_errors,
    **axes: Any,
) -> Live:
    """The cross-validated error along λ and along σ², and the fit to all the rows.

    `errors(B, y, lam, folds)` gives each fold's error at the sliders' setting.
    """
    curve, errors = _all_rows(x, y, axes), adopt(errors)
    folds = make_folds(curve.v, n_folds=n_folds)
    bases = [bumps_at(curve.u, sigma2) for sigma2 in WIDTHS]
    table = np.array([[_path_errors(curve, B, test)[1] for B in bases] for test in folds])
    mean, spread = table.mean(axis=0), table.std(axis=0, ddof=1) / np.sqrt(n_folds)
    each_fold = style.HELD_OUT | {"color": style.GREY}

    def draw(fig: Figure) -> Frame:
        left, middle, right = fig.subplots(1, 3, width_ratios=(4, 3, 3))
        curve.frame_axes(left)
        left.locator_params(axis="x", nbins=3)
        curve.dots(left)
        curve.error_axis(middle, [mean / 2, mean])
        curve.error_axis(right, [mean / 2, mean], label="")
        setting_axis(middle, PENALTY, LAMS)
        setting_axis(right, WIDTH, WIDTHS)
        key(right, {"mean ± SE": style.HELD_OUT_CURVE, "one fold": each_fold}, loc="upper right")

        def frame(lam: float, sigma2: float) -> None:
            i, j = nearest(WIDTHS, sigma2), nearest(LAMS, lam)
            for ax, name, stops, now, cut in (
                (middle, "λ", LAMS, LAMS[j], np.s_[i, :]),
                (right, "σ²", WIDTHS, WIDTHS[i], np.s_[:, j]),
            ):
                band = np.clip([mean[cut] - spread[cut], mean[cut] + spread[cut]], *ax.get_ylim())
                outline = np.append(stops, stops[::-1]), np.append(band[0], band[1][::-1])
                ax.fill(*outline, color=style.ORANGE, alpha=0.25, linewidth=0)
                ax.plot(stops, mean[cut], **style.HELD_OUT_CURVE)
                ax.plot([now, now], ax.get_ylim(), color=style.BLUE, linewidth=1)
                best = stops[mean[cut].argmin()]
                mark(ax, best, mean[cut].min(), **style.BEST)
                ax.set_title(f"best {name} here: {short(best)}")
            w = ridge_solution(bases[i], curve.v, LAMS[j])
            curve.line(left, bumps_at(GRID, WIDTHS[i]) @ w, **style.FIT)
            scores = np.ravel(errors(bases[i], curve.v, LAMS[j], folds))
            for ax, now in ((middle, LAMS[j]), (right, WIDTHS[i])):
                mark(ax, np.full(len(scores), now), scores, **each_fold)
            left.set_title(f"CV = {short(scores.mean())} ± {short(spread[i, j])}")

        return frame

    return live(
        draw,
        alt="A ridge fit, and its cross-validated error against the penalty and against the width, "
        "each with a band of one standard error and a star at the lowest point.",
        lam=log_slider(PENALTY, LAMS, 1e-5),
        sigma2=log_slider(WIDTH, WIDTHS, 10**-3.75),
    )


def leave_one_out(x: ArrayLike, y: ArrayLike, *, sigma2: float = SIGMA2, **axes: Any) -> Live:
    """The fit with and without one point, and the shortcut that gives its miss without a refit."""
    curve = _all_rows(x, y, axes)
    B, on_grid, v = bumps_at(curve.u, sigma2), bumps_at(GRID, sigma2), curve.v
    drawn = curve.data.drawn[np.argsort(curve.u[curve.data.drawn])]

    @cache
    def full_fit(lam: float) -> tuple[Matrix, Matrix]:
        return ridge_solution(B, v, lam), ridge_leverages(B, lam)

    def draw(fig: Figure) -> Frame:
        top, bottom = fig.subplots(2, 1, height_ratios=(3, 1))
        curve.frame_axes(top)
        curve.dots(top)
        curve.strip_below(top, bottom, ylim=(0, 1.1), ylabel="h")
        looks = {"fit to all": _FULL_FIT, "refit": style.FIT, "left out": BIG_TRIANGLE}
        key(top, looks, loc="upper center", ncols=3, borderaxespad=0)

        def frame(point: int, lam: float) -> None:
            (w, h), i, x = full_fit(lam), drawn[point - 1], curve.data.x
            without = ridge_solution(np.delete(B, i, axis=0), np.delete(v, i), lam)
            e, miss = v[i] - B[i] @ w, v[i] - B[i] @ without
            curve.line(top, on_grid @ without, **style.FIT)
            curve.line(top, on_grid @ w, GRID, **_FULL_FIT)
            top.plot(
                x[[i, i]], curve.data.y[i] - np.array([0, miss]), **style.ERROR | {"linewidth": 2.4}
            )
            top.plot(x[i], curve.data.y[i], **BIG_TRIANGLE, zorder=4)
            top.set_title(f"the refit misses by {number(miss)}", loc="left")
            shortcut = f"{number(e)} / {number(1 - h[i])} = {number(e / (1 - h[i]))}"
            top.set_title(f"e / (1 − h) = {shortcut}", loc="right")
            segments(bottom, x[drawn], 0, x[drawn], h[drawn], color=style.GREY, linewidth=1.2)
            bottom.plot(x[i], h[i], **BIG_TRIANGLE)

        return frame

    return live(
        draw,
        alt="A ridge fit to all the points and another without one of them, above each point's "
        "leverage.",
        point=IntSlider(1, min=1, max=len(drawn), description="point i"),
        lam=log_slider(PENALTY, LAMS[12:], 0.01),
    )
