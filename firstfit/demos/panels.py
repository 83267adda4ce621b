"""The panel that shows a demo's data, and the pieces that any panel needs."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from firstfit.figures import style
from firstfit.problem import Problem
from helpers.inputs import Indices, Matrix, Vector, as_vector, check_lengths

_SAMPLE_NOTE = "sample-note"
MOST_DRAWN = 600
RULE: style.Look = {"color": style.FAINT, "linewidth": 1}  # Marks a zero, or a half.
RING: style.Look = style.DOTS | {
    "markersize": 9,
    "mfc": "none",
    "markeredgewidth": 1,
    "mec": style.INK,
}


def as_text(name: object) -> str:
    """A user's name for something, short enough for a figure, and never read as a formula."""
    text = " ".join(str(name).split())
    return (text if len(text) <= 40 else text[:39] + "…").replace("$", r"\$")


def label_of(values: object, default: str) -> str:
    """The name of a pandas column. A plain array has none."""
    names = [getattr(values, "name", None), *getattr(values, "columns", ())]
    return as_text(next((name for name in names if name is not None), default))


def labels_of(X: object, d: int) -> list[str]:
    """The names of the d columns of X."""
    if d == 1:
        return [label_of(X, "x")]
    return [as_text(name) for name in getattr(X, "columns", (f"feature {j + 1}" for j in range(d)))]


def number(value: Any, digits: int = 3) -> str:
    """A number for a title, a tick or a slider: 0.0123, 49.7, 4,202, 1.2e9, −1e−8."""
    whole = 10 ** (digits - 1) <= abs(value) < 1e8
    text = f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0?", r"e\1", text).replace("-", "−")


def short(value: float) -> str:
    """Two digits, for a setting or a score."""
    return number(value, 2)


def signed(value: float) -> str:
    """Two decimals, for a score that may be negative."""
    return f"{value:z.2f}".replace("-", "−")


def affine(w: float, b: float) -> str:
    return f"{number(w)} x {'−' if b < 0 else '+'} {number(abs(b))}"


def span(values: ArrayLike, margin: float = 0.06) -> tuple[float, float]:
    """Axis limits that hold all the values."""
    low, high = float(np.min(values)), float(np.max(values))
    room = margin * (high - low) if high > low else abs(low) or 1.0
    return low - room, high + room


def drawn_rows(n: int, most: int = MOST_DRAWN, seed: int = 0) -> Indices:
    """The rows to draw: all of them, or a fixed sample of a large table."""
    return np.sort(np.random.default_rng(seed).permutation(n)[:most])


def say_sample(ax: Axes, drawn: int, n: int, used: int | None = None) -> None:
    """Own up to drawing only some of n rows, and to working with only `used` of them."""
    if used not in (None, n):
        words = f"{drawn:,} of {n:,} drawn; {used:,} used"
    elif drawn < n:
        words = f"{drawn:,} of {n:,} points drawn; all are fitted"
    else:
        return
    plate = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    ax.text(
        0.99,
        0.01,
        words,
        transform=ax.transAxes,
        ha="right",
        va="bottom",
        size=9,
        bbox=plate,
        gid=_SAMPLE_NOTE,
    )


def require_spread(values: Vector, name: str) -> None:
    if values.min() == values.max():
        raise Problem(f"Every {name} is {values[0]:g}. This demo needs values that differ.")


def segments(ax: Axes, x0: Any, y0: Any, x1: Any, y1: Any, **look: Any) -> None:
    """Many separate strokes as one line with gaps, which is far quicker than `ax.vlines`."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    ax.plot(np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), **look)


def bar(colour: str, width: float) -> style.Look:
    """The look that makes a stroke a bar, `width` points thick."""
    return {"color": colour, "linewidth": width, "solid_capstyle": "butt"}


def strands(ax: Axes, x: ArrayLike, rows: Matrix, **look: Any) -> None:
    """A curve for each row, as one line with gaps, which is quicker than a line for each."""
    gaps = np.full((len(rows), 1), np.nan)
    ax.plot(*(np.hstack([part, gaps]).ravel() for part in np.broadcast_arrays(x, rows)), **look)


def polygons(ax: Axes, corners: list[Any], **look: Any) -> None:
    """Many shapes as one artist, which is quicker than `ax.fill` for each."""
    ax.add_collection(PolyCollection(corners, **look), autolim=False)


def straight_line(ax: Axes, w: float, b: float, **look: Any) -> None:
    ends = np.array(ax.get_xlim())
    ax.plot(ends, w * ends + b, **look)


def key(ax: Axes, entries: dict[str, style.Look], **placement: Any) -> None:
    """A legend for things that the frames draw. Make it in `draw`, so that it is drawn once."""
    handles = [Line2D([], [], label=name, **look) for name, look in entries.items()]
    if any(text.get_gid() == _SAMPLE_NOTE for text in ax.texts):
        placement.setdefault("bbox_to_anchor", (0, 0.06, 1, 0.94))  # Stay above the note.
    ax.legend(handles=handles, **placement)


@dataclass(frozen=True)
class Scatter:
    """One feature and a target, as a demo's own copy, with their names."""

    x: Vector
    y: Vector
    axes: dict[str, Any]  # For `ax.set`.

    @cached_property
    def drawn(self) -> Indices:
        # With the seed of a split or of folds, the sample would hold only their first rows.
        return drawn_rows(len(self.x), seed=1000)

    def frame_axes(self, ax: Axes) -> None:
        ax.set(**self.axes)
        say_sample(ax, len(self.drawn), len(self.x))

    def plot(self, ax: Axes, **look: Any) -> None:
        self.frame_axes(ax)
        ax.plot(self.x[self.drawn], self.y[self.drawn], **style.DATA | look)


def scatter_of(
    x: ArrayLike, y: ArrayLike, overrides: dict[str, Any], margin: float = 0.06
) -> Scatter:
    """Check and copy a demo's x and y."""
    axes: dict[str, Any] = {"xlabel": label_of(x, "x"), "ylabel": label_of(y, "y")}
    x, y = as_vector(x, "x").copy(), as_vector(y).copy()
    check_lengths(x=x, y=y)
    require_spread(x, "x")
    require_spread(y, "y")
    return Scatter(x, y, axes | {"xlim": span(x, margin), "ylim": span(y, margin)} | overrides)
