"""Times each lesson in a real kernel, and `check`: `python benchmarks/lessons.py`."""

import statistics
import subprocess
import time

import nbformat
from jupyter_client.manager import start_new_kernel

from firstfit.lessons import bundled_folder, bundled_lessons
from tests.harness.lessons import solved

IMPORTS = "import numpy, matplotlib.pyplot, ipywidgets"
REPEATS = 3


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


def typical(sources):
    return [
        statistics.median(cell)
        for cell in zip(*(run(sources) for _ in range(REPEATS)), strict=True)
    ]


def main():
    start, imports = typical([IMPORTS])
    print(f"Starting a kernel takes {start:.2f} s, and `{IMPORTS}` {imports:.2f} s.\n")
    print("| Lesson | First cell / imports | Whole, s | / (start + imports) | Slowest check, ms |")
    print("|---|---|---|---|---|")
    for lesson in bundled_lessons():
        cells = nbformat.read(lesson, 4).cells
        sources = [solved(cell.source) for cell in cells if cell.cell_type == "code"]
        times = typical(sources)
        checks = [t for source, t in zip(sources, times[1:], strict=True) if "\ncheck(" in source]
        print(
            f"| {lesson.stem} | {times[1] / imports:.2f} | {sum(times):.1f} "
            f"| {sum(times) / (start + imports):.1f} | {1000 * max(checks, default=0):.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
