"""Records the README's animation from a real JupyterLab: `python scripts/record_animation.py`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.harness.browser import chromium
from tests.harness.lab import open_notebook, run_all, running_lab, write_notebook

CELL = """
import helpers
from firstfit import datasets, demos

sea = datasets.el_nino().tail(60)
held_out = helpers.split_rows(60, held_out=0.4, seed=3)[1]
demos.ridge_penalty(sea["time (years)"], sea["sea temperature (°C)"], held_out)
"""


def main() -> None:
    pictures = []
    with tempfile.TemporaryDirectory() as name, chromium() as browser, running_lab(name) as lab:
        write_notebook(lab.folder / "ridge.ipynb", [CELL])
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        open_notebook(page, lab, "ridge.ipynb")
        run_all(page)
        demo = page.locator(".firstfit-demo")
        handle = demo.locator(".noUi-handle")
        while handle.get_attribute("aria-valuenow") != handle.get_attribute("aria-valuemax"):
            handle.press("ArrowRight")
            demo.locator("[data-state=ready]").wait_for()
            pictures.append(Image.open(io.BytesIO(demo.screenshot())).quantize(64))
    first, *rest = pictures + pictures[-2:0:-1]
    target = Path(__file__).parents[1] / "docs" / "ridge.gif"
    first.save(target, save_all=True, append_images=rest, duration=90, loop=0, optimize=True)


if __name__ == "__main__":
    main()
