"""A small master, and the means to make a class's notebooks from it."""

import csv
import re
import subprocess
import sys
from contextlib import nullcontext

import nbformat
from nbformat import v4

from firstfit.grading import grade as grading
from firstfit.grading.files import zipped

ANSWERS = {
    "spread": '''\
def spread(x):
    """The mean squared distance of x from its mean."""
    ### BEGIN SOLUTION
    centred_secretly = x - np.mean(x)
    return np.mean(centred_secretly**2)
    ### END SOLUTION''',
    "slope": '''\
def slope(x, y):
    """The slope of the least squares line through the origin."""
    ### BEGIN SOLUTION
    return (x @ y) / (x @ x)
    ### END SOLUTION''',
    "nearest": '''\
def nearest(x, centres):
    """For each value, the index of a centre that is nearest to it."""
    ### BEGIN SOLUTION
    return distances(x, centres).argmin(axis=1)
    ### END SOLUTION''',
    "best_of": '''\
def best_of(loss, candidates):
    """The candidate with the least loss, and that loss."""
    ### BEGIN SOLUTION
    best = min(candidates, key=loss)
    return best, loss(best)
    ### END SOLUTION''',
}
GIVEN = """\
import numpy as np


def distances(x, centres):
    return np.abs(x[:, None] - centres)


def bowl(w):
    return (w - 1) ** 2"""
DECLARATIONS = {
    "spread": """\
from firstfit.grading import Assignment, Exercise, Mistake, Question, Written, close

Assignment(format=1, seconds=0.5)


def samples(rng):
    yield (np.array([1.0, 3.0]),)
    yield (np.array([2.0, 2.0, 5.0]),)
    for n in (5, 8, 4417):
        yield (rng.normal(size=n),)
    yield (np.array([-73.25]),)


unbiased = Mistake(lambda x: np.var(x, ddof=1), "You divide by n − 1. The mean divides by n.")
rooted = Mistake(np.std, "That is the square root of the spread.")
Question(Exercise("spread", spread, samples, [unbiased, rooted]), 2, credit={unbiased: 1.5})""",
    "slope": """\
def pairs(rng):
    yield np.array([1.0, 2.0]), np.array([2.0, 4.0])
    x = rng.uniform(1, 2, size=6)
    for scale in (1, -3, 10, 0.5):
        yield x, scale * x + rng.normal(size=6)


backwards = Mistake(lambda x, y: (x @ y) / (y @ y), "You predict x from y.")
Question(Exercise("slope", slope, pairs, [backwards]), points=2, examples=1)""",
    "nearest": """\
def layouts(rng):
    yield np.array([0.0, 9.0]), np.array([1.0, 8.0])
    yield rng.normal(size=9), rng.normal(size=3)
    yield np.array([1.0, 3.0]), np.array([0.0, 2.0, 4.0])


def as_near(actual, expected, x, centres):
    return close(np.abs(x - centres[actual]), np.abs(x - centres[expected]))


Question(Exercise("nearest", nearest, layouts, judge=as_near), points=2, examples=1)""",
    "best_of": """\
def searches(rng):
    yield bowl, [0.0, 1.5, 3.0]
    for target in (-1.0, 0.7):
        yield (lambda w, target=target: np.abs(w - target) + 1), list(rng.normal(size=5))


Question(Exercise("best_of", best_of, searches), points=2, examples=1)""",
}
MODEL_ANSWER = "Squaring weighs a distant point far more than a near one."
WRITTEN = 'Written("outliers", {"Names the square": 1, "Says which point gains weight": 1})'


def code(source, *tags):
    return v4.new_code_cell(source, metadata={"tags": list(tags)})


def master():
    cells = [v4.new_markdown_cell("# Spread and slope\n\nFour functions, and a reason.")]
    cells.append(code(GIVEN))
    for number, name in enumerate(ANSWERS, start=1):
        cells.append(v4.new_markdown_cell(f"## {number}. {name}\n\nComplete `{name}`."))
        cells += [code(ANSWERS[name]), code(DECLARATIONS[name], "grading")]
    cells += [
        v4.new_markdown_cell(
            "## 5. One wild point\n\nWhy does one outlier move the spread so far?"
        ),
        v4.new_markdown_cell(f"### BEGIN SOLUTION\n{MODEL_ANSWER}\n### END SOLUTION"),
        code(WRITTEN, "grading"),
    ]
    return v4.new_notebook(cells=cells)


def as_bytes(notebook):
    return v4.writes(notebook).encode()


def save(notebook, path):
    path.write_bytes(as_bytes(notebook))
    return path


def solution(name):
    return re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", ANSWERS[name]).rstrip()


def student(handout, *, before=(), after=(), words="Because of the square.", **answers):
    """The handout, answered rightly but for `answers`: a body, a whole cell, or None for a stub."""
    notebook = nbformat.reads(handout.decode(), as_version=4)
    for cell in notebook.cells:
        if (found := re.match(r"def (\w+)", cell.source)) and (name := found[1]) in ANSWERS:
            answer = answers.get(name, solution(name))
            if answer is not None and "def " not in answer:
                body = "\n".join(f"    {line}" for line in answer.split("\n"))
                answer = cell.source.replace("    raise NotImplementedError", body)
            cell.source = answer or cell.source
        elif cell.metadata.get("tags") and words is not None:
            cell.source = words
    notebook.cells[2:2] = map(code, before)
    notebook.cells += map(code, after)
    return notebook


def save_zip(files, path):
    content = {
        name: one if isinstance(one, bytes) else as_bytes(one) for name, one in files.items()
    }
    path.write_bytes(zipped(content))
    return path


def firstfit(*arguments, **options):
    command = [sys.executable, "-m", "firstfit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def grade(master, source, out, gradebook=None, column=None):
    """Mark a class in this process, and give the result with the rows of grades.csv."""
    options = {"gradebook": gradebook, "column": column, "confined": sys.platform == "linux"}
    graded = grading.grade(master, source, out, progress=lambda n: nullcontext(int), **options)
    return graded, table(out / "grades.csv")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def enter_marks(out, marks, separator=",", encoding="utf-8-sig"):
    """Type into the marks sheet, and save it as a spreadsheet would."""
    rows = table(out / "marks.csv")
    for name, cells in marks.items():
        rows[name] |= cells
    with (out / "marks.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(next(iter(rows.values()))), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows.values())


UNCONFINED = [] if sys.platform == "linux" else ["--unconfined"]
