"""Draws chosen artists as SVG.

This is matplotlib's own renderer, with shortcuts for what a frame mostly holds: paths, markers and
plain text. The browser pays for each `<use>`, each clip and each `opacity`, so the shortcuts write
bare paths that share one clip.
"""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import _path
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

POINTS_PER_INCH = 72
_IMAGE_DPI = 144
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_COMMANDS = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q", Path.CURVE4: "c"}

_glyphs: dict[str, str] = {}


def _relative(path: Path, transform: Any, decimals: int) -> str:
    """Path data that draws the same shape wherever the pen is put first."""
    pen = start = np.zeros(2)
    data = []
    for vertices, code in path.iter_segments(transform, simplify=False):
        if code == Path.CLOSEPOLY:
            data.append("z")
            pen = start
            continue
        points = vertices.reshape(-1, 2).round(decimals)
        moves = (points - pen).round(decimals).ravel().tolist()
        data.append(_COMMANDS[code] + " ".join(f"{move:g}" for move in moves))
        pen = points[-1]
        start = pen if code == Path.MOVETO else start
    return "".join(data)


def _apart(places: NDArray[np.float64], size: float) -> Iterable[list[list[float]]]:
    """Batches of markers that do not touch, each of which can therefore be drawn as one path.

    On a grid of squares of the markers' size, a batch takes one marker from every second square.
    """
    taken: Counter[tuple[int, int]] = Counter()
    batches = defaultdict(list)
    squares = (places // (size or 1)).astype(int).tolist()
    for (column, row), place in zip(squares, places.tolist(), strict=True):
        taken[column, row] += 1
        batches[taken[column, row], column % 2, row % 2].append(place)
    return batches.values()


class _Renderer(RendererSVG):
    def __init__(self, width: float, height: float, text: io.StringIO) -> None:
        super().__init__(width, height, text, image_dpi=_IMAGE_DPI, metadata=_NO_METADATA)
        self._text = text
        self._flip = np.array([[1, 0, 0], [0, -1, height], [0, 0, 1]])
        self._last_group: tuple[str, int] | None = None

    def _write(self, gc: Any, elements: str) -> None:
        clip = self._get_clip_attrs(gc).get("clip-path")
        if clip is None:
            self._text.write(elements)
            return
        if self._last_group == (clip, self._text.tell()):
            self._text.seek(self._text.tell() - len("</g>"))
        else:
            self._text.write(f'<g clip-path="{clip}">')
        self._text.write(f"{elements}</g>")
        self._last_group = (clip, self._text.tell())

    def _paint(self, gc: Any, face: Any) -> str:
        look = self._get_style_dict(gc, face)
        if "opacity" in look:
            look["fill-opacity"] = look["stroke-opacity"] = look.pop("opacity")
        return " ".join(f'{name}="{value}"' for name, value in look.items())

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        is_line = rgbFace is None and gc.get_hatch() is None
        data = _path.convert_to_string(  # type: ignore[attr-defined]
            path,
            Affine2D(self._flip @ transform.get_matrix()),
            (0.0, 0.0, self.width, self.height) if is_line else None,
            path.should_simplify and is_line,
            gc.get_sketch_params(),
            2,
            [b"M", b"L", b"Q", b"C", b"z"],
            False,
        )
        self._write(gc, f'<path d="{data.decode()}" {self._paint(gc, rgbFace)}/>')

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        radius = np.hypot(*marker_trans.transform(marker_path.vertices).T).max(initial=0)
        if marker_path is Path.unit_circle():
            r = round(marker_trans.get_matrix()[0, 0], 2)
            shape = f"m{-r} 0a{r} {r} 0 0 0 {2 * r} 0 {r} {r} 0 0 0 {-2 * r} 0z"
        else:
            shape = _relative(marker_path, marker_trans + Affine2D().scale(1, -1), 2)
        places = trans.transform(path.vertices) * (1, -1) + (0, self.height)
        places = places[(np.abs(places) < 2 * max(self.width, self.height)).all(axis=1)]
        paint = self._paint(gc, rgbFace)
        overlaps_show = "opacity" in paint or "stroke" in paint
        size = 2 * radius + gc.get_linewidth()
        marks = "".join(
            '<path d="' + "".join(f"M{x:.2f} {y:.2f}{shape}" for x, y in batch) + '"/>'
            for batch in (_apart(places, size) if overlaps_show else [places.tolist()])
        )
        self._write(gc, f"<g {paint}>{marks}</g>")

    def draw_path_collection(self, *args: Any, **kwargs: Any) -> None:
        RendererBase.draw_path_collection(self, *args, **kwargs)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        typesetter: Any = self._text2path
        placed, new, _ = typesetter.get_glyphs_with_font(
            typesetter._get_font(prop), s, glyph_map=_glyphs, return_new_glyphs_only=True
        )
        _glyphs.update({name: _relative(Path(*shape), None, 1) for name, shape in new.items()})
        data = "".join(f"M{left:.1f} {up:.1f}{_glyphs[name]}" for name, left, up, _ in placed)
        scale = prop.get_size_in_points() / typesetter.FONT_SCALE
        place = f"translate({x:.2f} {y:.2f})rotate({-angle:g})scale({scale:g} {-scale:g})"
        gc.set_linewidth(0)
        self._write(gc, f'<path d="{data}" transform="{place}" {self._paint(gc, gc.get_rgb())}/>')


def markup(figure: Figure, artists: Iterable[Artist]) -> str:
    """The inside of an `<svg>` whose units are points. The figure's dpi must be 72."""
    text = io.StringIO()
    width, height = figure.get_size_inches()
    vector = _Renderer(width * POINTS_PER_INCH, height * POINTS_PER_INCH, text)
    renderer: Any = MixedModeRenderer(figure, width, height, _IMAGE_DPI, vector)
    for artist in artists:
        artist.draw(renderer)
    Line2D([], []).draw(renderer)  # A rasterised artist is written out when a vector one follows.
    renderer.finalize()
    # The opening <defs> holds only a style rule, which the view's own style sheet repeats.
    return text.getvalue().partition("</defs>")[2].removesuffix("</svg>\n")
