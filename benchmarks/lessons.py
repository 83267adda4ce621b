"""Times each lesson in a real kernel, and `check`: `python benchmarks/lessons.py`."""

import statistics
import subprocess
import time

import nbformat
from jupyter_client.manager import start_new_kernel

from firstfit.lessons import bundled_folder, bundled_lessons
from tests.harness.lessons import solved

IMPORTS = "import numpy, matplotlib.pyplot, ipywidgets"
REPEATS = 5


def run(sources):
    """The seconds to start a kernel, and then for each cell."""
    start = time.perf_counter()
    manager, client = start_new_kernel(cwd=bundled_folder(), stderr=subprocess.DEVNULL)
    times = [time.perf_counter() - start]
    for source in sources:
        start = time.perf_counter()
        reply = client.execute_interactive(source, output_hook=lambda _: None)
        times.append(time.perf_counter() - start)
        assert reply["content"]["status"] == "ok", source
    client.stop_channels()
    manager.shutdown_kernel(now=True)
    return times


def figures(cells):
    """One run, beside its own baseline, since a machine's speed drifts from minute to minute."""
    start, imports = run([IMPORTS])
    times = run([solved(cell.source) for cell in cells])
    timed = list(zip(cells, times[1:], strict=True))
    first_picture = next(at for at, cell in enumerate(cells) if has_picture(cell))
    checks = [seconds for cell, seconds in timed if "\ncheck(" in cell.source]
    return (
        times[1] / imports,
        sum(times[1 : first_picture + 2]) / imports,
        sum(times),
        sum(times) / (start + imports),
        1000 * max(checks, default=0),
    )


def has_picture(cell):
    return any("image/png" in output.get("data", {}) for output in cell.outputs)


def main():
    print(
        "| Lesson | First cell / imports | To the first picture / imports | Whole, s "
        "| Whole / (start + imports) | Slowest check, ms |\n|---|---|---|---|---|---|"
    )
    for lesson in bundled_lessons():
        cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
        runs = [figures(cells) for _ in range(REPEATS)]
        medians = map(statistics.median, zip(*runs, strict=True))
        row = "| {} | {:.2f} | {:.2f} | {:.1f} | {:.1f} | {:.0f} |"
        print(row.format(lesson.stem, *medians), flush=True)


if __name__ == "__main__":
    main()
