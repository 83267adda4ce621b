"""Demos for ridge regression. `held_out` holds the numbers of the rows that no fit may see."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.curves import (
    BUMPS,
    GRID,
    LAMS,
    POINTS_KEY,
    SIGMA2,
    WIDTHS,
    both_errors,
    bumps_at,
    curve_of,
)
from firstfit.demos.error_curves import ERRORS_KEY, draw_errors, mark, mark_errors
from firstfit.demos.learner import adopt
from firstfit.demos.log_axes import log_axis, setting_axis
from firstfit.demos.panels import RULE, bar, key, segments, short
from firstfit.demos.sliders import PENALTY, WIDTH, log_slider, nearest
from firstfit.figures import Frame, Live, live, style
from helpers import ridge_path, ridge_solution

__all__ = ["bias_and_variance", "ridge_penalty", "width_and_penalty"]

_REFITS, _REFITS_DRAWN = 100, 12


def ridge_penalty(
    x: ArrayLike,
    y: ArrayLike,
    held_out: ArrayLike | None = None,
    *,
    sigma2: float = SIGMA2,
    solve: Callable[..., Any] = ridge_solution,
    **axes: Any,
) -> Live:
    """The curve, its weights and its errors as λ changes. `solve(B, y, lam)` gives the weights."""
    curve, solve = curve_of(x, y, held_out, axes), adopt(solve)
    B, on_grid, train = bumps_at(curve.u, sigma2), bumps_at(GRID, sigma2), curve.train
    errors = curve.errors(ridge_path(B[train], curve.v[train], LAMS) @ B.T)
    centres, reach = curve.x_at(np.linspace(0, 1, BUMPS)), 4 * curve.data.y.std()

    def draw(fig: Figure) -> Frame:
        panels = fig.subplot_mosaic("AC;BC", width_ratios=(3, 2), height_ratios=(5, 2))
        top, bottom, right = (panels[name] for name in "ABC")
        curve.plot(top)
        key(top, POINTS_KEY, loc="upper center", ncols=2, borderaxespad=0)
        curve.strip_below(top, bottom, ylim=(-reach, reach), ylabel="weights")
        bottom.axhline(0, **RULE)
        curve.error_axis(right, errors)
        setting_axis(right, PENALTY, LAMS)
        draw_errors(right, LAMS, errors)
        key(right, ERRORS_KEY, loc="upper right")

        def frame(lam: float) -> None:
            w = np.ravel(solve(B[train], curve.v[train], lam))
            curve.line(top, on_grid @ w, **style.FIT)
            top.set_title(f"λ = {short(lam)}, ‖w‖ = {short(float(np.linalg.norm(w)))}")
            segments(bottom, centres, 0, centres, np.clip(w, -reach, reach), **bar(style.GREEN, 4))
            now = curve.errors(B @ w)
            mark_errors(right, lam, now)
            right.set_title(both_errors(now))

        return frame

    return live(
        draw,
        alt="A ridge fit with a bar for each bump's weight, and the training and held-out errors "
        "against the penalty.",
        lam=log_slider(PENALTY, LAMS, 1e-6),
    )


def bias_and_variance(
    x: ArrayLike,
    y: ArrayLike,
    held_out: ArrayLike | None = None,
    *,
    sigma2: float = SIGMA2,
    noise: float | None = None,
    **axes: Any,
) -> Live:
    """Refits on fresh noise, in a made-up world whose truth is a smooth fit to all the points.

    `noise` is its standard deviation: unless given, that of the points around the truth.
    """
    curve = curve_of(x, y, held_out, axes)
    grid, seen = GRID[::2], curve.u[curve.train]
    true_w = ridge_solution(bumps_at(curve.u, 2 * SIGMA2), curve.v, 0.1)
    truth, at_seen, at_all = (bumps_at(u, 2 * SIGMA2) @ true_w for u in (grid, seen, curve.u))
    spread = np.std(curve.v - at_all) if noise is None else noise
    draws = np.random.default_rng(0).normal(size=(_REFITS // 2, len(seen)))
    # Each draw comes with its opposite, or leftover noise in the average would pass for bias.
    readings = at_seen + spread * np.vstack([draws, -draws])
    fits = ridge_path(bumps_at(seen, sigma2), readings, LAMS) @ bumps_at(grid, sigma2).T
    bias2 = np.mean((fits.mean(axis=0) - truth) ** 2, axis=1)
    variance = fits.var(axis=0).mean(axis=1)
    faint = {"color": style.SKY, "linewidth": 0.8, "alpha": 0.8}
    true = {"color": style.INK, "linewidth": 1.6, "linestyle": "--", "zorder": 3}
    bias_look = {"color": style.PURPLE, "linewidth": 2, "linestyle": "-."}

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        curve.frame_axes(left)
        curve.line(left, truth, grid, **true)
        places = curve.x_at(seen[:200])
        left.plot(places, np.full(len(places), left.get_ylim()[0]), "|", color=style.GREY, ms=12)
        looks = {"truth": true, "refits": faint, "average refit": style.FIT}
        key(left, looks, loc="upper center", ncols=3)
        curve.error_axis(right, [bias2, variance])
        setting_axis(right, PENALTY, LAMS)
        right.plot(LAMS, bias2, **bias_look, label="bias²")
        right.plot(LAMS, variance, color=style.SKY, linewidth=2, label="variance")
        right.plot(LAMS, bias2 + variance + spread**2, **style.HELD_OUT_CURVE, label="both + noise")
        right.legend(loc="upper right")

        def frame(lam: float) -> None:
            at = nearest(LAMS, lam)
            curve.line(left, fits[:_REFITS_DRAWN, at].T, grid, **faint)
            curve.line(left, fits[:, at].mean(axis=0), grid, **style.FIT)
            left.set_title(f"λ = {short(lam)}: {_REFITS_DRAWN} of {_REFITS} refits on fresh noise")
            mark(right, lam, bias2[at], **style.NOW | {"color": style.PURPLE, "marker": "D"})
            mark(right, lam, variance[at], **style.NOW | {"color": style.SKY})
            right.set_title(f"bias² {short(bias2[at])}, variance {short(variance[at])}")

        return frame

    return live(
        draw,
        alt="Many ridge fits to noisy copies of one curve, with their average, and the squared "
        "bias and the variance against the penalty.",
        lam=log_slider(PENALTY, LAMS, 1e-3),
    )


def width_and_penalty(
    x: ArrayLike, y: ArrayLike, held_out: ArrayLike | None = None, **axes: Any
) -> Live:
    """The held-out error as a map over σ² and λ, beside the fit at one place on it."""
    curve = curve_of(x, y, held_out, axes)
    bases = [bumps_at(curve.u, sigma2) for sigma2 in WIDTHS]
    weights = [ridge_path(B[curve.train], curve.v[curve.train], LAMS) for B in bases]
    errors = np.array([curve.errors(w @ B.T)[1] for B, w in zip(bases, weights, strict=True)])
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    least = max(errors.min(), 1e-6 * curve.v.var())
    levels = np.geomspace(least, max(4 * least, 1.5 * curve.v.var()), 9)

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        curve.plot(left)
        key(left, POINTS_KEY, loc="upper center", ncols=2)
        log_axis(right, "x", LAMS[0], LAMS[-1], most=4)
        log_axis(right, "y", WIDTHS[0], WIDTHS[-1])
        right.set(xlabel=PENALTY, ylabel=WIDTH)
        shades = [(1, 0.72 + 0.28 * step, 0.25 + 0.75 * step) for step in np.linspace(0, 1, 8)]
        shown = np.maximum(errors, least)
        ground = right.contourf(LAMS, WIDTHS, shown, levels, colors=shades)
        right.contour(LAMS, WIDTHS, shown, levels[1:], colors=style.GREY, linewidths=0.4)
        scale = fig.colorbar(ground, label="held-out MSE")
        scale.set_ticks(
            list(levels[::2]), labels=[*map(short, levels[:-1:2]), f"≥ {short(levels[-1])}"]
        )
        right.plot(LAMS[column], WIDTHS[row], **style.BEST, clip_on=False)

        def frame(sigma2: float, lam: float) -> None:
            i, j = nearest(WIDTHS, sigma2), nearest(LAMS, lam)
            curve.line(left, bumps_at(GRID, WIDTHS[i]) @ weights[i][j], **style.FIT)
            left.set_title(f"σ² = {short(sigma2)}, λ = {short(lam)}")
            right.plot(lam, sigma2, **style.NOW, clip_on=False, zorder=4)
            right.set_title(f"held out {short(errors[i, j])} (best {short(errors.min())})")

        return frame

    return live(
        draw,
        alt="A fit of radial basis functions, and a map of the held-out error over their width and "
        "the penalty, with a star at its lowest point.",
        sigma2=log_slider(WIDTH, WIDTHS, 1e-4),
        lam=log_slider(PENALTY, LAMS, 0.1),
    )
