"""Cuts a figure into SVG layers: fixed ones, drawn once, with room for moving ones between them.

There is a fixed layer for each z-order in use, and a moving artist goes just above the last of them
that matplotlib would have drawn before it. So the stack looks exactly like the plain figure.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.spines import Spine
from matplotlib.text import Text

from firstfit.figures import style, svg
from firstfit.figures.stage import Draw, Placed, Stage, Values
from firstfit.figures.still import Bundle, png_bundle

Depth = tuple[float, float]

WHOLE = "whole"  # The slot of a frame that replaces the fixed layers too.
_LOWEST, _HIGHEST = float("-inf"), float("inf")


class Layers:
    def __init__(self, draw: Draw, start: Values) -> None:
        with style.applied():
            self.stage = Stage(draw, start)
            axes = self.stage.axes
            self.size = tuple(self.stage.figure.bbox.size)
            # A panel that lies on others, such as a twin, is drawn after the whole of them.
            self._ranks = [
                sum(ax.bbox.fully_overlaps(under.bbox) for under in axes[:index])
                for index, ax in enumerate(axes)
            ]
            shown = sorted(filter(_is_shown, self.stage.fixed), key=self._depth)
            self._depths = sorted({self._depth(placed) for placed in shown})
            with self.stage.unwatched():
                self.fixed = [self._markup(placed) for _, placed in groupby(shown, self._depth)]

    def frame(self, values: Values) -> tuple[dict[str, str], str]:
        """The moving layers, each by the index of the fixed layer below it, and their words."""
        with self.playing(values) as figure:
            moving = sorted(self.stage.moving(), key=self._depth)
            texts = (artist.get_text() for _, artist in moving if isinstance(artist, Text))
            words = ". ".join(filter(None, texts))
            if self.stage.disturbed():
                with self.stage.unwatched():
                    return {WHOLE: svg.markup(figure, [figure])}, words
            slots = groupby(moving, self._slot)
            return {slot: self._markup(placed) for slot, placed in slots}, words

    @contextmanager
    def playing(self, values: Values) -> Iterator[Figure]:
        """The figure with a frame on it."""
        with style.applied():
            try:
                self.stage.play(values)
                yield self.stage.figure
            finally:
                self.stage.clear()

    def poster(self, values: Values, alt: str) -> Bundle:
        """The whole picture as a PNG, for a notebook that is read without a kernel."""
        with suppress(Exception), self.playing(values) as figure, self.stage.unwatched():
            return png_bundle(figure, alt)
        with self.stage.unwatched():  # The frame failed, and the view says why.
            return png_bundle(self.stage.figure, alt)

    def _depth(self, placed: Placed) -> Depth:
        ax, artist = placed
        if ax is None:
            return (_LOWEST if artist is self.stage.figure.patch else _HIGHEST), artist.zorder
        rank = self._ranks[self.stage.axes.index(ax)]
        return rank, _LOWEST if artist is ax.patch else artist.zorder

    def _slot(self, placed: Placed) -> str:
        return str(bisect_right(self._depths, self._depth(placed)) - 1)

    def _markup(self, placed: Iterable[Placed]) -> str:
        return svg.markup(self.stage.figure, (artist for _, artist in placed))


def _is_shown(placed: Placed) -> bool:
    """Whether `Axes.draw` would draw this artist."""
    ax, artist = placed
    if not isinstance(ax, Axes):
        return True
    if isinstance(artist, Spine) or artist is ax.patch:
        return ax.get_visible() and ax.axison and ax.get_frame_on()
    return ax.get_visible() and (ax.axison or not isinstance(artist, Axis))
