"""A real `firstfit lecture`, and a walk through its slides.

To check a lesson's slides, from the repository's root:

    python -m tests.harness.lecture NOTEBOOK OUT_DIR

That prints each fault, and writes contact sheets of every slide, fully revealed, as
OUT_DIR/sheet-N.png, with each slide alone as OUT_DIR/slide-NN.png. From Python:

    with chromium() as browser, running_lecture(4) as lecture:
        page = browser.new_page()
        open_lecture(page, lecture)
        go_to(page, 7)
        print(walk(page))
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image
from playwright.sync_api import TimeoutError as PageTimeout

from tests.harness.browser import chromium
from tests.harness.lab import PATIENCE, stop

SIZES = [(1920, 1080), (1280, 720)]
SHOWN = ".slide:not([hidden])"
_FAULTS = Path(__file__).with_name("slide_faults.js").read_text("utf-8")


@dataclass(frozen=True)
class Lecture:
    url: str  # with the token
    process: subprocess.Popen
    log: Path  # all that the command has printed
    started: float  # by time.perf_counter
    complaints: list = field(default_factory=list)  # the page's errors, and its calls elsewhere


@contextmanager
def running_lecture(lesson, *options, env=None):
    """Present a lesson, by number or path, apart from the user's own Jupyter set-up."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "lecture.log")
        private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], scratch)
        started = time.perf_counter()
        with log.open("wb") as output:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "firstfit",
                    "lecture",
                    str(lesson),
                    "--no-browser",
                    *options,
                ],
                env=os.environ | private | {"PYTHONUTF8": "1"} | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            while not (address := re.search(r"(http://\S+)\s", log.read_text("utf-8"))):
                if process.poll() is not None or time.perf_counter() > started + PATIENCE:
                    raise RuntimeError(f"The lecture did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.02)
            yield Lecture(address[1], process, log, started)
        finally:
            stop(process)


def open_lecture(page, lecture):
    """Open it with the network blocked, and wait until its formulas and demos are in place.

    Returns the seconds from the command to the first slide, and to that moment.
    """
    origin = lecture.url.split("/?")[0]

    def block(route):
        lecture.complaints.append(f"the page asked for {route.request.url}")
        route.abort()

    page.route(re.compile(f"^(?!{re.escape(origin)}/)https?:"), block)
    page.on("pageerror", lambda error: lecture.complaints.append(f"the page raised {error}"))
    page.on(
        "console",
        lambda said: (
            "Content Security Policy" in said.text and lecture.complaints.append(said.text)
        ),
    )
    page.goto(lecture.url, wait_until="commit")
    page.wait_for_selector(SHOWN, timeout=PATIENCE * 1000)
    first_slide = time.perf_counter() - lecture.started
    wait_until_ready(page)
    return first_slide, time.perf_counter() - lecture.started


def wait_until_ready(page):
    page.wait_for_selector(
        "body:is([data-state=ready], [data-state=stopped])", timeout=PATIENCE * 1000
    )


def slide_count(page):
    return page.locator(".slide").count()


def demo_slides(page):
    """The numbers of the slides that hold a live demo."""
    return page.locator(".slide").evaluate_all(
        "all => all.flatMap((one, i) => one.querySelector('.view .firstfit-demo') ? [i + 1] : [])"
    )


def go_to(page, number):
    """Show a slide, counted from 1, with all its steps revealed."""
    page.evaluate(
        """async number => {
            deck.go(number - 1, Infinity);
            await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
        }""",
        number,
    )


def walk(page, sizes=SIZES, pictures=None):
    """The faults of every slide at each size. `pictures` is a folder for the last size's slides."""
    faults = []
    for size in sizes:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        for number in range(1, slide_count(page) + 1):
            go_to(page, number)
            found = page.evaluate(_FAULTS)
            if size == sizes[-1] and pictures:
                page.screenshot(path=Path(pictures, f"slide-{number:02}.png"))
            found += _unresponsive(page, every_control=size == sizes[-1])
            title = page.locator(SHOWN).get_attribute("data-title")
            faults += [f"slide {number} ({title}) at {size[0]}×{size[1]}: {f}" for f in found]
    return faults


def _unresponsive(page, every_control):
    """Work the controls of the slide's demos as a lecturer would, and reset them."""
    faults = []
    for demo in page.locator(f"{SHOWN} .view .firstfit-demo").all():
        controls = demo.locator(
            "[role=slider], select, input[type=checkbox], .handle:first-child, "
            ".widget-toggle-buttons, .widget-radio-box"
        ).all()
        for control in controls if every_control else controls[:1]:
            name = control.evaluate(
                "node => node.ariaLabel ?? node.closest('.jupyter-widgets').innerText"
            )
            if fault := _try_control(page, demo, control):
                faults.append(f"unresponsive: the control {name[:40]!r} {fault}")
        demo.locator(".firstfit-reset").dispatch_event("click")
    return faults


def _try_control(page, demo, control):
    picture = demo.locator(".firstfit-picture").element_handle()
    # Each frame has ids of its own, even when it draws the same.
    seen = """p => [
        p.dataset.values,
        p.shadowRoot.querySelector('svg').innerHTML.replace(/(#| id=")[mp][0-9a-f]{10}/g, ''),
    ]"""
    page.wait_for_function("p => p.dataset.state !== 'waiting'", arg=picture)
    values, drawing = picture.evaluate(seen)
    tag = control.evaluate("node => node.tagName")
    if control.get_attribute("tabindex") or tag == "SELECT":
        # One step may change nothing, as when a threshold moves between two points.
        keys = ["ArrowRight", "ArrowDown", "ArrowUp", "End", "Home"]
        moves = [
            lambda key=key: control.press(key)
            for key in keys
            if key != "ArrowRight" or tag != "SELECT"
        ]
    elif tag == "INPUT":
        moves = [control.click]
    else:
        moves = [control.locator("button:not(.mod-active), input:not(:checked)").first.click]
    for move in moves:
        move()
        try:
            page.wait_for_function(
                "p => p.dataset.state !== 'waiting'", arg=picture, timeout=30_000
            )
        except PageTimeout:
            return "got no picture"
        if picture.get_attribute("data-state") == "error":
            return f"gave an error: {demo.locator('.firstfit-note').inner_text()}"
        now = picture.evaluate(seen)
        if now[0] != values and now[1] != drawing:
            return None
    return "does not change the picture"


def write_contact_sheets(folder, columns=3, rows=3, size=(640, 360), gap=8):
    slides = sorted(folder.glob("slide-*.png"))
    for sheet_number, start in enumerate(range(0, len(slides), columns * rows), start=1):
        cell = (size[0] + gap, size[1] + gap)
        sheet = Image.new("RGB", (columns * cell[0] + gap, rows * cell[1] + gap), "grey")
        for place, file in enumerate(slides[start : start + columns * rows]):
            with Image.open(file) as slide:
                corner = (gap + place % columns * cell[0], gap + place // columns * cell[1])
                sheet.paste(slide.resize(size, Image.Resampling.LANCZOS), corner)
        sheet.save(folder / f"sheet-{sheet_number}.png")


def main(notebook, folder):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for old in [*folder.glob("slide-[0-9]*.png"), *folder.glob("sheet-[0-9]*.png")]:
        old.unlink()
    with chromium() as browser, running_lecture(notebook) as lecture:
        page = browser.new_page()
        open_lecture(page, lecture)
        faults = walk(page, SIZES[-1:], folder) + lecture.complaints + cell_errors(lecture)
        print(f"{slide_count(page)} slides, {len(faults)} faults", *faults, sep="\n")
    write_contact_sheets(folder)
    print(*sorted(folder.glob("sheet-*.png")), sep="\n")
    return bool(faults)


def cell_errors(lecture):
    """What the command has said of cells that raised, skipped ones too."""
    return re.findall(r"^Cell \d+ raised .*", lecture.log.read_text("utf-8"), re.MULTILINE)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
