"""Demos of Gaussian classifiers on two features. Class c₁ is the first in sorted order."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import FloatSlider, IntSlider, ToggleButtons
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.bells import draw_ellipses, fit_classes, prior_slider, stretched
from firstfit.demos.boundaries import BOUNDARY, SLIGHT, draw_boundary, shade_region, shade_sides
from firstfit.demos.classes import SMALL, Plane, plane_of, plot_groups
from firstfit.demos.learner import adopt
from firstfit.demos.panels import RULE, bar, key, signed, span
from firstfit.figures import Frame, Live, Points, live, style
from helpers import (
    GaussianModel,
    fit_logistic,
    gaussian_log_density,
    log_odds,
    pooled_covariance,
    predict,
)
from helpers.inputs import Matrix

__all__ = ["invented_points", "pooling", "posterior_terms"]

_PALE = SMALL | {"alpha": 0.6}
_STAR: dict[str, Any] = style.BEST | {"markersize": 17, "zorder": 4}


def pooling(
    X: ArrayLike, y: ArrayLike, *, odds: Callable[..., Any] = log_odds, **axes: Any
) -> Live:
    """Blend two covariances into one. `odds(X, means, covariances, priors)` gives a(x)."""
    data = plane_of(X, y, axes, most=2, margin=0.12)
    model, odds = fit_classes(data.X, data.places, data.names), adopt(odds)
    Z, grid, Z_grid = data.standardised(50)
    pooled = pooled_covariance(model.covariances, np.bincount(data.places))
    logistic = fit_logistic(Z, data.places, lam=SLIGHT)
    along = np.linspace(-1.5, 2.5, 60)
    walk = model.means[0] + np.outer(along, model.means[1] - model.means[0])
    extremes = [model.covariances, np.array([pooled, pooled])]
    heights = [log_odds(walk, model.means, covariances, model.priors) for covariances in extremes]

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        data.plot(left, **_PALE)
        scores = predict(Z_grid, logistic.w, logistic.b)
        draw_boundary(left, grid, scores, style.GUIDE)
        key(left, data.looks | {"logistic regression": style.GUIDE}, loc="best")
        right.axhline(0, **RULE)
        right.set(xlim=(-1.5, 2.5), ylim=span([np.min(heights) - 5, np.max(heights) + 5], 0))
        right.set_xticks([0, 1], ["μ₁", "μ₂"])
        right.set(xlabel="along the line through the means", ylabel="log odds a(x)")

        def frame(blend: float, prior: float) -> None:
            covariances = (1 - blend) * model.covariances + blend * pooled
            points = np.vstack([grid, walk, data.X])
            a = np.asarray(odds(points, model.means, covariances, np.array([prior, 1 - prior])))
            on_grid, on_walk, on_data = np.split(a, np.cumsum([len(grid), len(walk)]))
            shade_sides(left, grid, -on_grid)
            draw_ellipses(left, model.means, covariances)
            correct = np.mean((on_data < 0) == data.places)
            left.set_title(f"{blend:.0%} pooled, accuracy {correct:.1%}")
            right.plot(along, on_walk, **BOUNDARY)
            right.set_title("a(x) is linear" if blend > 0.999 else "a(x) is quadratic")

        return frame

    return live(
        draw,
        alt="Two classes with an ellipse each and a curved boundary, which straightens as the "
        "ellipses become alike. Beside it, the log odds go from a parabola to a line.",
        blend=FloatSlider(0, min=0, max=1, step=0.05, description="pooling"),
        prior=prior_slider(model),
    )


def _terms(model: GaussianModel, X: Matrix) -> Matrix:
    """−½ D², the log of the peak's height, and the log prior: by term, then class, then point."""
    gaussians = list(zip(model.means, model.covariances, strict=True))
    peaks = np.array([gaussian_log_density(mean[None], mean, cov) for mean, cov in gaussians])
    densities = np.array([gaussian_log_density(X, *gaussian) for gaussian in gaussians])
    return np.array(np.broadcast_arrays(densities - peaks, peaks, np.log(model.priors)[:, None]))


def _shade_regions(ax: Axes, data: Plane, model: GaussianModel) -> None:
    grid = data.grid(120)
    scores = _terms(model, grid).sum(axis=0)
    for c, colour in enumerate(style.COLOURS[: len(scores)]):
        shade_region(ax, grid, scores[c] - np.delete(scores, c, axis=0).max(axis=0), colour)


def posterior_terms(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """A point to drag, the terms of a(x) between its two likeliest classes, and its posterior."""
    data = plane_of(X, y, axes, margin=0.15)
    model, names = fit_classes(data.X, data.places, data.names), data.short_names
    between = np.linspace(model.means[0], model.means[1], 2000)
    nearness = _terms(model, between)[0]
    start = between[np.argmin(np.abs(nearness[0] - nearness[1]))]
    rows, longest = np.arange(len(names)), 6

    def draw(fig: Figure) -> Frame:
        panels = fig.subplot_mosaic("ab;ac", width_ratios=(5, 3), height_ratios=(4, len(rows)))
        left, upper, lower = panels["a"], panels["b"], panels["c"]
        _shade_regions(left, data, model)
        data.plot(left, **_PALE)
        draw_ellipses(left, model.means, model.covariances)
        key(left, data.looks, loc="best")
        upper.set(xlim=(-longest, longest), ylim=(3.6, -0.6), xticks=[])
        upper.set_yticks(range(4), ["distance", "spread", "prior", "sum a(x)"])
        lower.set(xlim=(0, 1.3), ylim=(len(rows) - 0.4, -0.6), xticks=[])
        lower.set_yticks(rows, names)
        for ax in (upper, lower):
            ax.axvline(0, color=style.INK, linewidth=1)
            ax.spines[:].set_visible(False)
            ax.tick_params(length=0)

        def frame(point: Matrix) -> None:
            terms = _terms(model, point)[:, :, 0]
            one, other = sorted(np.argsort(terms.sum(axis=0))[-2:])
            parts = terms[:, one] - terms[:, other]
            left.plot(*point[0], **_STAR)
            left.set_title(f"nearest class at D = {np.sqrt(2 * abs(terms[0].max())):.1f}")
            upper.set_title(f"{names[other]} ← → {names[one]}")
            for row, part in enumerate([*parts, parts.sum()]):
                length = np.clip(part, -longest, longest)
                upper.plot(
                    [0, length], [row, row], **bar(style.COLOURS[one if part > 0 else other], 13)
                )
                place, side = (-0.3, "right") if part > 0 else (0.3, "left")
                upper.text(place, row, signed(part), ha=side, va="center")
            lower.set_title("posterior")
            for row, p in enumerate(model.predict_proba(point)[0]):
                lower.plot([0, p], [row, row], **bar(style.COLOURS[row], min(13, 70 / len(rows))))
                lower.text(p + 0.03, row, f"{p:.0%}", va="center", size=min(11, 80 / len(rows)))

        return frame

    return live(
        draw,
        alt="Classes with their ellipses and regions, and a star to drag. Bars show how distance, "
        "spread and prior add up to the log odds at the star, and each class's posterior.",
        point=Points(start[None], add=False),
    )


def invented_points(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """The real points beside as many drawn from the model."""
    data = plane_of(X, y, axes, margin=0.15)
    model, n = fit_classes(data.X, data.places, data.names), len(data.drawn)
    pooled = pooled_covariance(model.covariances, np.bincount(data.places))
    kinds = {
        "own": model.covariances,
        "pooled": np.broadcast_to(pooled, model.covariances.shape),
        "no correlation": model.covariances * np.eye(2),
    }

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        data.plot(left)
        key(left, data.looks, loc="best")
        left.set_title("Measured")
        right.set(**data.axes)

        def frame(kind: str, seed: int) -> None:
            rng = np.random.default_rng(seed)
            places = rng.choice(len(model.priors), n, p=model.priors)
            points = rng.normal(size=(n, 2))
            for c, mean in enumerate(model.means):
                points[places == c] = stretched(points[places == c], mean, kinds[kind][c])
            plot_groups(right, points, places)
            right.set_title(f"Invented: {n} drawn from the model")

        return frame

    return live(
        draw,
        alt="The measured points by class, beside points drawn at random from the fitted model.",
        kind=ToggleButtons(options=list(kinds), description="covariance"),
        seed=IntSlider(1, min=1, max=20, description="draw"),
    )
