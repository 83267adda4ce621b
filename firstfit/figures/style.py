"""The look of every figure. The same thing has the same colour, and colour is never the only cue.

The hues are Okabe and Ito's, which readers with any common colour blindness can tell apart.
"""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
from cycler import cycler

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY, OLIVE, WINE = "#cc79a7", "#56b4e9", "#999933", "#882255"
INK, GREY, FAINT = "#222222", "#6b7280", "#c9ced6"

COLOURS = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, OLIVE, WINE, GREY, "#332288")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "p")

Look = dict[str, Any]

# For `ax.plot(x, y, **LOOK)`. One line of markers draws many times faster than `ax.scatter`.
DOTS: Look = {"linestyle": "none", "marker": "o", "markersize": 4.5, "markeredgewidth": 0}
DATA: Look = DOTS | {"color": GREY, "alpha": 0.7}
HELD_OUT: Look = DOTS | {"color": ORANGE, "marker": "^", "markersize": 5.5}
FIT: Look = {"color": BLUE, "linewidth": 2.4}
ERROR: Look = {"color": RED, "linewidth": 1.2}
GUIDE: Look = {"color": GREY, "linewidth": 1.2, "linestyle": "--"}
TRAINING_CURVE: Look = {"color": BLUE, "linewidth": 2}
HELD_OUT_CURVE: Look = {"color": ORANGE, "linewidth": 2, "linestyle": (0, (4, 1.5))}
NOW: Look = DOTS | {"color": BLUE, "markersize": 9, "markeredgewidth": 1.2, "mec": "white"}
BEST: Look = DOTS | {"color": INK, "marker": "*", "markersize": 12}

SETTINGS: dict[Any, Any] = {
    "figure.figsize": (9.6, 3.9),
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
    "font.size": 11,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlesize": 11.5,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.offset_threshold": 6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "legend.fontsize": 10,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.handletextpad": 0.5,
    "image.aspect": "auto",
}


def group(index: int) -> Look:
    """The dots of one class or cluster."""
    return DOTS | {"color": COLOURS[index % 10], "marker": MARKERS[index % 10], "alpha": 0.8}


def applied() -> AbstractContextManager[None]:
    return mpl.rc_context(SETTINGS)
