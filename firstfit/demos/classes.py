"""Points in a plane, each in a class or a cluster (lessons 3, 5, 6 and 8)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from firstfit.demos.panels import (
    MOST_DRAWN,
    as_text,
    drawn_rows,
    labels_of,
    require_spread,
    say_sample,
    span,
)
from firstfit.figures import style
from firstfit.problem import Problem
from helpers import z_scores
from helpers.inputs import Indices, Matrix, as_classes, as_matrix, check_lengths

MOST_CLASSES = len(style.COLOURS)
MOST_REFITTED = 2_000
SMALL: dict[str, Any] = {"markersize": 3.8}  # Dots that leave a boundary in sight.


def plot_groups(ax: Axes, X: Matrix, groups: Indices, **look: Any) -> None:
    """Points in the colour and marker of their groups, which are numbered from 0."""
    for group in np.unique(groups):
        ax.plot(*X[groups == group].T, **style.group(group) | look)


def classes_of(y: ArrayLike, most: int = MOST_CLASSES) -> tuple[list[str], Indices]:
    """The classes' names in sorted order, fit for a figure, and each row's place among them."""
    classes, places = as_classes(y)
    if len(classes) > most:
        raise Problem(
            f"y has {len(classes):,} classes, and this demo shows at most {most}. "
            "Keep the rows of fewer, or compare one with the rest, as in y == 'its name'."
        )
    return [as_text(name) for name in classes], places


def drawn_by_class(places: Indices, most: int = MOST_DRAWN) -> Indices:
    """The rows to draw: a fixed sample of a large table, with some of even its rarest class."""
    rows = [drawn_rows(len(places), most)]
    for place in np.unique(places):
        members = np.flatnonzero(places == place)
        if np.sum(places[rows[0]] == place) < 5:
            rows.append(members[drawn_rows(len(members), 5)])
    return np.unique(np.concatenate(rows))


@dataclass(frozen=True)
class Plane:
    """Two features and each point's class, as a demo's own copy, with their names."""

    X: Matrix
    places: Indices  # Each row's class, as an index into `names`.
    names: list[str]
    axes: dict[str, Any]  # For `ax.set`.
    rows_given: int

    @cached_property
    def drawn(self) -> Indices:
        return drawn_by_class(self.places)

    @property
    def looks(self) -> dict[str, style.Look]:
        """The classes, as entries for `key`."""
        return {name: style.group(place) for place, name in enumerate(self.names)}

    @property
    def short_names(self) -> list[str]:
        """For ticks and titles. A long name loses its middle, since names often share a start."""
        plain = [name.replace(r"\$", "$") for name in self.names]
        return [as_text(name if len(name) <= 13 else f"{name[:7]}…{name[-5:]}") for name in plain]

    def frame_axes(self, ax: Axes) -> None:
        ax.set(**self.axes)
        say_sample(ax, len(self.drawn), self.rows_given, len(self.X))

    def plot(self, ax: Axes, **look: Any) -> None:
        self.frame_axes(ax)
        plot_groups(ax, self.X[self.drawn], self.places[self.drawn], **look)

    def grid(self, size: int) -> Matrix:
        """size² points that cover the panel, row by row from the bottom left."""
        (left, right), (bottom, top) = self.axes["xlim"], self.axes["ylim"]
        across, up = np.linspace(left, right, size), np.linspace(bottom, top, size)
        return np.column_stack([np.tile(across, size), np.repeat(up, size)])

    def standardised(self, size: int = 2) -> tuple[Matrix, Matrix, Matrix]:
        """The standardised points, a grid over the panel, and that grid standardised."""
        grid = self.grid(size)
        return z_scores(self.X, self.X), grid, z_scores(grid, self.X)

    def sampled(self) -> "Plane":
        """Few enough rows to fit anew in each frame."""
        rows = drawn_by_class(self.places, MOST_REFITTED)
        return replace(self, X=self.X[rows], places=self.places[rows])


def plane_of(
    X: ArrayLike,
    y: ArrayLike | None,
    overrides: dict[str, Any],
    *,
    most: int = MOST_CLASSES,
    margin: float = 0.06,
) -> Plane:
    """Check and copy a demo's two columns, and its classes. With no y, all are in one class."""
    points = as_matrix(X).copy()
    if points.shape[1] != 2:
        raise Problem(f"This demo shows two features, and X has {points.shape[1]}. Choose two.")
    names, places = (["points"], np.zeros(len(points), int)) if y is None else classes_of(y, most)
    check_lengths(X=points, y=places)
    axes: dict[str, Any] = {}
    for axis, label, values in zip("xy", labels_of(X, 2), points.T, strict=True):
        require_spread(values, label)
        axes |= {f"{axis}label": label, f"{axis}lim": span(values, margin)}
    return Plane(points, places, names, axes | overrides, len(points))
