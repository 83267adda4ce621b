"""The fixed part of a figure, on which frames are drawn and then taken off again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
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
        self._draw = draw
        self._build()
        for ax in filter(Axes.has_data, self.axes):  # The others take the first frame's limits.
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
        self.watch()
        try:
            self._frame(**start)
        except Exception:  # Reported when this frame is drawn to be seen. Others may have titles.
            for ax in self.axes:
                ax.title.set_text(ax.get_title() or "Room")
        self._settle_layout()
        # A colour bar has a locator, which replaces some of its artists whenever it is asked.
        self._spoiled |= any(ax.get_axes_locator() is not None for ax in self.axes)
        self.clear()
        self._apply_layout()

    def play(self, values: Values) -> None:
        """Draw one frame. If it needs a function that is unfinished, say so over it."""
        try:
            self._frame(**values)
        except NotImplementedError as error:
            notice = f"Finish {_stub_name(error)} and run its cell.\nThen run this cell again."
            self.figure.text(0.5, 0.55, notice, ha="center", va="center", size=13, bbox=_NOTICE)

    def clear(self) -> None:
        """Take the frame off. If it changed the fixed part, that has to be drawn anew."""
        if self.disturbed():
            self._build()
            self._apply_layout()
            return
        for _, artist in self._added():
            artist.remove()
        for title, (state, font) in self._titles.items():
            vars(title).update(state)
            title.set_fontproperties(font)
        for cycle, state in self._cycles:
            vars(cycle).update(state)
        for ax, count in zip(self.axes, self._containers, strict=True):
            del ax.containers[count:]

    def moving(self) -> list[Placed]:
        titles = [title for title in self._titles if title.get_text()]
        return self._added() + [(title.axes, title) for title in titles]  # type: ignore[misc]

    def watch(self) -> None:
        """Take the fixed part as it is now. Matplotlib marks an artist stale when it is changed."""
        self._spoiled: bool = False
        self._outline = self._outline_now()
        self._watched = [part for _, artist in self.fixed for part in _parts(artist)]
        for part in self._watched:
            part.stale = False

    def disturbed(self) -> bool:
        return (
            self._spoiled
            or any(ax.name == "3d" for ax in self.axes)  # These sort their artists by distance.
            or any(part.stale for part in self._watched)
            or self._outline_now() != self._outline
        )

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """For laying out or saving the figure, which marks much of it stale."""
        spoiled = self.disturbed()
        try:
            yield
        finally:
            self.watch()
            self._spoiled = spoiled

    def _build(self) -> None:
        self.figure = Figure(dpi=svg.POINTS_PER_INCH)
        FigureCanvasAgg(self.figure)
        self._frame = self._draw(self.figure)
        if not callable(self._frame):
            raise Problem("draw(fig) must end with `return frame`, the function for one frame.")
        self._take_stock()

    def _take_stock(self) -> None:
        self.axes = list(self.figure.axes)
        # Setting a title changes an old artist and makes no new one, so titles always move.
        titles = [title for ax in self.axes for title in _titles(ax)] + self.figure.texts
        self._titles = {
            title: (dict(vars(title)), title.get_fontproperties().copy()) for title in titles
        }
        self.fixed = [placed for placed in self._everything() if placed[1] not in self._titles]
        self._known = {id(artist) for _, artist in self._everything()}
        self._cycles = [(of, dict(vars(of))) for ax in self.axes for of in _cycles(ax)]
        self._containers = [len(ax.containers) for ax in self.axes]

    def _everything(self) -> Iterator[Placed]:
        for child in self.figure.get_children():
            if isinstance(child, Axes) and child in self.axes:
                yield from ((child, artist) for artist in child.get_children())
            else:
                yield None, child

    def _added(self) -> list[Placed]:
        return [placed for placed in self._everything() if id(placed[1]) not in self._known]

    def _outline_now(self) -> list[object]:
        """What the fixed part's picture depends on, other than its own artists' properties."""
        limits = [ax.viewLim.bounds for ax in self.axes if not ax.get_autoscalex_on()]
        shapes = [(ax.get_aspect(), ax.axison) for ax in self.figure.axes]
        present = [id(artist) for _, artist in self._everything() if id(artist) in self._known]
        return [limits, shapes, present]

    def _settle_layout(self) -> None:
        """Note where everything goes, with room for what the first frame has drawn."""
        with self.unwatched():
            self._limits = [(ax.get_xlim(), ax.get_ylim()) for ax in self.axes]
            with suppress(ValueError):  # A formula that cannot be typeset is reported later too.
                if engine := self.figure.get_layout_engine():
                    engine.execute(self.figure)
            self._positions = [ax.get_position(original=True) for ax in self.axes]
            self._title_places = [title.get_position() for title in self._titles]

    def _apply_layout(self) -> None:
        self.figure.set_layout_engine("none")
        for ax, (xlim, ylim), place in zip(self.axes, self._limits, self._positions, strict=True):
            ax.set(xlim=xlim, ylim=ylim, position=place)
            locator: Any = ax.get_axes_locator()
            if locator:
                ax.set(position=locator(ax, None), axes_locator=None)
            ax.apply_aspect()
            _pin_legend(ax)
        for title, corner in zip(self._titles, self._title_places, strict=True):
            title.set_position(corner)
        self._take_stock()
        self.watch()


def _parts(artist: Artist) -> list[Artist]:
    if isinstance(artist, Axis):  # Asked for its children, it would work out its ticks again.
        return [artist, artist.label, *(tick.label1 for tick in artist.majorTicks)]
    return artist.findobj()


def _pin_legend(ax: Axes) -> None:
    """Stop a legend from looking for the best place anew in each frame."""
    if legend := ax.get_legend():
        corner, room = legend.get_window_extent().p0, legend.get_bbox_to_anchor()
        if all(room.size):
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
