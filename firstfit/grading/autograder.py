"""Marks one submission inside Gradescope's container, and writes results.json."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from firstfit.checking import AnswerKey
from firstfit.grading.archive import open_files
from firstfit.grading.choosing import choose
from firstfit.grading.declarations import Question
from firstfit.grading.files import write_whole
from firstfit.grading.libraries import refusal
from firstfit.grading.marking import Marker
from firstfit.grading.master import load_master
from firstfit.grading.runner.policy import make_policy
from firstfit.grading.runner.process import Launcher
from firstfit.grading.runner.replay import Run, run_notebook
from firstfit.problem import Problem

NOBODY = 65534


def main(root: Path) -> None:
    private = [root / name for name in ("source", "results", "submission")]
    for folder in private:
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
    marker = Marker(load_master(root / "source" / "master.ipynb"))
    with Launcher(make_policy("if possible", private, None if os.getuid() else NOBODY)) as launcher:
        marker.prove(launcher)
        try:
            results = _results(marker, launcher, root / "submission")
        except Problem as problem:
            # The site's format has no way to say "no mark".
            advice = "Nothing was marked. Hand in the one .ipynb file again."
            results = {"score": 0, "output": f"{problem} {advice}"}
    formats = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    results |= formats | {"visibility": "visible", "stdout_visibility": "hidden"}
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1).encode())


def _results(marker: Marker, launcher: Launcher, folder: Path) -> dict[str, Any]:
    questions = marker.master.questions
    with open_files(folder) as files:
        notebook, modules = choose(files, marker.master)
    # What students see at once comes from a process that is never shown a hidden case.
    examples = {one.name: marker.job.cases[one.name][: one.examples] for one in questions}
    shown = run_notebook(launcher, replace(marker.job, cases=examples), notebook, modules, True)
    marks = marker.mark(launcher, notebook, modules).marks
    tests = []
    for number, question in enumerate(questions, start=1):
        fault, mark = _fault_on_examples(question, shown), marks[question.name]
        tests += [
            {
                "name": f"{question.name}: examples",
                "number": f"{number}.1",
                "status": "failed" if fault else "passed",
                "output": fault or "That matches the examples. The marks come from other cases.",
                "visibility": "visible",
            },
            {
                "name": f"{question.name}: hidden cases",
                "number": f"{number}.2",
                "score": mark.points,
                "max_score": question.points,
                "output": f"{mark.reason}\n{mark.example}".strip() or "Right on every case.",
                "visibility": "after_published",
            },
        ]
    score = round(sum(mark.points for mark in marks.values()), 2)
    output = "Your notebook was read. Its marks show once they are published."
    return {"score": score, "output": "\n".join([output, *shown.remarks]), "tests": tests}


def _fault_on_examples(question: Question, run: Run) -> str:
    if library := run.libraries.get(question.name):
        return refusal(library)
    if not (tries := run.tries(question.name, question.examples)):
        return f"No finished function named {question.name} was found."
    cases = question.key.cases[: question.examples]
    key = AnswerKey(replace(question.exercise, cases=lambda rng: cases, mistakes=()))
    verdict = max(map(key.judge, tries), key=lambda one: sum(one.right))
    return f"{verdict.reason}\n{verdict.example}".strip()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
