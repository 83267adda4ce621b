"""Compares a demo's stack of layers with matplotlib's own SVG of the whole figure, in a browser."""

import io

import numpy as np
from PIL import Image, ImageFilter

from firstfit.figures import style
from firstfit.figures.layers import WHOLE


def differing_share(page, demo, values):
    """The share of pixels that clearly differ. A slight blur forgives the edges' anti-aliasing."""
    plain = io.StringIO()
    with style.applied():
        moving, _ = demo._layers.frame(values)
        demo.snapshot(**values).savefig(plain, format="svg", dpi=144)
    stack = "".join(svg + moving.get(str(at), "") for at, svg in enumerate(demo._layers.fixed))
    width, height = demo._layers.size
    layered = (
        f'<svg width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'stroke-linejoin="round">{moving.get(WHOLE, stack)}</svg>'
    )
    ours, theirs = (_pixels(page, svg) for svg in (layered, plain.getvalue()))
    return np.mean(np.abs(ours - theirs).max(axis=2) > 24)


def _pixels(page, svg):
    page.set_content(svg[svg.index("<svg") :])
    image = Image.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB")
    return np.asarray(image.filter(ImageFilter.GaussianBlur(0.8)), dtype=int)
