"""Demos for k-means: the loss, the two moves, the start, and the choice of k."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from ipywidgets import IntSlider, Play, ToggleButtons
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import helpers
from firstfit.demos.clusters import Cloud, cloud_of, colour, draw_territories
from firstfit.demos.learner import adopt
from firstfit.demos.panels import RING, key, number, polygons, segments, signed, strands
from firstfit.figures import Frame, Live, Points, live, style
from firstfit.problem import Problem
from helpers import Clustering, Stage, kmeans, silhouette, squared_distances, wcss
from helpers.inputs import Indices, Matrix, Vector, as_new_points

__all__ = ["choose_k", "kmeans_steps", "many_starts", "place_centroids"]

_MOST_MOVES, _RUNS = 30, 40


def _start(cloud: Cloud, start: ArrayLike | None) -> Matrix:
    """The centroids to drag: those given, or three of the points."""
    if cloud.X.shape[1] != 2:
        raise Problem(f"Dragging centroids takes two features, and X has {cloud.X.shape[1]}.")
    if start is not None:
        return as_new_points(start, 2, name="start")
    distinct = np.unique(cloud.places, axis=0)
    return helpers.random_start(distinct, min(3, len(distinct)), np.random.default_rng(0))


def place_centroids(
    X: ArrayLike,
    start: ArrayLike | None = None,
    *,
    assign: Callable[..., Any] = helpers.assign,
    **axes: Any,
) -> Live:
    """Drag centroids to lower the WCSS. `assign(X, centroids)` gives each point's cluster."""
    cloud, assign = cloud_of(X, axes, most=None), adopt(assign)
    first = _start(cloud, start)
    best, total = kmeans(cloud.X, len(first), restarts=3).wcss, kmeans(cloud.X, 1, restarts=1).wcss

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(3, 2))
        cloud.frame_axes(left)
        right.axhline(best, **style.GUIDE)
        right.set(xlim=(-1, 1), ylim=(0, 1.25 * total), xticks=[])
        right.set(ylabel="squared distances, cluster by cluster")
        key(right, {f"best for k = {len(first)}: {number(best)}": style.GUIDE}, loc="upper right")

        def frame(centroids: Matrix) -> None:
            if len(centroids) == 0:
                left.plot(*cloud.places.T, **style.DATA)
                left.set_title("Click to add a centroid")
                return
            labels = np.ravel(assign(cloud.X, centroids)).astype(int)
            own = centroids[labels[cloud.drawn]]
            segments(left, *cloud.places.T, *own.T, color=style.FAINT, linewidth=0.6, zorder=1)
            cloud.plot(left, labels)
            cloud.plot_centroids(left, centroids)
            left.set_title(f"k = {len(centroids)}")
            parts = [
                wcss(cloud.X[labels == j], centroids, labels[labels == j])
                for j in range(len(centroids))
            ]
            tops = np.cumsum(parts)
            blocks = [
                [(-0.8, top - part), (-0.2, top - part), (-0.2, top), (-0.8, top)]
                for part, top in zip(parts, tops, strict=True)
            ]
            polygons(right, blocks, facecolors=list(map(colour, range(len(parts)))), linewidths=0)
            right.set_title(f"WCSS = {number(tops[-1])}")

        return frame

    return live(
        draw,
        alt="Points joined to the nearest of several centroids that can be dragged, and a bar that "
        "stacks up each cluster's squared distances.",
        centroids=Points(first, description="centroid"),
    )


def kmeans_steps(X: ArrayLike, start: ArrayLike | None = None, **axes: Any) -> Live:
    """Assign and update, a move at a time, from centroids that can be dragged."""
    cloud = cloud_of(X, axes)
    first, total = _start(cloud, start), kmeans(cloud.X, 1, restarts=1).wcss
    origin = RING | {"marker": "s", "markersize": 11, "mfc": "white", "markeredgewidth": 1.6}
    looks = {
        "assign": style.DOTS | {"color": style.INK, "markersize": 6},
        "update": style.DOTS | {"color": style.RED, "marker": "X", "markersize": 8},
    }

    @lru_cache(maxsize=8)
    def history_from(start: bytes) -> tuple[Stage, ...]:
        return kmeans(cloud.X, len(first), init=np.frombuffer(start).reshape(-1, 2)).history

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2)
        cloud.frame_axes(left)
        right.set(xlim=(0, _MOST_MOVES + 1), ylim=(0, 1.1 * total), xlabel="step", ylabel="WCSS")
        key(right, {f"after {move}": look for move, look in looks.items()}, loc="upper right")

        def frame(start: Matrix, step: int) -> None:
            history = history_from(start.tobytes())
            done = history[:step]
            if not done:
                left.plot(*cloud.places.T, **style.DATA)
                cloud.plot_centroids(left, start)
                left.set_title("The start: drag the centroids")
                right.set_title("No point has a cluster yet")
                return
            now = done[-1]
            # The borders are those that made the labels, so an update leaves them behind.
            draw_territories(left, done[-1 if now.move == "assign" else -2].centroids)
            cloud.plot(left, now.labels)
            trails = np.transpose([stage.centroids for stage in done])
            strands(left, *trails, color=style.INK, linewidth=1.5, zorder=3)
            left.plot(*start.T, **origin, zorder=3)
            cloud.plot_centroids(left, now.centroids)
            if now.move == "update":
                left.set_title("Update: centroids move to their means")
            elif len(done) == 1:
                left.set_title("Assign: points join the nearest centroid")
            else:
                moved = now.labels != done[-2].labels
                left.plot(*cloud.places[moved[cloud.drawn]].T, **RING)
                count = f"{moved.sum():,} changed cluster"
                left.set_title(f"Assign: {count}" if moved.any() else "Assign: no change, so stop")
            curve = np.array([(index + 1, stage.wcss) for index, stage in enumerate(done)])
            right.plot(*curve.T, color=style.GREY, linewidth=1.2)
            right.plot(*curve[0::2].T, **looks["assign"])
            right.plot(*curve[1::2].T, **looks["update"])
            right.set_title(f"WCSS = {number(now.wcss, 4)} at step {len(done)}")

        return frame

    return live(
        draw,
        alt="Points coloured by cluster, with the trails of the centroids, beside a curve of the "
        "WCSS that falls at every step.",
        start=Points(first, add=False, description="centroid"),
        step=Play(1, min=0, max=_MOST_MOVES, interval=700, description="step"),
    )


def many_starts(X: ArrayLike, k: int, **axes: Any) -> Live:
    """Where runs from random points end, and where runs from k-means++ do."""
    cloud = cloud_of(X, axes)
    looks = {
        "random": style.HELD_OUT,
        "k-means++": style.DOTS | {"color": style.BLUE, "marker": "s"},
    }
    runs = {
        init: [kmeans(cloud.X, k, init=init, restarts=1, seed=seed) for seed in range(_RUNS)]
        for init in looks
    }
    ends = {init: np.array([run.wcss for run in runs[init]]) for init in looks}
    least, most = np.min(list(ends.values())), np.max(list(ends.values()))
    ring = RING | {"markersize": 13, "markeredgewidth": 1.6}

    def draw(fig: Figure) -> Frame:
        left, right = fig.subplots(1, 2, width_ratios=(2, 3))
        cloud.frame_axes(left)
        right.axhline(least, **style.GUIDE)
        right.set(xlim=(0, _RUNS + 1), ylim=(0, 1.1 * most or 1))
        right.set(xlabel="run", ylabel="WCSS at the end")

        def frame(init: str, run: int) -> None:
            result = runs[init][run - 1]
            if cloud.X.shape[1] == 2:
                draw_territories(left, result.centroids)
            cloud.plot(left, result.labels)
            cloud.plot_centroids(left, result.centroids)
            left.set_title(f"WCSS = {number(result.wcss)}")
            right.plot(np.arange(1, _RUNS + 1), ends[init], **looks[init] | {"markersize": 6})
            right.plot(run, result.wcss, **ring)
            good = np.sum(ends[init] <= 1.01 * least)
            right.set_title(f"{good} of {_RUNS} runs end within 1% of the best")

        return frame

    return live(
        draw,
        alt=f"The clusters that one run ends with, beside the final WCSS of {_RUNS} runs.",
        init=ToggleButtons(options=list(looks), description="start"),
        run=IntSlider(1, min=1, max=_RUNS, description="run"),
    )


def choose_k(X: ArrayLike, *, k: int = 2, most: int = 8, **axes: Any) -> Live:
    """The clusters, the elbow and the silhouettes, for each k from 1 to `most`."""
    cloud = cloud_of(X, axes)
    ks = range(1, min(most, len(np.unique(cloud.X, axis=0))) + 1)
    runs = [kmeans(cloud.X, count) for count in ks]
    numbered = _steady_numbers(runs)
    scores = {count: silhouette(cloud.X, numbered[count - 1][1]) for count in ks[1:]}
    means = [values.mean() for values in scores.values()]
    lowest = min(-0.2, *(values.min() for values in scores.values()))
    curve: style.Look = style.TRAINING_CURVE | {"color": style.GREY, "marker": "o", "markersize": 4}

    def draw(fig: Figure) -> Frame:
        panels = fig.subplot_mosaic("AES\nAMS", width_ratios=(5, 3.2, 3))
        left, elbow, mean, right = (panels[letter] for letter in "AEMS")
        cloud.frame_axes(left)
        elbow.plot(ks, [run.wcss for run in runs], **curve)
        elbow.set(ylim=(0, 1.1 * runs[0].wcss), ylabel="WCSS")
        mean.plot(ks[1:], means, **curve)
        mean.set(ylim=(min(0, *means), min(1.1, 1.25 * max(*means, 0.1))), xlabel="k")
        mean.set(ylabel="mean s")
        for ax in elbow, mean:
            ax.set(xlim=(0.5, ks[-1] + 0.5), xticks=ks[:: -(-len(ks) // 10)])
        right.set(xlim=(lowest, 1), ylim=(1.02, -0.02), yticks=[], xlabel="silhouette s")
        right.set(ylabel="points, cluster by cluster")
        right.axvline(0, color=style.INK, linewidth=0.8)

        def frame(k: int) -> None:
            centroids, labels = numbered[k - 1]
            cloud.plot(left, labels)
            cloud.plot_centroids(left, centroids)
            d = cloud.X.shape[1]
            left.set_title(f"k = {k}" + f", showing 2 of {d} features" * (d > 2))
            elbow.plot(k, runs[k - 1].wcss, **style.NOW)
            elbow.set_title(f"WCSS = {number(runs[k - 1].wcss)}")
            if k == 1:
                right.set_title("s needs two clusters")
                return
            mean.plot(k, scores[k].mean(), **style.NOW)
            _draw_silhouettes(right, scores[k], labels)
            right.set_title(f"mean s = {signed(scores[k].mean())}")

        return frame

    return live(
        draw,
        alt="Points in k clusters, the WCSS and the mean silhouette against k, and each point's "
        "silhouette, sorted within its cluster.",
        k=IntSlider(k, min=1, max=ks[-1], description="clusters k"),
    )


def _steady_numbers(runs: list[Clustering]) -> list[tuple[Matrix, Indices]]:
    """Each run's centroids and labels, renumbered so that colours stay put as k grows."""
    numbered = [(runs[0].centroids, runs[0].labels)]
    for run in runs[1:]:
        gaps = squared_distances(numbered[-1][0], run.centroids)
        order = np.full(len(run.centroids), -1)
        for _ in range(len(gaps)):
            old, new = np.unravel_index(gaps.argmin(), gaps.shape)
            order[old], gaps[old], gaps[:, new] = new, np.inf, np.inf
        order[-1] = np.setdiff1d(np.arange(len(order)), order)[0]
        numbered.append((run.centroids[order], np.argsort(order)[run.labels]))
    return numbered


def _draw_silhouettes(ax: Axes, scores: Vector, labels: Indices) -> None:
    """A band for each cluster, as tall as its share of the points."""
    top, bands, clusters = 0.0, [], np.unique(labels)
    for cluster in clusters:
        own = np.sort(scores[labels == cluster])[::-1]
        bottom = top + len(own) / len(scores)
        widths = own[np.linspace(0, len(own) - 1, 80).round().astype(int)]
        heights = np.linspace(top, bottom, 80)
        bands.append(np.vstack([(0, top), np.column_stack([widths, heights]), (0, bottom)]))
        top = bottom
    polygons(ax, bands, facecolors=list(map(colour, clusters)), edgecolors="white", linewidths=0.6)
    ax.plot([scores.mean()] * 2, [0, 1], "--", color=style.INK, linewidth=1.2)
