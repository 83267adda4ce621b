"""Times sliders in a real JupyterLab and a real lecture: `python benchmarks/sliders.py [PART…]`.

The parts are peers, lessons, lectures and strain; with none named, all run. Numbers name the
lessons to time. The method is in docs/benchmarks.md.
"""

import statistics
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import nbformat

from benchmarks.slider_parts import peers, strain, timing
from benchmarks.slider_parts.proxy import distant
from firstfit.lessons import bundled_lessons
from tests.harness.browser import chromium
from tests.harness.lab import open_notebook, run_all, running_lab, write_notebook
from tests.harness.lecture import SHOWN, demo_slides, go_to, open_lecture, running_lecture
from tests.harness.lessons import solved

FINE_STEP = 0.001  # So many stops that a far one cannot have been fetched.


def row(*cells):
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)


def heading(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


@contextmanager
def running(browser, lab, name):
    """A page with this notebook run. Its kernel ends with it, and disturbs no later timing."""
    page = timing.new_page(browser)
    open_notebook(page, lab, name)
    run_all(page)
    yield page
    page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    page.close()


@contextmanager
def showing(browser, lab, source):
    """The output of a one-cell notebook, in view for a second."""
    write_notebook(lab.folder / "demo.ipynb", [source])
    with running(browser, lab, "demo.ipynb") as page:
        output = page.locator(".jp-Cell-outputArea").first
        output.locator(".noUi-handle").wait_for()
        output.locator("img, canvas, svg").first.wait_for(state="attached")
        timing.look_at(output)
        yield output


def time_peers(browser, lab):
    """Returns the fastest peer's time from a key press to pixels."""
    heading("Way", "Key press, ms", "Drag, frames a second", "Moving after release, ms", "Jump, ms")
    presses = {}
    for way in peers.WAYS:
        with showing(browser, lab, peers.cell(way)) as output:
            handle = output.locator(".noUi-handle")
            presses[way] = timing.key_press(handle, 25)
            dragged = timing.drag(handle)
        with showing(browser, lab, peers.cell(way, FINE_STEP)) as output:
            row(way, presses[way], *map(float, dragged), timing.jump(output))
    with distant(lab.port, 0.08) as port:
        far = replace(lab, url=lab.url.replace(str(lab.port), str(port)))
        with showing(browser, far, peers.cell("live")) as output:
            handle = output.locator(".noUi-handle")
            pressed = timing.key_press(handle, 25)
            row("live, 80 ms away", pressed, *map(float, timing.drag(handle)), "")
    return min(time for way, time in presses.items() if way != "live")


def time_demo(demo, where):
    """Each slider's median time from a key press to pixels."""
    times = {}
    for handle in demo.locator(".noUi-handle").all():
        timing.look_at(demo)
        name = f"{where}, {handle.get_attribute('aria-label')}"
        times[name] = timing.key_press(handle, 7)
        demo.locator(".firstfit-reset").click()
    return times


def time_lesson(browser, lab, lesson):
    notebook = nbformat.read(lesson, 4)
    for cell in notebook.cells:
        cell.source = solved(cell.source) if cell.cell_type == "code" else cell.source
    nbformat.write(notebook, lab.folder / lesson.name)
    times = {}
    with running(browser, lab, lesson.name) as page:
        for index, cell in enumerate(notebook.cells):
            if any("firstfit" in output.get("metadata", {}) for output in cell.get("outputs", [])):
                page.evaluate(
                    "at => jupyterapp.shell.currentWidget.content.scrollToItem(at)", index
                )
                shown = page.locator(f"[data-windowed-list-index='{index}']")
                shown.locator(".firstfit-picture").first.wait_for()
                for demo in shown.locator(".firstfit-demo").all():
                    times |= time_demo(demo, f"cell {index}")
    return times, ""


def time_lecture(browser, lab, lesson):
    times = {}
    with running_lecture(lesson) as lecture, timing.new_page(browser, 1280, 720) as page:
        first_slide, ready = open_lecture(page, lecture)
        for number in demo_slides(page):
            go_to(page, number)
            for demo in page.locator(f"{SHOWN} .firstfit-demo:visible").all():
                times |= time_demo(demo, f"slide {number}")
    return times, f"first slide {first_slide:.1f} s, all live {ready:.1f} s"


def time_course(browser, lab, lessons, measure, fastest_peer):
    heading("Lesson", "Sliders", "Typical, ms", "Slowest, ms", "Which", "")
    everything = []
    for lesson in lessons:
        times, remark = measure(browser, lab, lesson)
        slowest = max(times, key=times.get)
        everything += times.values()
        typical = statistics.median(times.values())
        row(lesson.stem, len(times), typical, float(times[slowest]), slowest, remark)
    typical, slowest = statistics.median(everything), max(everything)
    shares = fastest_peer and f"{typical / fastest_peer:.2f} and {slowest / fastest_peer:.2f}"
    row("all", len(everything), typical, float(slowest), "as shares of the fastest peer", shares)


def time_strain(browser, lab):
    heading("Strain", "", "")
    with showing(browser, lab, strain.SLOW_DEMO) as output:
        busy = strain.cell_waits(output.page)
        output.page.wait_for_timeout(12_000)  # Until there is nothing near left to fetch.
        idle = strain.cell_waits(output.page)
    row("A cell's wait at rest: median and longest, ms", *idle)
    row(f"The same while frames of {strain.FRAME_MS} ms are fetched", *busy)
    with showing(browser, lab, peers.cell("live", FINE_STEP)) as output:
        row("10,000 moves: growth of kernel and page, %", *strain.growth_from_moves(output.page))
    with showing(browser, lab, peers.cell("live")) as output:
        row("50 runs of the cell: the same", *strain.growth_from_runs(output.page))


def main(arguments):
    parts = [word for word in arguments if not word.isdigit()]
    parts = parts or ["peers", "lessons", "lectures", "strain"]
    numbers = [int(word) for word in arguments if word.isdigit()]
    lessons = [one for one in bundled_lessons() if not numbers or int(one.name[:2]) in numbers]
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        running_lab(Path(folder)) as lab,
    ):
        fastest_peer = time_peers(browser, lab) if "peers" in parts else ""
        for part, measure in (("lessons", time_lesson), ("lectures", time_lecture)):
            if part in parts:
                time_course(browser, lab, lessons, measure, fastest_peer)
        if "strain" in parts:
            time_strain(browser, lab)


if __name__ == "__main__":
    main(sys.argv[1:])
