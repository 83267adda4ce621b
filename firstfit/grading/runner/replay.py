"""Drives a notebook to the end: whatever kills the child, it starts again without that part."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from firstfit.checking import Outcome, plain
from firstfit.grading.notebook import Notebook
from firstfit.grading.runner.process import Child, Ended, Launcher, Starved
from firstfit.problem import Problem

PATIENT = 60  # CPU seconds for reading a notebook, and for a statement's imports
DEATHS = 2  # so many of a question's cases may kill the child before the rest are given up


@dataclass(frozen=True)
class Job:
    """What every child is told about the assignment. None of it gives an answer away."""

    given: list[tuple[int, str]]
    cases: dict[str, list[bytes]]  # for each answer, its pickled arguments
    allow: list[str]
    seconds: float


@dataclass
class Run:
    # For each answer that was written, one or two tries at all its cases.
    outcomes: dict[str, list[list[Outcome]]] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)  # the forbidden one that each uses
    faults: dict[int, str] = field(default_factory=dict)  # cells that are not Python
    troubles: dict[int, str] = field(default_factory=dict)  # statements that failed
    deaths: Counter[tuple[str, int]] = field(default_factory=Counter)
    skipped: set[int] = field(default_factory=set)
    spent: float = 0

    def tries(self, name: str, cases: int) -> list[list[Outcome]]:
        return [outcomes for outcomes in self.outcomes.get(name, []) if len(outcomes) == cases]

    @property
    def remarks(self) -> list[str]:
        """What went wrong outside the answers."""
        faults = [f"Cell {number} has {fault}." for number, fault in self.faults.items()]
        return [*faults, *self.troubles.values()][:20]


def run_notebook(
    launcher: Launcher, job: Job, notebook: Notebook, files: Mapping[str, bytes], alone: bool
) -> Run:
    """Call each answer on each case. Unless this runs `alone`, Starved asks for a retry."""
    run = Run()
    while True:
        with launcher.child(files) as child:
            try:
                plan = child.ask(PATIENT, "load", job.given, notebook.code, list(job.cases))
                run.faults = dict(plan["faults"])
                if _define(child, job, plan["steps"], run, alone) and _call(child, job, run, alone):
                    return run
            except Ended as end:
                _unless_starved(end, alone)
                raise Problem(f"The notebook {end} before any answer could be tried.") from None


def _define(child: Child, job: Job, steps: list[Any], run: Run, alone: bool) -> bool:
    """Run the statements. False if one killed the child, and is now on the list to skip."""
    waiting = [index for index in range(len(steps)) if index not in run.skipped]
    for position, index in enumerate(waiting):
        place, is_definition, imports = steps[index]
        if run.spent > 12 * job.seconds and not is_definition:
            run.troubles[-1] = "The notebook took so long that only its definitions were run."
            continue
        try:
            if imports:
                child.ask(PATIENT, "prepare", index)
            error = str(child.ask(2 * job.seconds, "run", index).get("error"))
        except Ended as end:
            _unless_starved(end, alone)
            run.skipped.add(index)
            run.troubles[index] = f"{place or 'A given cell'} {end}, and was left out."
            return False
        finally:
            run.spent += child.took
        run.troubles.pop(index, None)
        if error.startswith("NameError") and waiting.index(index) == position:
            waiting.append(index)  # what it lacks may be defined further down
        elif error and place:
            run.troubles[index] = f"{place} raised `{error[:500]}`."
    return True


def _call(child: Child, job: Job, run: Run, alone: bool) -> bool:
    """Make the calls that are still to be made. False if one killed the child."""
    written = child.ask(PATIENT, "settle", job.allow)
    for name, cases in job.cases.items():
        if not isinstance(answer := written.get(name), dict):
            continue
        if answer.get("library"):
            run.libraries[name] = str(answer["library"])[:50]
            continue
        # If a later line changed a name that an answer may use, it is tried both ways.
        tries = run.outcomes.setdefault(name, [[], []] if answer.get("changed since") else [[]])
        for as_defined, outcomes in enumerate(tries):
            for case in cases[len(outcomes) :]:
                if run.deaths[name, as_defined] >= DEATHS:
                    outcomes.append(outcomes[-1])
                    continue
                try:
                    reply = child.ask(job.seconds, "call", name, case, as_defined)
                except Ended as end:
                    _unless_starved(end, alone)
                    outcomes.append(Outcome(stopped=f"Your function {end}."))
                    run.deaths[name, as_defined] += 1
                    return False
                outcomes.append(_outcome(reply))
    return True


def _outcome(reply: dict[str, Any]) -> Outcome:
    """An outcome from a reply, which the student's code could have written."""
    texts = {key: str(reply.get(key, ""))[:600] for key in ("error", "line", "stopped", "printed")}
    try:
        value = plain(reply.get("value"))
    except ValueError as error:
        return Outcome(error=str(error))
    if reply.get("is tuple") and isinstance(value, list):  # JSON has none, and feedback shows it
        value = tuple(value)
    return Outcome(value, changed=bool(reply.get("changed")), **texts)


def _unless_starved(end: Ended, alone: bool) -> None:
    if isinstance(end, Starved) and not alone:
        raise end
