"""A picture that does not move, with its alt text."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from firstfit.figures import style

CSS_PIXELS_PER_INCH = 96
_DPI = 120

Bundle = tuple[dict[str, Any], dict[str, Any]]


def png_bundle(figure: Figure, alt: str) -> Bundle:
    """The figure as a notebook stores it: its data by MIME type, and their metadata."""
    png = io.BytesIO()
    own_dpi, figure.dpi = figure.dpi, _DPI
    try:  # `savefig` would draw it twice.
        FigureCanvasAgg(figure).print_png(png, metadata={"Software": None})
    finally:
        figure.dpi = own_dpi
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt}
    width = round(figure.get_figwidth() * CSS_PIXELS_PER_INCH)
    return data, {"image/png": {"alt": alt, "width": width}}


@dataclass(frozen=True)
class Still:
    figure: Figure
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        with style.applied():
            return png_bundle(self.figure, self.alt)


def still(draw: Callable[[Figure], object], *, alt: str) -> Still:
    """What `draw(fig)` draws, in the course's style."""
    with style.applied():
        figure = Figure()
        draw(figure)
    return Still(figure, alt)
