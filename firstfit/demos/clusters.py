"""The panel that shows points in clusters, for the demos of k-means."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from firstfit.demos.classes import plot_groups
from firstfit.demos.panels import drawn_rows, labels_of, polygons, say_sample, span
from firstfit.figures import style
from firstfit.problem import Problem
from helpers.inputs import Indices, Matrix, as_matrix

MOST_CLUSTERED = 2_000  # A slider needs dozens of runs, and a silhouette costs n².
_CROSS = MarkerStyle("X")


def colour(cluster: int) -> str:
    return style.group(cluster)["color"]


@dataclass(frozen=True)
class Cloud:
    """A demo's own copy of the points that it clusters. It draws their first two features."""

    X: Matrix
    rows: Indices  # Where they came from, among the n rows that were given.
    n: int
    drawn: Indices
    places: Matrix  # Of the drawn points, in the panel.
    axes: dict[str, Any]  # For `ax.set`.

    def frame_axes(self, ax: Axes) -> None:
        ax.set(**self.axes)
        say_sample(ax, len(self.drawn), self.n, len(self.X))

    def plot(self, ax: Axes, labels: Indices) -> None:
        plot_groups(ax, self.places, labels[self.drawn])

    def plot_centroids(self, ax: Axes, centroids: Matrix) -> None:
        """As one artist, since a line for each centroid would slow every frame."""
        heights = centroids[:, 1] if centroids.shape[1] > 1 else np.full(len(centroids), 0.5)
        crosses = PathCollection(
            [_CROSS.get_path().transformed(_CROSS.get_transform())],
            sizes=[13**2],
            offsets=np.column_stack([centroids[:, 0], heights]),
            offset_transform=ax.transData,
            transform=IdentityTransform(),
            facecolors=[colour(cluster) for cluster in range(len(centroids))],
            edgecolors=style.INK,
            linewidths=1.4,
            joinstyle="miter",
            zorder=4,
        )
        ax.add_collection(crosses, autolim=False)


def cloud_of(X: ArrayLike, overrides: dict[str, Any], most: int | None = MOST_CLUSTERED) -> Cloud:
    """Check and copy a demo's points, or a sample of `most` of them."""
    points = as_matrix(X)
    names, rows = labels_of(X, points.shape[1]), drawn_rows(len(points), most or len(points))
    kept, drawn = points[rows], drawn_rows(len(rows))
    if not np.ptp(kept, axis=0).any():
        raise Problem("All the points are the same, so there is nothing to cluster.")
    places = kept[drawn, :2]
    axes: dict[str, Any] = {"xlabel": names[0]}
    if len(names) == 1:
        places = np.column_stack([places, np.random.default_rng(0).random(len(drawn))])
        axes |= {"ylabel": "spread out at random", "yticks": []}
    else:
        axes["ylabel"] = names[1]
    width, height = np.ptp(places, axis=0)
    if len(names) == 2 and width / 2 < height < 2 * width:
        axes["aspect"] = "equal"  # So that the nearest centroid looks the nearest.
    axes |= {"xlim": span(places[:, 0], 0.08), "ylim": span(places[:, 1], 0.08)}
    return Cloud(kept, rows, len(points), drawn, places, axes | overrides)


def draw_territories(ax: Axes, centroids: Matrix) -> None:
    """Tint the part of the panel that is nearest to each centroid."""
    (left, right), (bottom, top) = span(ax.get_xlim()), span(ax.get_ylim())  # Edges out of sight.
    panel = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    regions, tints = [], []
    for cluster, own in enumerate(centroids):
        polygon = panel
        for other in centroids:
            polygon = _nearer_part(polygon, own, other)
        if len(polygon):
            regions.append(polygon)
            tints.append((colour(cluster), 0.1))
    polygons(ax, regions, facecolors=tints, edgecolors=style.GREY, linewidths=0.6, snap=False)


def _nearer_part(polygon: Matrix, own: Matrix, other: Matrix) -> Matrix:
    """What is left of a convex polygon when it is cut along the line midway between two points."""
    past = (polygon - (own + other) / 2) @ (other - own)
    if past.max(initial=0) <= 0:
        return polygon
    corners = []
    for i in range(len(polygon)):
        if (past[i - 1] > 0) != (past[i] > 0):
            share = past[i - 1] / (past[i - 1] - past[i])
            corners.append(polygon[i - 1] + share * (polygon[i] - polygon[i - 1]))
        if past[i] <= 0:
            corners.append(polygon[i])
    return np.reshape(corners, (-1, 2))
