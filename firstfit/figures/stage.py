"""The fixed part of a figure, on which frames are drawn and then taken off again."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from firstfit.figures import style, svg
from firstfit.problem import Problem

Frame = Callable[..., object]
Draw = Callable[[Figure], Frame]
Values = dict[str, Any]
Placed = tuple[Axes | None, Artist]  # An artist, with the Axes that holds it.

_NOTICE = {"boxstyle": "round,pad=0.7", "facecolor": "#fff8e6", "edgecolor": style.ORANGE}


class Unfinished(NotImplementedError):
    """A function that the figure needs is still a stub. The argument is the function's name."""


class Stage:
    def __init__(self, draw: Draw, start: Values) -> None:
        """Draw the fixed part, and settle its limits and layout for the frame at `start`."""
        self.figure = Figure(dpi=svg.POINTS_PER_INCH)
        FigureCanvasAgg(self.figure)
        self._frame = draw(self.figure)
        if not callable(self._frame):
            raise Problem("draw(fig) must end with `return frame`, the function for one frame.")
        self._axes = list(self.figure.axes)
        # Setting a title changes an old artist and makes no new one, so titles always move.
        titles = [title for ax in self._axes for title in _titles(ax)] + self.figure.texts
        self._titles = {
            title: (dict(vars(title)), title.get_fontproperties().copy()) for title in titles
        }
        self.fixed = [placed for placed in self._everything() if placed[1] not in self._titles]
        self._known = {id(artist) for _, artist in self._everything()}
        self._cycles = [(of, dict(vars(of))) for ax in self._axes for of in _cycles(ax)]
        self._containers = [len(ax.containers) for ax in self._axes]
        self._lay_out(start)

    def play(self, values: Values) -> None:
        """Draw one frame. If it needs a function that is unfinished, say so over it."""
        try:
            self._frame(**values)
        except NotImplementedError as error:
            notice = f"Finish {_stub_name(error)} and run its cell.\nThen run this cell again."
            self.figure.text(0.5, 0.55, notice, ha="center", va="center", size=13, bbox=_NOTICE)

    def clear(self) -> None:
        for _, artist in self._added():
            artist.remove()
        for title, (state, font) in self._titles.items():
            vars(title).update(state)
            title.set_fontproperties(font)
        for cycle, state in self._cycles:
            vars(cycle).update(state)
        for ax, count in zip(self._axes, self._containers, strict=True):
            del ax.containers[count:]

    def moving(self) -> list[Placed]:
        titles = [title for title in self._titles if title.get_text()]
        return self._added() + [(title.axes, title) for title in titles]  # type: ignore[misc]

    def outline(self) -> list[object]:
        """What the fixed part's picture depends on, other than its own artists' properties."""
        return [
            (ax.get_xlim(), ax.get_ylim(), ax.get_aspect(), ax.axison, id(ax.xaxis.major.formatter))
            for ax in self.figure.axes
        ] + [id(artist) for _, artist in self._everything() if id(artist) in self._known]

    def _everything(self) -> Iterator[Placed]:
        for child in self.figure.get_children():
            if isinstance(child, Axes) and child in self._axes:
                yield from ((child, artist) for artist in child.get_children())
            else:
                yield None, child

    def _added(self) -> list[Placed]:
        return [placed for placed in self._everything() if id(placed[1]) not in self._known]

    def _lay_out(self, start: Values) -> None:
        for ax in filter(Axes.has_data, self._axes):
            _freeze(ax)
        with suppress(Exception):  # The error is reported when this frame is drawn to be seen.
            self._frame(**start)
        drew = bool(self._added())
        for ax in self._axes:
            _freeze(ax)
            if not drew and not ax.get_title():
                ax.title.set_text("Room")
        engine = self.figure.get_layout_engine()
        with suppress(ValueError):  # Likewise, a formula that cannot be typeset.
            if engine is not None:
                engine.execute(self.figure)
            self.figure.set_layout_engine("none")
            for ax in self._axes:
                ax.get_tightbbox(bbox_extra_artists=[])  # Places the title and the axis labels.
                _pin_legend(ax)
        for title, (state, _) in self._titles.items():
            state["_x"], state["_y"] = title.get_position()
        self.clear()


def _freeze(ax: Axes) -> None:
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())


def _pin_legend(ax: Axes) -> None:
    """Stop a legend from looking for the best place anew in each frame."""
    if legend := ax.get_legend():
        corner, room = legend.get_window_extent().p0, legend.get_bbox_to_anchor()
        if room.size.all():
            legend.set_loc(tuple((corner - room.p0) / room.size))


def _titles(ax: Any) -> list[Text]:
    return [ax.title, ax._left_title, ax._right_title]


def _cycles(ax: Any) -> list[Any]:
    """The objects that hold the position of an Axes in its two colour cycles."""
    return [getattr(of, "_prop_cycle", of) for of in (ax._get_lines, ax._get_patches_for_fill)]


def _stub_name(error: NotImplementedError) -> str:
    if isinstance(error, Unfinished):
        return str(error)
    trace: Any = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return str(trace.tb_frame.f_code.co_name)
