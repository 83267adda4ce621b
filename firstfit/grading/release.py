"""Proves a master sound, then writes what is handed out."""

from dataclasses import replace
from pathlib import Path

from firstfit.grading.declarations import Question
from firstfit.grading.files import write_whole
from firstfit.grading.handout import handout
from firstfit.grading.marking import Marker, score
from firstfit.grading.master import Master, load_master
from firstfit.grading.notebook import parse_notebook
from firstfit.grading.runner.policy import make_policy
from firstfit.grading.runner.process import Launcher
from firstfit.problem import Problem


def release(path: Path, out: Path) -> tuple[Master, Path]:
    """Write the students' notebook into a folder."""
    # A master is named like its lesson, which a student must not overwrite with this.
    target = out / f"{path.stem}_assignment.ipynb"
    if target.exists():
        cells = parse_notebook(target.read_bytes(), str(target)).cells
        if any("grading" in cell.tags for cell in cells):
            raise Problem(f"{target} is a master, and would be overwritten. Choose another --out.")
    master = load_master(path, run_all=True)
    for question in master.questions:
        if fault := _fault(question, master):
            raise Problem(f"{path.name}: in {question.name}, {fault}")
    content, marker = handout(master), Marker(master)
    # A child takes the handed-out definitions for stubs. Here they must be tried like any answer.
    marker.job = replace(marker.job, given=[])
    with Launcher(make_policy("if possible", [path])) as launcher:
        marker.prove(launcher)
        blank = marker.mark(launcher, parse_notebook(content, path.name))
    for trouble in blank.troubles:
        raise Problem(f"{path.name}: once the solutions are taken out, {trouble}")
    for name, mark in blank.marks.items():
        if mark.points:
            raise Problem(
                f"{path.name}: {name} earns points as it is handed out. Put its solution between "
                "`### BEGIN SOLUTION` and `### END SOLUTION`."
            )
    write_whole(target, content)
    return master, target


def _fault(question: Question, master: Master) -> str:
    """What is wrong with a question's cases, mistakes or alternative, if anything."""
    exercise, key = question.exercise, question.key
    private = [exercise.cases, exercise.alternative, *(known.wrong for known in exercise.mistakes)]
    public = {f"<cell {number}>" for number, _ in master.blank.code}
    for function in private:
        if (cell := getattr(getattr(function, "__code__", None), "co_filename", "")) in public:
            return f"{cell.strip('<>')} holds what students must not see. Tag it `grading`."
    if len({repr(value) for value in key.expected}) == 1:
        return "every case has the same result, so a constant would earn the points."
    if (
        exercise.alternative
        and (mark := score(question, key.outcomes(exercise.alternative))).reason
    ):
        return f"the solution and the alternative disagree. {mark.example}"
    for known in exercise.mistakes:
        if (found := key.judge(key.outcomes(known.wrong)).mistake) is not known:
            other = f"the mistake “{found.sentence}”" if found else "the solution"
            return f"no case tells the mistake “{known.sentence}” from {other}."
    return ""
