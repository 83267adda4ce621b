"""Reads a master: runs it for its questions, and parts what students see from what they do not."""

import ast
import io
import os
import re
import warnings
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from firstfit.checking import AnswerKey, Outcome, plain
from firstfit.datasets.rows import read_bytes
from firstfit.grading.declarations import FORMAT, Assignment, Question, Written
from firstfit.grading.needs import names_used, needed
from firstfit.grading.notebook import HEADING, Cell, Notebook, parse_notebook
from firstfit.grading.statements import read_statements
from firstfit.problem import Problem

PLACEHOLDER = "*Write your answer here, in place of this line.*"
# The other columns of the marks sheet and of grades.csv.
RESERVED = {"student", "status", "late", "auto_points", "total", "notes", "comment", "seen", "key"}
_MARKER = re.compile(r"([ \t]*)#+ *(BEGIN|END) +SOLUTION[ #]*", re.IGNORECASE)
_PRIVATE = re.compile(r"\b(Question|Written|Exercise|Mistake|mistake)\(|BEGIN HIDDEN TESTS")
_SOLUTION = re.compile(r"^\W*(BEGIN|END)[ _]+SOLUTION", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Prompt:
    """A written question, with its place in the notebook."""

    written: Written
    cell: int  # the number of the cell that holds the answer
    heading: str
    text: str
    model_answer: str

    @property
    def title(self) -> str:
        """The heading, less any "(4 points)"."""
        return re.sub(r" *\([\d.]+ (point|mark)s?\)$", "", self.heading)

    @property
    def tag(self) -> str:
        return f"answer-{self.written.name}".casefold()


@dataclass(frozen=True)
class Master:
    path: Path
    title: str
    settings: Assignment
    questions: tuple[Question, ...]
    prompts: tuple[Prompt, ...]
    solved: Notebook  # every cell but the `grading` cells
    blank: Notebook  # the same, with the solutions taken out
    places: dict[str, int]  # for each question, the number of the cell that declares it
    namespace: dict[str, Any]

    @property
    def points(self) -> dict[str, float]:
        """What each question is worth, the written ones last."""
        parts: list[Question | Written] = [*self.questions, *(p.written for p in self.prompts)]
        return {part.name: part.points for part in parts}

    @property
    def maximum(self) -> float:
        return round(sum(self.points.values()), 2)


def load_master(path: Path, *, run_all: bool = False) -> Master:
    """Run a master's `grading` cells and what they need, or with `run_all`, every cell."""
    notebook = parse_notebook(read_bytes(path), path.name)
    public = [cell for cell in notebook.cells if "grading" not in cell.tags]
    try:
        if len(public) == len(notebook.cells):
            raise Problem("no cell is tagged `grading`. Is this the students' notebook?")
        blank = Notebook(tuple(map(_without_solutions, public)))
        declared, namespace = _run(notebook, run_all)
        settings = [item for _, item in declared if isinstance(item, Assignment)]
        if len(settings) != 1:
            raise Problem(f"one `grading` cell must declare `Assignment(format={FORMAT})`, once.")
        questions = [(number, item) for number, item in declared if isinstance(item, Question)]
        headings = (HEADING.search(cell.source) for cell in blank.cells if cell.kind == "markdown")
        master = Master(
            path,
            next((found[1] for found in headings if found), path.stem),
            settings[0],
            tuple(question for _, question in questions),
            tuple(_prompt(item, n, public) for n, item in declared if isinstance(item, Written)),
            Notebook(tuple(public)),
            blank,
            {question.name: number for number, question in questions},
            namespace,
        )
        _check(master)
    except Problem as problem:
        raise Problem(f"{path.name}: {problem}") from None
    return master


def _run(notebook: Notebook, run_all: bool) -> tuple[list[tuple[int, Any]], dict[str, Any]]:
    """What the `grading` cells declare, each with its cell's number, and the master's names."""
    statements, faults = read_statements(notebook.code)
    for number, fault in faults.items():
        raise Problem(f"cell {number} has {fault}.")
    private = {one for one in statements if "grading" in notebook.cells[one.cell - 1].tags}
    names = set().union(*(names_used(one.code) for one in private))
    chosen = set(statements if run_all else [*private, *needed(statements, names)])
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    declared: dict[int, tuple[int, Any]] = {}
    os.environ["MPLBACKEND"] = "agg"  # a master's plots must not open windows
    for one in filter(chosen.__contains__, statements):
        values = []
        try:
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                if isinstance(one.node, ast.Expr):
                    expression = ast.Expression(one.node.value)
                    values = [eval(compile(expression, one.code.co_filename, "eval"), namespace)]
                else:
                    exec(one.code, namespace)
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            raise Problem(f"cell {one.cell}, line {one.node.lineno}: {kind}{error}") from None
        for value in [*values, *namespace.values()]:
            if isinstance(value, Assignment | Question | Written):
                declared.setdefault(id(value), (one.cell, value))
    return list(declared.values()), namespace


def _split(cell: Cell) -> tuple[str, str]:
    """A cell's text with a stand-in for each solution, and the solutions."""
    shown: list[str] = []
    hidden: list[str] = []
    inside = False
    for line in cell.source.split("\n"):
        if not (marker := _MARKER.fullmatch(line.rstrip())):
            (hidden if inside else shown).append(line)
        elif inside == (marker[2].upper() == "BEGIN"):
            raise Problem(f"cell {cell.number} has a {marker[2]} SOLUTION out of turn.")
        elif inside := not inside:
            code = "raise NotImplementedError" if marker[1] else "# Your own code can go here."
            shown.append(marker[1] + code if cell.kind == "code" else PLACEHOLDER)
    if inside or _SOLUTION.search("\n".join(shown)):
        raise Problem(
            f"in cell {cell.number}, a solution must lie between the lines "
            "`### BEGIN SOLUTION` and `### END SOLUTION`."
        )
    return "\n".join(shown), "\n".join(hidden).strip()


def _without_solutions(cell: Cell) -> Cell:
    source = _split(cell)[0]
    if cell.kind == "code" and _PRIVATE.search(source):
        raise Problem(f"cell {cell.number} holds what students must not see. Tag it `grading`.")
    used = {name: file for name, file in cell.attachments.items() if f"attachment:{name}" in source}
    return replace(cell, source=source, attachments=used)


def _prompt(written: Written, declared_in: int, cells: list[Cell]) -> Prompt:
    before = [cell for cell in cells if cell.kind == "markdown" and cell.number < declared_in]
    answers = [cell for cell in before if _split(cell)[1]]
    if not answers:
        raise Problem(f"{written.name} needs a Markdown cell above it with a model answer.")
    answer = answers[-1]
    text = "\n\n".join(_split(cell)[0] for cell in before if cell.number <= answer.number)
    headings = list(HEADING.finditer(text))
    if not headings:
        raise Problem(f"{written.name} needs a heading above it.")
    question = text[headings[-1].end() :].replace(PLACEHOLDER, "").strip()
    return Prompt(written, answer.number, headings[-1][1], question, _split(answer)[1])


def _check(master: Master) -> None:
    if not master.questions:
        raise Problem("its `grading` cells declare no `Question`.")
    names = [q.name for q in master.questions] + [p.written.name for p in master.prompts]
    for name, count in Counter(map(str.casefold, names)).items():
        if count > 1 or name in RESERVED:
            raise Problem(f"the name {name} is taken. Give that question another.")
    if len({prompt.heading for prompt in master.prompts}) < len(master.prompts):
        raise Problem("each written question needs its own heading and its own model answer.")
    for question in master.questions:
        if not master.blank.defining(question.name):
            raise Problem(f"students would see no `def {question.name}`, outside its solution.")
        key = question.key
        if repr(plain(AnswerKey(question.exercise).cases)) != repr(plain(key.cases)):
            raise Problem(
                f"the cases of {question.name} vary. Draw random numbers from `rng` only."
            )
        # Judging once works out all that the key keeps, before several threads share it.
        key.judge([Outcome()] * len(key.cases))
