"""Demos for basis functions. `held_out` holds the numbers of the rows that no fit may see."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import IntSlider, ToggleButtons
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.classes import plane_of
from firstfit.demos.curves import (
    GRID,
    POINTS_KEY,
    SIGMA2,
    WIDTHS,
    Curve,
    both_errors,
    bumps_at,
    curve_of,
)
from firstfit.demos.error_curves import ERRORS_KEY, draw_errors, mark_errors
from firstfit.demos.learner import adopt
from firstfit.demos.panels import drawn_rows, key, label_of, labels_of, say_sample, short
from firstfit.demos.sliders import WIDTH, log_slider
from firstfit.figures import Frame, Live, Still, live, still, style
from helpers import (
    fit_line,
    fit_linear,
    kmeans,
    monomials,
    rbf_basis,
    rbf_width,
    ridge_solution,
)
from helpers.inputs import Matrix, Vector, as_data

__all__ = [
    "basis_matrix",
    "beyond_the_data",
    "bump_surface",
    "line_with_gaps",
    "polynomial_degree",
    "weighted_bumps",
]


_MOST_CENTRES = 60


def line_with_gaps(
    x: ArrayLike, y: ArrayLike, held_out: ArrayLike | None = None, **axes: Any
) -> Still:
    """The training and held-out points, and the best straight line through the first."""
    curve = curve_of(x, y, held_out, axes)
    w, b = fit_line(curve.u[curve.train], curve.v[curve.train])

    def draw(fig: Figure) -> None:
        fig.set_size_inches(8.4, 3.2)
        ax = fig.subplots()
        curve.plot(ax)
        curve.line(ax, w * GRID + b, **style.FIT)
        ax.set_title(f"held-out MSE {short(curve.errors(w * curve.u + b)[1])}")
        key(ax, POINTS_KEY | {"best line": style.FIT}, loc="upper center", ncols=3)

    names = curve.data.axes
    alt = f"Training and held-out points of {names['ylabel']} against {names['xlabel']}"
    return still(draw, alt=alt + ", with the straight line that fits the training points best.")


def basis_matrix() -> Live:
    """Five basis functions, and the row of B that they make from one point."""
    x, M = np.linspace(0, 1, 9), 5
    families = {
        "monomials": lambda u: monomials(u, M - 1),
        "bumps": lambda u: bumps_at(u, 0.02, np.linspace(0, 1, M)),
    }
    names = [f"b{digit}" for digit in "₁₂₃₄₅"]

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(5, 4))
        left.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.25), xlabel="x", ylabel="value at x")
        left.set_yticks([0, 0.5, 1])
        looks = [style.group(j) | {"alpha": 1, "markersize": 8} for j in range(M)]
        key(
            left, dict(zip(names, looks, strict=True)), loc="upper center", ncols=M, columnspacing=1
        )
        right.set(xlim=(-0.5, M - 0.5), ylim=(len(x) - 0.5, -0.5), ylabel="one row for each x")
        right.set_xticks(range(M), names, size=12)
        right.set_yticks(range(len(x)), [f"{value:g}" for value in x])
        right.spines[:].set_visible(False)
        right.tick_params(length=0)
        edges = np.arange(M + 1) - 0.5, np.arange(len(x) + 1) - 0.5

        def frame(family: str, i: int) -> None:
            B, on_grid = families[family](x), families[family](GRID)
            left.plot(x[[i - 1, i - 1]], [-0.04, 1.05], **style.GUIDE)
            right.pcolormesh(*edges, B, cmap="Blues", vmin=0, vmax=1.9)
            for j, look in enumerate(looks):
                left.plot(GRID, on_grid[:, j], color=look["color"], linewidth=1.8)
                left.plot(x[i - 1], B[i - 1, j], **look, zorder=3)
                right.text(j, i - 1, f"{B[i - 1, j]:.2f}", ha="center", va="center", size=12)
            box = np.array([(0, 0), (M, 0), (M, 1), (0, 1), (0, 0)]) + np.array([-0.5, i - 1.5])
            right.plot(*box.T, color=style.INK, linewidth=2, clip_on=False)
            left.set_title(f"The basis functions at x = {x[i - 1]:g}")
            right.set_title(f"Row {i} of B")

        return frame

    return live(
        draw,
        alt="Five basis functions with their values marked at one point, and the matrix B with "
        "that point's row picked out.",
        family=ToggleButtons(options=list(families), description="basis"),
        i=IntSlider(6, min=1, max=len(x), description="point i"),
    )


def _polynomial(curve: Curve, degree: int) -> Callable[[Vector], Vector]:
    """The least squares polynomial, as a function of u. Powers behave best on [−1, 1]."""
    w = ridge_solution(monomials(2 * curve.u[curve.train] - 1, degree), curve.v[curve.train], 0)
    return lambda u: monomials(2 * u - 1, degree) @ w


def polynomial_degree(
    x: ArrayLike,
    y: ArrayLike,
    held_out: ArrayLike | None = None,
    **axes: Any,
) -> Live:
    """Training and held-out error as the degree rises."""
    curve = curve_of(x, y, held_out, axes)
    degrees = range(min(24, len(curve.train) - 1) + 1)
    fits = [_polynomial(curve, degree) for degree in degrees]
    errors = np.array([curve.errors(f(curve.u)) for f in fits])

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        curve.plot(left)
        key(left, POINTS_KEY, loc="upper center", ncols=2)
        curve.error_axis(right, errors)
        right.set_xlabel("degree")
        draw_errors(right, degrees, errors.T)
        right.locator_params(axis="x", integer=True)
        key(right, ERRORS_KEY, loc="lower left")

        def frame(degree: int) -> None:
            curve.line(left, fits[degree](GRID), **style.FIT)
            left.set_title(f"degree {degree}, on {len(curve.train):,} training points")
            mark_errors(right, degree, errors[degree])
            right.set_title(both_errors(errors[degree]))

        return frame

    return live(
        draw,
        alt="A polynomial through the training points, and its training and held-out errors "
        "against the degree.",
        degree=IntSlider(min(4, degrees[-1]), min=0, max=degrees[-1], description="degree"),
    )


def weighted_bumps(
    x: ArrayLike,
    y: ArrayLike,
    held_out: ArrayLike | None = None,
    *,
    lam: float = 0.03,
    basis: Callable[..., Any] = rbf_basis,
    **axes: Any,
) -> Live:
    """Each bump times its weight, under their sum. `basis(X, centres, sigma2)` gives B."""
    curve, basis = curve_of(x, y, held_out, axes), adopt(basis)
    seen = curve.u[curve.train]
    distinct = np.unique(seen)

    @cache
    def centres_by(rule: str, M: int) -> Matrix:
        if rule == "evenly spaced":
            return np.linspace(0, 1, M)[:, None]
        if rule == "one per cluster":
            return kmeans(seen, min(M, len(distinct)), restarts=1).centroids
        return distinct[drawn_rows(len(distinct), _MOST_CENTRES), None]

    def draw(fig: Figure) -> Frame:
        ax = fig.subplots()
        curve.plot(ax)
        bump: style.Look = {"color": style.GREEN, "linewidth": 0.9, "alpha": 0.75}
        tick: style.Look = {
            "linestyle": "none",
            "marker": "|",
            "markersize": 12,
            "mec": style.GREEN,
        }
        parts = {"bump × weight": bump, "sum": style.FIT, "centre": tick}
        key(ax, POINTS_KEY | parts, loc="upper center", ncols=5)

        def frame(sigma2: float, M: int, rule: str) -> None:
            centres = centres_by(rule, M)
            B, on_grid = (np.array(basis(u[:, None], centres, sigma2)) for u in (curve.u, GRID))
            w = ridge_solution(B[curve.train], curve.v[curve.train], lam)
            every = 1 if sigma2 < 5e-4 else 2 if sigma2 < 5e-3 else 6  # Wide bumps need few points.
            pieces = np.where(on_grid > 1e-3, on_grid * w, np.nan)  # Flat tails would pile up.
            curve.line(ax, pieces[::every], GRID[::every], **bump)
            curve.line(ax, on_grid @ w, **style.FIT)
            ax.plot(curve.x_at(centres[:, 0]), np.full(len(w), ax.get_ylim()[0]), **tick)
            sampled = rule == "one per point" and len(w) < len(distinct)
            count = f"{len(w)} bumps" + (" on a sample of the points" if sampled else "")
            ax.set_title(f"{count}, σ = {np.sqrt(sigma2):.1%} of the range", loc="left")
            ax.set_title(f"MSE: {both_errors(curve.errors(B @ w))}", loc="right")

        return frame

    return live(
        draw,
        alt="Bell-shaped bumps, each scaled by its fitted weight, and the curve that is their sum.",
        sigma2=log_slider(WIDTH, WIDTHS, SIGMA2),
        M=IntSlider(25, min=2, max=_MOST_CENTRES, description="bumps M"),
        rule=ToggleButtons(
            options=["evenly spaced", "one per point", "one per cluster"], description="centres"
        ),
    )


def bump_surface(X: ArrayLike, y: ArrayLike, *, M: int = 12) -> Still:
    """Bumps on two standardised features, one for each cluster, and the surface that they fit."""
    data, (points, values) = plane_of(X, None, {}), as_data(X, y)
    names, target, drawn = labels_of(X, 2), label_of(y, "y"), data.drawn
    Z, grid, Z_grid = data.standardised(60)
    centres = kmeans(Z[drawn], min(M, len(np.unique(Z[drawn], axis=0))), restarts=3).centroids
    sigma2 = rbf_width(centres, 1)
    model = fit_linear(rbf_basis(Z, centres, sigma2), values, lam=0.1)
    across, up = grid.T.reshape(2, 60, 60)
    B = rbf_basis(Z_grid, centres, sigma2)
    places = centres * points.std(axis=0) + points.mean(axis=0)

    def draw(fig: Figure) -> None:
        left, right = fig.subplots(1, 2, sharex=True, sharey=True)
        middle = B[:, np.argmin(np.sum(centres**2, axis=1))].reshape(up.shape)
        left.contourf(across, up, middle, np.linspace(0.1, 1, 10), cmap="Greens", alpha=0.6)
        left.plot(*places.T, **style.DOTS | {"marker": "P", "markersize": 10, "color": style.INK})
        left.set(title=f"{len(centres)} centres, and the bump on one", ylabel=names[1])
        surface = right.contourf(across, up, model.predict(B).reshape(up.shape), 10, cmap="Blues")
        fig.colorbar(surface, label=f"predicted {target}")
        right.set_title("The weighted sum of them all")
        for ax in (left, right):
            ax.plot(*points[drawn].T, **style.DATA | {"markersize": 3, "alpha": 0.5}, zorder=1.5)
            ax.set_xlabel(names[0])
            ax.locator_params(nbins=7, steps=[1, 2, 5])
        say_sample(left, len(drawn), len(values))

    alt = f"Centres among points of {names[1]} against {names[0]}, with rings around one centre"
    return still(draw, alt=f"{alt}, and a contour map of the predicted {target}.")


def beyond_the_data(x: ArrayLike, y: ArrayLike, **axes: Any) -> Still:
    """A polynomial and a sum of bumps, fitted without the last fifth of the points."""
    order = np.argsort(np.ravel(x))
    curve = curve_of(x, y, order[len(order) * 4 // 5 :], axes)
    w = ridge_solution(bumps_at(curve.u[curve.train], SIGMA2), curve.v[curve.train], 0.1)
    degree = min(16, len(curve.train) - 1)

    def draw(fig: Figure) -> None:
        fig.set_size_inches(8.4, 3.2)
        ax = fig.subplots()
        curve.plot(ax)
        powers: style.Look = {"color": style.PURPLE, "linewidth": 2, "linestyle": "-."}
        curve.line(ax, _polynomial(curve, degree)(GRID), **powers)
        curve.line(ax, bumps_at(GRID, SIGMA2) @ w, **style.FIT)
        models = {"bumps": style.FIT, f"degree {degree}": powers}
        key(ax, POINTS_KEY | models, loc="upper left", ncols=4)

    return still(
        draw,
        alt="Two curves follow the training points. Past the last of them the polynomial leaves "
        "the picture, and the sum of bumps goes flat.",
    )
