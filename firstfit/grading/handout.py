"""The students' notebook. It is built from nothing, so only what is copied into it can be there."""

import inspect
import math
import re
import textwrap
from functools import partial
from typing import Any

import nbformat
import numpy as np
from nbformat import v4

from firstfit.checking import Exercise, plain
from firstfit.checking.comparison import ROUNDING, magnitude
from firstfit.checking.plain import with_arrays
from firstfit.grading.declarations import FORMAT, Question
from firstfit.grading.libraries import RESTRICTED
from firstfit.grading.master import Master
from firstfit.problem import Problem

LONGEST_EXAMPLE = 2_000
_NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
_INSTRUCTIONS = """\
# {title}

**To open this notebook,** run `firstfit` (or `python run.py`) as you do for the lessons. Drag \
this file into JupyterLab's list of files, on the left, and double-click it.

**To answer,** put your code in place of each `raise NotImplementedError`. Keep the function's \
name and arguments, and `return` its result without rounding it. You may add cells and functions \
of your own.{rules}

**To check an answer,** run its cell, then the `check_examples` cell below it. The marks come from \
other cases, which you cannot see, so think about what else your function could be given.

**To hand it in,** choose *Kernel ▸ Restart Kernel and Run All Cells*, save, and upload this one \
`.ipynb` file to the course site. A PDF or an HTML page cannot be marked.

There are {maximum:g} points: {points}."""


def handout(master: Master) -> bytes:
    tags = {prompt.cell: [prompt.tag] for prompt in master.prompts}
    placed = []
    title = f"# {master.title}"
    for cell in master.blank.cells:
        source = cell.source
        if cell is master.blank.cells[0] and source.lstrip().startswith(title):
            source = source.lstrip().removeprefix(title).strip()  # the title moves up
        new = _NEW_CELL.get(cell.kind, v4.new_raw_cell)(source)
        if cell.number in tags:
            new.metadata.tags = tags[cell.number]
        if cell.attachments:
            new.attachments = cell.attachments
        placed += [(cell.number, new)] if source.strip() else []
    for question in master.questions:
        placed.append((master.places[question.name], v4.new_code_cell(_check(question, master))))
    cells = [v4.new_markdown_cell(_instructions(master))]
    cells += [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]
    for number, new in enumerate(cells, start=1):
        new.id = f"cell-{number}"
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "firstfit": {"assignment": master.title, "format": FORMAT},
    }
    return (nbformat.writes(v4.new_notebook(cells=cells, metadata=metadata)) + "\n").encode()


def _instructions(master: Master) -> str:
    barred = [name for module, name in RESTRICTED.items() if module not in master.settings.allow]
    rules = f" An answer that uses {' or '.join(barred)} earns no points." if barred else ""
    if master.prompts:
        rules += " To answer in words, double-click the line that asks you to."
    points = [f"{question.points:g} for `{question.name}`" for question in master.questions]
    points += [f"{prompt.written.points:g} for “{prompt.title}”" for prompt in master.prompts]
    return _INSTRUCTIONS.format(
        title=master.title, rules=rules, maximum=master.maximum, points=", ".join(points)
    )


def _check(question: Question, master: Master) -> str:
    """The cell in which a student tries the examples."""
    exercise, key = question.exercise, question.key
    parameters = list(inspect.signature(exercise.solution).parameters)
    parts = [question.name]
    for case, expected in zip(key.cases[: question.examples], key.expected, strict=False):
        named = zip(parameters, case, strict=False)
        # Twelve digits leave the result as it was, and spare students 0.30000000000000004.
        entries = [f"{name}={_literal(value, master, 12)}" for name, value in named]
        digits = 2 + math.ceil(-math.log10(max(exercise.tolerance, 1e-15)))
        entries.append(f"gives={_literal(with_arrays(expected, expected), master, digits)}")
        if len(" ".join(" ".join(entries).split())) > LONGEST_EXAMPLE:
            raise Problem(
                f"An example of {question.name} is too long to read. Put small ones first."
            )
        parts.append(_bracket("dict(", entries, ")", width=80))
    if exercise.tolerance != Exercise.tolerance:
        parts.append(f"tolerance={exercise.tolerance!r}")
    if judge := _public_name(exercise.judge, master):
        parts.append(f"judge={judge}")
    if master.settings.allow:
        parts.append(f"allow={list(master.settings.allow)!r}")
    call = _bracket("check_examples(", parts, ")", width=0)
    imports = ["import numpy as np"] * ("np." in call)
    public = "\n".join(source for _, source in master.blank.code)
    imports = [line for line in imports if line not in public]
    return "\n".join([*imports, "from firstfit.grading import check_examples", "", call])


def _bracket(start: str, parts: list[str], end: str, width: int = 64) -> str:
    """On one line if that fits. Otherwise a part to a line, or as many numbers as fit."""
    inside = ", ".join(parts)
    if len(line := start + inside + end) <= width and "\n" not in line:
        return line
    numbers = re.fullmatch(r"[-+\d.e, ]+", inside)
    body = textwrap.fill(inside, width, break_on_hyphens=False) if numbers else ",\n".join(parts)
    return f"{start}\n{textwrap.indent(body, '    ')},\n{end.lstrip(',')}"


def _literal(value: Any, master: Master, digits: int) -> str:
    """Python that rebuilds a value, to so many significant digits."""
    inner = partial(_literal, master=master, digits=digits)
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":  # a zero with rounding error in it is shown as a zero
            value = np.where(abs(value) <= ROUNDING * magnitude(plain(value)), 0.0, value)
        return f"np.array({inner(value.tolist())})" if value.size else _empty(value)
    if isinstance(value, list):
        return _bracket("[", [*map(inner, value)], "]")
    if isinstance(value, tuple):
        return _bracket("(", [*map(inner, value)], ",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        return _bracket("{", [": ".join(map(inner, pair)) for pair in value.items()], "}")
    if name := _public_name(value, master):
        return name
    if isinstance(value, float | np.floating):
        return repr(float(f"{value:.{digits}g}")) if math.isfinite(value) else f'float("{value}")'
    if value is None or isinstance(value, int | str | np.generic):
        return repr(plain(value))
    raise Problem(
        f"An example cannot hold a {type(value).__name__} that students do not have. Use numbers, "
        "text, lists and arrays, or a function that is defined in a cell which they see."
    )


def _empty(array: np.ndarray) -> str:
    return f'np.empty({array.shape}, dtype="{array.dtype}")'


def _public_name(value: Any, master: Master) -> str:
    """The name by which students know a function, if they do."""
    if callable(value):
        for name, known in master.namespace.items():
            if known is value and master.blank.defining(name):
                return name
    return ""
