"""Times rivals in turns, so that a slow spell of the machine touches them all."""

import time
from collections.abc import Callable, Iterable

import numpy as np

Job = Callable[[], object]


def best_times(
    jobs: Iterable[Job], timer: Callable[[Job], float], *, rounds: int, cpu_seconds_each: float = 0
) -> list[float]:
    """The least time of each job, over at least this many rounds and this much CPU time."""
    jobs = list(jobs)
    until, times = time.process_time() + cpu_seconds_each * len(jobs), []
    while len(times) < rounds or time.process_time() < until:
        times.append([timer(job) for job in jobs])
    return list(np.min(times, axis=0))
