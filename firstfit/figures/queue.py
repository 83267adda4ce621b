"""Draws the frames that views ask for, one at a time, between the kernel's other work."""

import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython

# Long enough for the kernel's socket thread to hand over a cell that the learner has just run.
_PAUSE = 0.003
# After a frame that someone is waiting for, the processor is better spent on showing it.
_LONG_PAUSE = 0.02

_jobs: dict[str, Iterator[Callable[[], None]]] = {}
_timer: object = None


def submit(asker: str, steps: Iterator[Callable[[], None]], urgent: bool) -> None:
    """Replace what `asker` is waiting for. An urgent job goes before the others."""
    shell: Any = get_ipython()
    loop = shell.kernel.io_loop

    def enqueue() -> None:
        global _jobs, _timer
        _jobs.pop(asker, None)
        _jobs = {asker: steps} | _jobs if urgent else _jobs | {asker: steps}
        if _timer is not None:
            loop.remove_timeout(_timer)
        _timer = loop.call_later(0 if urgent else _PAUSE, _work, loop, urgent)

    # Messages may arrive on a subshell's thread, and matplotlib must stay on the main one.
    loop.add_callback(enqueue)


def _work(loop: Any, urgent: bool = False) -> None:
    global _timer
    while _jobs:
        asker = next(iter(_jobs))
        if step := next(_jobs[asker], None):
            break
        del _jobs[asker]
    else:
        return
    # Between cells the kernel ignores its stop button, which an endless loop in a frame needs.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            step()
    finally:
        signal.signal(signal.SIGINT, previous)
        _timer = loop.call_later(_LONG_PAUSE if urgent else _PAUSE, _work, loop)
