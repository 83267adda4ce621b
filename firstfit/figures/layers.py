"""Cuts a figure into SVG layers: fixed ones, drawn once, with room for moving ones between them.

There is a fixed layer for each z-order in use, and a moving artist goes just above the last of them
that matplotlib would have drawn before it. So the stack looks exactly like the plain figure.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.spines import Spine
from matplotlib.text import Text

from firstfit.figures import svg
from firstfit.figures.stage import Draw, Placed, Stage, Values
from firstfit.figures.still import Bundle, png_bundle

Depth = tuple[float, float]

WHOLE = "whole"  # The slot of a frame that replaces the fixed layers too.
_LOWEST, _HIGHEST = float("-inf"), float("inf")


class Layers:
    def __init__(self, draw: Draw, start: Values) -> None:
        self._draw, self._start = draw, start
        self._set_stage()
        self.size = tuple(self.stage.figure.bbox.size)
        shown = sorted(filter(_is_shown, self.stage.fixed), key=self._depth)
        self._depths, self.fixed = [], []
        for depth, placed in groupby(shown, self._depth):
            self._depths.append(depth)
            self.fixed.append(self._markup(list(placed)))
        self._watch()

    def frame(self, values: Values) -> tuple[dict[str, str], str]:
        """The moving layers, each by the index of the fixed layer below it, and their words."""
        with self.playing(values) as figure:
            moving = sorted(self.stage.moving(), key=self._depth)
            texts = (artist.get_text() for _, artist in moving if isinstance(artist, Text))
            words = ". ".join(filter(None, texts))
            if self._disturbed():
                return {WHOLE: svg.markup(figure, [figure])}, words
            slots = groupby(moving, self._slot)
            return {slot: self._markup(list(placed)) for slot, placed in slots}, words

    @contextmanager
    def playing(self, values: Values) -> Iterator[Figure]:
        """The figure with a frame on it. One that changes the fixed part costs a new stage."""
        try:
            self.stage.play(values)
            yield self.stage.figure
        finally:
            if self._disturbed():
                self._set_stage()
                self._watch()
            else:
                self.stage.clear()

    def poster(self, values: Values, alt: str) -> Bundle:
        """The whole picture as a PNG, for a notebook that is read without a kernel."""
        try:
            with self.playing(values) as figure:
                disturbed = self._disturbed()
                bundle = png_bundle(figure, alt)
                if not disturbed:
                    self._watch()  # Saving a figure marks much of it stale.
                return bundle
        except Exception:  # The view shows the error.
            return png_bundle(self.stage.figure, alt)

    def _set_stage(self) -> None:
        self.stage = Stage(self._draw, self._start)
        axes = self.stage.figure.axes
        self._ranks = {
            ax: sum(ax.bbox.fully_overlaps(under.bbox) for under in axes[:index])
            for index, ax in enumerate(axes)
        }

    def _watch(self) -> None:
        """Matplotlib marks an artist stale whenever one of its properties is set."""
        self._outline = self.stage.outline()
        self._watched: list[Artist] = [
            part for _, artist in self.stage.fixed for part in artist.findobj()
        ]
        for part in self._watched:
            part.stale = False

    def _disturbed(self) -> bool:
        return (
            any(ax.name == "3d" for ax in self._ranks)  # These sort their artists by distance.
            or any(part.stale for part in self._watched)
            or self.stage.outline() != self._outline
        )

    def _depth(self, placed: Placed) -> Depth:
        ax, artist = placed
        if ax is None:
            return (_LOWEST if artist is self.stage.figure.patch else _HIGHEST), artist.zorder
        return self._ranks[ax], _LOWEST if artist is ax.patch else artist.zorder

    def _slot(self, placed: Placed) -> str:
        return str(bisect_right(self._depths, self._depth(placed)) - 1)

    def _markup(self, placed: list[Placed]) -> str:
        return svg.markup(self.stage.figure, (artist for _, artist in placed))


def _is_shown(placed: Placed) -> bool:
    """Whether `Axes.draw` would draw this artist."""
    ax, artist = placed
    if not isinstance(ax, Axes):
        return True
    if isinstance(artist, Spine) or artist is ax.patch:
        return ax.get_visible() and ax.axison and ax.get_frame_on()
    return ax.get_visible() and (ax.axison or not isinstance(artist, Axis))
