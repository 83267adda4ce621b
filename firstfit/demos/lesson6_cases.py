"""Demos for k-means at work: on pictures, on unscaled features, and on shapes that defeat it."""

from functools import cache
from typing import Any

import numpy as np
from ipywidgets import FloatSlider, IntSlider, ToggleButtons
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstfit.demos.clusters import cloud_of
from firstfit.demos.panels import RING, as_text, bar, key, labels_of, segments, signed
from firstfit.figures import Frame, Live, live, style
from firstfit.problem import Problem
from helpers import kmeans, mean_and_spread, silhouette
from helpers.inputs import Indices, Matrix, as_classes, as_matrix, check_lengths

__all__ = ["awkward_shapes", "mean_images", "scaled_clusters"]

_MOST_BARS, _ACROSS = 15, 8


def _commonest(labels: Indices, classes: Indices) -> Indices:
    """The class that each cluster has most of."""
    return np.array([np.bincount(classes[labels == j]).argmax() for j in range(labels.max() + 1)])


def mean_images(X: ArrayLike, y: ArrayLike) -> Live:
    """The centroids of square pictures, one a row of X. The classes y only caption the result."""
    cloud, (names, classes) = cloud_of(X, {}), as_classes(y)
    check_lengths(X=as_matrix(X), y=classes)
    classes, side = classes[cloud.rows], round(cloud.X.shape[1] ** 0.5)
    if side**2 != cloud.X.shape[1]:
        raise Problem(f"X has {cloud.X.shape[1]} columns, which do not make a square picture.")
    width, height, most = side + 1, round(1.5 * side), 2 * _ACROSS
    shades: Any = {"cmap": "gray_r", "vmin": cloud.X.min(), "vmax": cloud.X.max()}
    run = cache(lambda k: kmeans(cloud.X, k, restarts=1))

    def draw(fig: Figure) -> Frame:
        fig.set_size_inches(9.6, 3.6)
        ax = fig.subplots()
        ax.set(xlim=(-0.5, _ACROSS * width - 0.5), ylim=(2 * height - 0.5, -0.5))
        ax.set_axis_off()

        def frame(k: int) -> None:
            result = run(k)
            commonest = _commonest(result.labels, classes)
            fits = commonest[result.labels] == classes
            sheet = np.full((2 * height, _ACROSS * width), np.nan)
            for place, j in enumerate(np.argsort(commonest, kind="stable")):
                top, left = place // _ACROSS * height, place % _ACROSS * width
                sheet[top : top + side, left : left + side] = result.centroids[j].reshape(side, -1)
                caption = f"{as_text(names[commonest[j]])}: {fits[result.labels == j].mean():.0%}"
                ax.text(left + side / 2 - 0.5, top + side, caption, ha="center", va="top")
            ax.imshow(sheet, interpolation="none", **shades)
            ax.set_title(f"k = {k}: {fits.mean():.0%} are of their cluster's commonest class")

        return frame

    return live(
        draw,
        alt="The mean picture of each cluster, captioned with its commonest class and that "
        "class's share of the cluster.",
        k=IntSlider(min(10, len(cloud.X)), min=1, max=most, description="clusters k"),
    )


def scaled_clusters(X: ArrayLike, y: ArrayLike, **axes: Any) -> Live:
    """Divide each feature by its spread to the power t, cluster, and compare with the classes y."""
    cloud, (names, classes) = cloud_of(X, axes), as_classes(y)
    check_lengths(X=as_matrix(X), y=classes)
    classes, spread = classes[cloud.rows], mean_and_spread(cloud.X)[1]
    widest = np.argsort(-cloud.X.std(axis=0))[:_MOST_BARS]
    features = np.array(labels_of(X, len(spread)))[widest]

    @cache
    def labels_at(t: float) -> Indices:
        result = kmeans(cloud.X / spread**t, len(names))
        return np.argsort(np.argsort(result.centroids[:, 0]))[result.labels]  # Steady colours.

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(2, 3))
        left.set(xlim=(0, 100), ylim=(len(widest) - 0.4, -0.6), xlabel="share (%)")
        left.set_yticks(range(len(widest)), features, size=9)
        cloud.frame_axes(right)
        key(right, {"among another class": RING}, loc="upper right")

        def frame(t: float) -> None:
            # The mean squared distance between two points is twice the sum of the variances.
            variances = np.var(cloud.X / spread**t, axis=0)
            shares, places = 100 * variances[widest] / variances.sum(), np.arange(len(widest))
            segments(left, 0, places, shares, places, **bar(style.GREY, 10))
            left.set_title("Who sets the distance?")
            labels = labels_at(t)
            fits = _commonest(labels, classes)[labels] == classes
            cloud.plot(right, labels)
            right.plot(*cloud.places[~fits[cloud.drawn]].T, **RING)
            right.set_title(f"{fits.sum():,} of {len(fits):,} are among their own class")

        return frame

    return live(
        draw,
        alt="Bars of each feature's share of the squared distances, beside the clusters, with a "
        "ring on each point whose cluster is mostly of another class.",
        t=FloatSlider(0, min=0, max=1, step=0.05, description="raw → standardised"),
    )


def _shapes() -> dict[str, tuple[Matrix, Indices]]:
    """Made-up points between −1 and 1, and the group that each was made in."""
    rng, halves = np.random.default_rng(0), np.repeat([0, 1], 120)
    noise, angle = rng.normal(0, 0.045, (240, 2)), rng.uniform(0, 2 * np.pi, 240)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    stripes = np.column_stack([rng.uniform(-0.95, 0.95, 240), 0.44 * halves - 0.22])
    pair = (np.array([(-0.8, -0.6), (-0.45, -0.8)])[halves] + noise)[::3]
    return {
        "stripes": (stripes + noise, halves),
        "rings": (circle * np.where(halves, 0.88, 0.3)[:, None] + noise, halves),
        "outlier": (np.vstack([pair, (0.9, 0.9)]), np.append(halves[::3], 1)),
        "no groups": (rng.uniform(-1, 1, (240, 2)), 0 * halves),
    }


def awkward_shapes() -> Live:
    """Groups that anyone can see and k-means cannot, and points with no groups at all."""
    shapes = _shapes()
    panel = {"xlim": (-1.1, 1.1), "ylim": (-1.1, 1.1), "xticks": [-1, 0, 1], "yticks": [-1, 0, 1]}
    clouds = {name: cloud_of(X, panel | {"aspect": "equal"}) for name, (X, _) in shapes.items()}
    run = cache(lambda shape, k: kmeans(shapes[shape][0], k))

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        for ax in left, right:
            clouds["rings"].frame_axes(ax)

        def frame(shape: str, k: int) -> None:
            cloud, made, result = clouds[shape], shapes[shape][1], run(shape, k)
            cloud.plot(left, made)
            left.set_title("The groups as they were made")
            cloud.plot(right, result.labels)
            # Hollow, so that a centroid does not hide a point that has it to itself.
            hollow = RING | {"markersize": 15, "markeredgewidth": 2}
            right.plot(*result.centroids.T, **hollow)
            right.set_title(
                f"k-means: mean s = {signed(silhouette(cloud.X, result.labels).mean())}"
            )

        return frame

    return live(
        draw,
        alt="Points coloured by their true group, beside the same points as k-means divides them.",
        shape=ToggleButtons(options=list(shapes), description="data"),
        k=IntSlider(2, min=2, max=6, description="clusters k"),
    )
