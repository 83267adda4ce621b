"""What a demo costs the rest of the notebook: the wait of a cell, and memory."""

import statistics

import psutil

from tests.harness.lab import run_cell

FRAME_MS = 50

SLOW_DEMO = f"""
import time
from ipywidgets import IntSlider
from firstfit import live

def draw(fig):
    ax = fig.subplots()

    def frame(t):
        end = time.perf_counter() + {FRAME_MS / 1000}
        while time.perf_counter() < end:
            pass
        ax.plot([0, t])

    return frame

live(draw, t=IntSlider(500, max=1000))
"""

_EXECUTE = """async value => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const start = Date.now();
    const reply = await kernel.requestExecute({code: "", user_expressions: {value}}).done;
    return [start, reply.content.user_expressions.value.data["text/plain"]];
}"""

_MOVE = """async (handle, moves) => {
    const pause = () => new Promise(resolve => setTimeout(resolve, 4));
    for (let move = 0; move < moves; move++) {
        if (handle.ariaValueNow === handle.ariaValueMax) window.way = "ArrowLeft";
        if (handle.ariaValueNow === handle.ariaValueMin) window.way = "ArrowRight";
        handle.dispatchEvent(new KeyboardEvent("keydown", {key: window.way ?? "ArrowRight"}));
        await pause();
    }
}"""


def cell_waits(page, cells=25):
    """The median and the longest time from sending a cell until the kernel runs it."""
    waits = []
    for index in range(cells):
        page.wait_for_timeout(100 + 7 * index)
        sent, begun = page.evaluate(_EXECUTE, "time.time()")
        waits.append(1000 * float(begun) - sent)
    return statistics.median(waits), max(waits)


def memory(page):
    """The kernel's resident megabytes and the page's heap, each after a garbage collection."""
    page.wait_for_timeout(3000)
    pid = page.evaluate(_EXECUTE, "__import__('gc').collect() * 0 + __import__('os').getpid()")[1]
    tools = page.context.new_cdp_session(page)
    for _ in range(2):
        tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")
    in_page = heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]
    return psutil.Process(int(pid)).memory_info().rss / 1e6, in_page / 1e6


def growth(page, half):
    """How much each memory grows over the second half of the work, in per cent."""
    half()
    before = memory(page)
    half()
    return [100 * (after / first - 1) for first, after in zip(before, memory(page), strict=True)]


def growth_from_moves(page):
    return growth(page, lambda: page.locator(".noUi-handle").evaluate(_MOVE, 5000))


def growth_from_runs(page):
    def runs():
        for _ in range(25):
            run_cell(page, 0)
            page.locator(".firstfit-picture").scroll_into_view_if_needed()
            page.wait_for_timeout(400)

    return growth(page, runs)
