"""Demos of what a Gaussian's numbers mean. Class c₁ is the first in sorted order."""

from typing import Any

import numpy as np
from ipywidgets import FloatSlider, SelectionSlider
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.bells import CIRCLE, fit_classes, prior_slider, stretched
from firstfit.demos.classes import classes_of, plane_of
from firstfit.demos.panels import RULE, key, label_of, number, scatter_of, segments, signed, span
from firstfit.demos.sliders import log_slider, slider
from firstfit.figures import Frame, Live, live, style
from firstfit.problem import Problem
from helpers import gaussian_log_density, gaussian_mle, log_odds, sigmoid, standardize

__all__ = ["covariance_shape", "two_bells"]


def _scale_slider(description: str, best: float, reach: float) -> SelectionSlider:
    """From `best` over `reach` to `best` times `reach`, starting in the middle."""
    return log_slider(description, best * reach ** np.linspace(-1, 1, 31), best, digits=3)


def two_bells(x: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """Two classes on one feature: each bell times its prior, and the posterior that follows."""
    names, places = classes_of(y, most=2)
    data = scatter_of(x, places, {"xlabel": label_of(x, "x")} | axes, margin=0.4)
    X, (low, high) = data.x[:, None], data.axes["xlim"]
    model, grid = fit_classes(X, places, names), np.linspace(low, high, 400)
    edges = np.linspace(low, high, 46)
    bars = [np.histogram(X[places == c], edges)[0] / len(X) / np.diff(edges) for c in (0, 1)]
    peaks = model.priors / np.sqrt(2 * np.pi * model.covariances.ravel())
    top = 1.5 * max(np.max(bars), peaks.max())
    own = X[places == 0]
    best = gaussian_log_density(own, model.means[0], model.covariances[0]).mean()
    looks: list[style.Look] = [
        {"color": style.BLUE, "linewidth": 2.4},
        {"color": style.ORANGE, "linewidth": 2.4, "linestyle": (0, (4, 1.5))},
    ]

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 4))
        for heights, look in zip(bars, looks, strict=True):
            left.stairs(heights, edges, fill=True, color=look["color"], alpha=0.22)
        for ax in (left, right):
            ax.set(xlim=(low, high), xlabel=data.axes["xlabel"])
        left.set(ylim=axes.get("ylim", (0, top)), ylabel="p(x | c) P(c)")
        key(left, {f"c₁: {names[0]}": looks[0], f"c₂: {names[1]}": looks[1]}, loc="upper right")
        right.axhline(0.5, **RULE)
        right.set(ylim=(-0.04, 1.04), yticks=[0, 0.5, 1], ylabel="posterior P(c₁ | x)")

        def frame(prior: float, first: float, second: float, variance: float) -> None:
            means, priors = np.array([[first], [second]]), np.array([prior, 1 - prior])
            covariances = np.array([[[variance]], model.covariances[1]])
            for c, look in enumerate(looks):
                density = np.exp(gaussian_log_density(grid[:, None], means[c], covariances[c]))
                left.plot(grid, priors[c] * density, **look)
            a = log_odds(grid[:, None], means, covariances, priors)
            right.plot(grid, sigmoid(a), **looks[0])
            at = np.flatnonzero(np.diff(a > 0))
            cuts = grid[at] + (grid[1] - grid[0]) * a[at] / (a[at] - a[at + 1])
            for ax in (left, right):
                segments(ax, cuts, ax.get_ylim()[0], cuts, ax.get_ylim()[1], **style.GUIDE)
            fit = gaussian_log_density(own, means[0], covariances[0]).mean()
            left.set_title(f"mean ln p(x | c₁) = {signed(fit)}  (best {signed(best)})")
            where = " and ".join(number(cut) for cut in cuts)
            right.set_title(f"boundary at {where}" if where else "no boundary in view")

        return frame

    ends = span(data.x, 0)
    first, second = (
        slider(f"mean μ{index}", ends, mean, through=mean, stops=25)
        for index, mean in zip("₁₂", model.means[:, 0], strict=True)
    )
    return live(
        draw,
        alt="Histograms of two classes under their bell curves, each scaled by its prior, and the "
        "first class's posterior probability, which is one half where the bells cross.",
        prior=prior_slider(model),
        first=first,
        second=second,
        variance=_scale_slider("variance σ₁²", model.covariances[0, 0, 0], 32),
    )


def covariance_shape(X: ArrayLike, **axes: Any) -> Live:
    """Fit one Gaussian by hand, from two variances and a correlation."""
    data = plane_of(X, None, axes, margin=0.3)
    mean, fitted = gaussian_mle(data.X)
    if np.linalg.matrix_rank(standardize(data.X), tol=1e-6) < 2:
        raise Problem("The points lie on a line, so no Gaussian fits them. Choose other features.")
    best = gaussian_log_density(data.X, mean, fitted).mean()

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        data.frame_axes(left)
        left.plot(*data.X[data.drawn].T, **style.DATA)
        key(left, {"D = 1 and D = 2": style.FIT}, loc="upper left")
        right.set(xlim=(0, 1), ylim=(0, 1))
        right.set_axis_off()
        right.text(0, 0.65, "Σ =", size=15, va="center")
        for edge, tip in ((0.2, 0.23), (0.98, 0.95)):
            right.plot([tip, edge, edge, tip], [0.85, 0.85, 0.45, 0.45], color=style.INK)

        def frame(across: float, up: float, correlation: float) -> None:
            between = correlation * np.sqrt(across * up)
            covariance = np.array([[across, between], [between, up]])
            for distance in (1, 2):
                left.plot(*stretched(distance * CIRCLE, mean, covariance).T, **style.FIT)
            fit = gaussian_log_density(data.X, mean, covariance).mean()
            left.set_title(f"mean ln p(x) = {signed(fit)}  (best {signed(best)})")
            for (row, column), entry in np.ndenumerate(covariance):
                place = 0.4 + 0.38 * column, 0.75 - 0.2 * row
                right.text(*place, number(entry), size=14, ha="center", va="center")
            right.text(0, 0.25, f"det Σ = {number(np.linalg.det(covariance))}", size=15)

        return frame

    return live(
        draw,
        alt="A cloud of points under two ellipses of a Gaussian, with its covariance matrix and "
        "its determinant.",
        across=_scale_slider("variance across", fitted[0, 0], 4),
        up=_scale_slider("variance up", fitted[1, 1], 4),
        correlation=FloatSlider(0, min=-0.98, max=0.98, step=0.02, description="correlation ρ"),
    )
