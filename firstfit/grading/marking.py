"""Turns what a notebook's answers returned into points and feedback."""

import io
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import cloudpickle

from firstfit.checking import Outcome
from firstfit.grading.declarations import Question
from firstfit.grading.libraries import refusal
from firstfit.grading.master import Master
from firstfit.grading.notebook import Notebook
from firstfit.grading.runner.process import Launcher
from firstfit.grading.runner.replay import Job, Run, run_notebook
from firstfit.grading.scripts import written_modules
from firstfit.problem import Problem

NOT_ATTEMPTED = "Not attempted."


@dataclass(frozen=True)
class Mark:
    points: float
    reason: str = ""  # empty for a right answer
    example: str = ""
    kind: str = ""  # what the class report counts it under
    flag: str = ""  # why the instructor might want to look


@dataclass(frozen=True)
class Marked:
    marks: dict[str, Mark]
    troubles: list[str]  # what went wrong outside the answers
    flags: list[str]


class Marker:
    """Marks notebooks against one master."""

    def __init__(self, master: Master) -> None:
        self.master = master
        cases = {q.name: [_pickled(case, master) for case in q.key.cases] for q in master.questions}
        settings = master.settings
        self.job = Job(master.blank.code, cases, list(settings.allow), settings.seconds)

    def mark(
        self,
        launcher: Launcher,
        notebook: Notebook,
        files: Mapping[str, bytes] = {},
        alone: bool = True,
    ) -> Marked:
        run = run_notebook(
            launcher, self.job, notebook, {**files, **written_modules(notebook)}, alone
        )
        given = [source for _, source in self.master.blank.code]
        marks = {q.name: _mark(q, run, notebook, given) for q in self.master.questions}
        flags = [mark.flag for mark in marks.values() if mark.flag]
        if any(mark.reason for mark in marks.values()):  # a statement that answers need has failed
            flags += list(run.troubles.values())[:3]
        return Marked(marks, run.remarks, flags)

    def prove(self, launcher: Launcher) -> None:
        """Refuse to go on unless the master's own solutions earn every point in a child."""
        marked = self.mark(launcher, self.master.solved)
        for name, mark in marked.marks.items():
            if mark.reason:
                details = " ".join([mark.reason, mark.example, *marked.troubles]).strip()
                raise Problem(
                    f"{self.master.path.name}: without the `grading` cells, the solution of "
                    f"{name} does not earn its points. A student would be told: {details}"
                )


def score(question: Question, outcomes: list[Outcome]) -> Mark:
    """The hidden cases share the points. An example earns nothing, and costs a share if wrong."""
    verdict, shown = question.key.judge(outcomes), question.examples
    if verdict.passed:
        return Mark(question.points)
    if all(outcome.error.startswith("NotImplementedError") for outcome in outcomes):
        reason = "Your function still reaches `raise NotImplementedError`."
        return Mark(0, reason, kind=NOT_ATTEMPTED)
    hidden = verdict.right[shown:]
    share = sum(hidden) / (len(hidden) + verdict.right[:shown].count(False))
    points = min(round(question.points * share, 2), question.points - 0.01)
    if known := verdict.mistake:
        tally = f"\nYou are right on {sum(verdict.right)} of the {len(outcomes)} cases."
        example = verdict.example + tally * (points > 0 and known not in question.credit)
        return Mark(question.credit.get(known, points), verdict.reason, example, known.sentence)
    values = {repr(outcome.value) for outcome in outcomes[shown:]}
    if len(hidden) > 1 and len(values) == 1 and outcomes[-1].value is not None and not all(hidden):
        reason = "Your function returns the same value whatever it is given."
        return Mark(0, reason, verdict.example, reason)
    first = outcomes[verdict.right.index(False)]
    kind = first.stopped or (first.error and f"Raises `{first.error.partition(':')[0][:60]}`.")
    kind = kind or ("Returns nothing." if first.value is None else "Some other wrong result.")
    return Mark(points, verdict.reason, verdict.example, kind)


def _mark(question: Question, run: Run, notebook: Notebook, given: Collection[str]) -> Mark:
    name = question.name
    if library := run.libraries.get(name):
        return Mark(0, refusal(library), kind=refusal(library), flag=f"{name} uses {library}.")
    if tries := run.tries(name, len(question.key.cases)):
        scored = [(score(question, outcomes), outcomes) for outcomes in tries]
        mark, outcomes = max(scored, key=lambda pair: pair[0].points)
        blocked = ("PermissionError", "ModuleNotFoundError", "ImportError", "FileNotFoundError")
        for outcome in outcomes if mark.reason else ():
            if (outcome.stopped and run.deaths) or outcome.error.startswith(blocked):
                fault = outcome.stopped.removeprefix("Your function ") or f"raised {outcome.error}"
                return replace(mark, flag=f"{name} {fault}")
        return mark
    cells = notebook.defining(name)
    if not cells:
        reason = f"Your notebook has no function named `{name}`."
        return Mark(0, reason, kind=reason, flag=f"No function is named {name}.")
    for number, fault in run.faults.items():
        if notebook.cells[number - 1].source in cells:
            reason = f"The cell that defines `{name}` has {fault}."
            return Mark(0, reason, kind="A syntax error.", flag=f"{name} has a syntax error.")
    body_returns = rf"def +{name}\b.*\n(?:(?![ \t#]*def )[ \t#].*\n|\n)*?[ \t#]+return\b"
    if any(re.search(body_returns, cell) for cell in cells if cell not in given):
        reason = (
            f"`{name}` looks written, but it starts with `raise NotImplementedError`, or its `def` "
            "never runs at the top level of a cell."
        )
        return Mark(0, reason, kind="Written, but never defined.", flag=reason)
    return Mark(0, NOT_ATTEMPTED, kind=NOT_ATTEMPTED)


def _pickled(case: tuple[Any, ...], master: Master) -> bytes:
    """A case's arguments, which may be functions, but must not bring a solution with them."""
    solutions = {id(question.exercise.solution): question.name for question in master.questions}

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, value: Any) -> None:
            if name := solutions.get(id(value)):
                raise Problem(
                    f"{master.path.name}: a case would hand the solution of {name} to students' "
                    "code. Give it a function that does not use that one."
                )

    Pickler(stream := io.BytesIO()).dump(case)
    return stream.getvalue()
