"""Marks many submissions, one to a core."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

import psutil

from firstfit.grading.choosing import choose, is_attempted
from firstfit.grading.files import digest
from firstfit.grading.marking import Marker
from firstfit.grading.master import Master
from firstfit.grading.record import Record, new_record
from firstfit.grading.runner.policy import MEMORY, Policy
from firstfit.grading.runner.process import Launcher, Starved
from firstfit.grading.submissions import Submission
from firstfit.grading.written import find_answer, stray_words
from firstfit.problem import Problem


def mark_all(
    master: Master, submissions: Sequence[Submission], policy: Policy, advance: Callable[[], object]
) -> list[Record]:
    marker, stopping = Marker(master), threading.Event()
    idle: SimpleQueue[Launcher] = SimpleQueue()

    def attempt(submission: Submission) -> Record | None:
        launcher = idle.get()
        try:
            record = mark_one(marker, launcher, submission, alone=False)
        except Starved:
            return None
        finally:
            idle.put(launcher)
        advance()
        return record

    with ExitStack() as stack:
        workers = min(_cores(), len(submissions))
        for _ in range(workers):
            idle.put(launcher := stack.enter_context(Launcher(policy, stopping)))
        marker.prove(launcher)
        pool = ThreadPoolExecutor(workers)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stopping.set)
        records = []
        for record, submission in zip(
            list(pool.map(attempt, submissions)), submissions, strict=True
        ):
            if record is None:  # it met the wall clock, and now has the machine to itself
                record = mark_one(marker, launcher, submission, alone=True)
                advance()
            records.append(record)
        return records


def mark_one(marker: Marker, launcher: Launcher, submission: Submission, alone: bool) -> Record:
    master = marker.master
    record = new_record(master, submission.id, submission.name)
    record.submission = submission
    try:
        notebook, modules = choose(submission.files, master)
        marked = marker.mark(launcher, notebook, modules, alone)
    except Problem as problem:
        record.reason = str(problem)
        record.fingerprints = dict.fromkeys([*master.points, "total"], digest(record.reason))
        return record
    record.marks, record.troubles, record.flags = marked.marks, marked.troubles, marked.flags
    if not is_attempted(notebook, master):
        record.flags.append("The notebook is as it was handed out.")
    for name, mark in marked.marks.items():
        record.fingerprints[name] = digest(f"{notebook.defining(name)} {mark.points:g}")
    for prompt in master.prompts:
        name = prompt.written.name
        answer = find_answer(notebook, prompt, master)
        if not answer and (stray := stray_words(notebook, master)):
            answer = f"(Nothing is under the question. This is from elsewhere.)\n\n{stray}"
            record.flags.append(f"The written answer {name} is blank, or is not in its place.")
        record.answers[name] = answer
        record.fingerprints[name] = digest(" ".join((answer or "").split()))
        if answer is None:
            record.flags.append(f"The written answer {name} has lost its cell and its heading.")
        elif "](attachment:" in answer:
            record.flags.append(f"The written answer {name} has a picture. See the notebook.")
    record.fingerprints["total"] = digest("".join(record.fingerprints.values()))
    return record


def _cores() -> int:
    """As many as this process may use, and as could all fill their memory at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, round(psutil.virtual_memory().total / MEMORY)))
