"""Times `firstfit grade` beside nbgrader, and prints Markdown: `python benchmarks/grading.py`.

Both mark the same questions on the same cases, with every core: nbgrader has no workers of its own,
so it is started once for each core, on a share of the class. Each time is that of whole commands,
start-up included. nbgrader is timed on the class's first students only, and First Fit on those and
on the whole class. With --growth, it times First Fit alone on a class and on one ten times as big.
"""

import argparse
import csv
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import nbformat
import psutil
from nbformat import NotebookNode, v4

from firstfit.grading.files import zipped
from firstfit.grading.master import Master
from firstfit.grading.release import release

CORES = len(psutil.Process().cpu_affinity()) if sys.platform == "linux" else os.cpu_count() or 1
# Each function's arguments, its solution, and the mistake that some students make in it.
QUESTIONS = {
    "slope": ("x, y", "x @ y / (x @ x)", "x @ y / (y @ y)"),
    "error": ("x, y", "np.mean((x - y) ** 2)", "np.sum((x - y) ** 2)"),
    "leverage": ("x, y", "x**2 / (x @ x)", "x / (x @ x)"),
    "covariance": ("x, y", "np.mean((x - x.mean()) * (y - y.mean()))", "np.mean(x * y)"),
}
CASES = """\
def cases(rng):
    for n in (2, 3, 5, 10, 20, 50, 100, 200):
        yield rng.normal(size=n), rng.normal(size=n)"""


def definition(name: str, result: str) -> str:
    body = f"### BEGIN SOLUTION\n    return {result}\n    ### END SOLUTION"
    return f"def {name}({QUESTIONS[name][0]}):\n    {body}"


def our_master() -> NotebookNode:
    opening = f"from firstfit.grading import *\nAssignment(format=1)\n{CASES}"
    cells = [v4.new_code_cell("import numpy as np")]
    cells.append(v4.new_code_cell(opening, metadata={"tags": ["grading"]}))
    for name, (arguments, right, wrong) in QUESTIONS.items():
        known = f"[Mistake(lambda {arguments}: {wrong}, 'A known mistake.')]"
        question = f"Question(Exercise({name!r}, {name}, cases, {known}), points=1)"
        cells.append(v4.new_code_cell(definition(name, right)))
        cells.append(v4.new_code_cell(question, metadata={"tags": ["grading"]}))
    return v4.new_notebook(cells=cells)


def their_master() -> NotebookNode:
    def cell(source: str, name: str, **roles: object) -> NotebookNode:
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        return v4.new_code_cell(source, metadata={"nbgrader": plain | {"grade_id": name} | roles})

    cells = [cell(f"import numpy as np\n{CASES}", "opening", locked=True)]
    for name, (arguments, right, _) in QUESTIONS.items():
        test = f"for {arguments} in cases(np.random.default_rng(0)):\n"
        test += f"    assert np.allclose({name}({arguments}), {right})"
        cells.append(cell(definition(name, right), name, solution=True))
        cells.append(cell(test, f"test_{name}", grade=True, locked=True, points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def answered(handout: bytes, student: int) -> bytes:
    """Of every five students, one is right throughout and each of the others makes one mistake."""
    notebook = v4.reads(handout.decode())
    for cell in notebook.cells:
        if (found := re.match(r"def (\w+)", cell.source)) and (name := found[1]) in QUESTIONS:
            is_wrong = list(QUESTIONS).index(name) == student % 5
            cell.source = definition(name, QUESTIONS[name][1 + is_wrong])
    return str(v4.writes(notebook)).encode()


def fair_points(students: int) -> list[float]:
    return [3 + (student % 5 == 4) for student in range(students)]


def timed(commands: list[tuple[list[str], Path]]) -> tuple[float, float]:
    """The seconds until all have ended, and the most memory that one's own process held, in MB."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    running = [
        psutil.Popen([sys.executable, "-m", *words], cwd=folder, stdout=quiet, stderr=quiet)
        for words, folder in commands
    ]
    while left := [one for one in running if one.poll() is None]:
        with suppress(psutil.Error):
            peak = max(peak, *(one.memory_info().rss for one in left))
        time.sleep(0.02)
    if any(one.returncode for one in running):
        sys.exit(f"This failed: python -m {' '.join(commands[0][0])}")
    return time.perf_counter() - start, peak / 1e6


def time_ours(master: Master, handout: bytes, students: int) -> tuple[float, float]:
    folder, out = master.path.parent, f"marks-{students}"
    files = {f"student{n:05}_{n}_{n}_work.ipynb": answered(handout, n) for n in range(students)}
    (folder / "class.zip").write_bytes(zipped(files))
    words = ["firstfit", "grade", master.path.name, "class.zip", "--out", out]
    figures = timed([(words, folder)])
    with (folder / out / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["total"]) for row in csv.DictReader(file)] == fair_points(students)
    return figures


def time_nbgrader(folder: Path, students: int) -> float:
    from nbgrader.api import Gradebook

    courses = [folder / f"course-{core}" for core in range(min(CORES, students))]
    for course in courses:
        (course / "source" / "work").mkdir(parents=True)
        nbformat.write(their_master(), course / "source" / "work" / "work.ipynb")
    timed([(["nbgrader", "generate_assignment", "work"], course) for course in courses])
    handout = (courses[0] / "release" / "work" / "work.ipynb").read_bytes()
    for student in range(students):
        place = courses[student % len(courses)] / "submitted" / str(student) / "work"
        place.mkdir(parents=True)
        (place / "work.ipynb").write_bytes(answered(handout, student))
    seconds, _ = timed([(["nbgrader", "autograde", "work"], course) for course in courses])
    points: dict[int, float] = {}
    for course in courses:
        with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
            points |= {int(x.student_id): x.score for x in book.assignment_submissions("work")}
    assert [points[student] for student in range(students)] == fair_points(students)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200, help="the size of the class")
    parser.add_argument("--shared", type=int, default=20 * CORES, help="how many nbgrader marks")
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()
    print(f"{CORES} cores, {platform.machine()}, Python {platform.python_version()}, confined.\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        nbformat.write(our_master(), folder / "work.ipynb")
        master, path = release(folder / "work.ipynb", folder / "release")
        handout = path.read_bytes()
        if options.growth:
            print(
                "| Submissions | Seconds | ms each | The grader's memory, MB |\n|--:|--:|--:|--:|"
            )
            for size in (options.students, 10 * options.students):
                seconds, memory = time_ours(master, handout, size)
                print(f"| {size:,} | {seconds:.1f} | {1000 * seconds / size:.1f} | {memory:.0f} |")
            return
        rows = [(f"nbgrader {version('nbgrader')}", options.shared)]
        rows += [("First Fit", options.shared), ("First Fit", options.students)]
        times = [time_nbgrader(folder, options.shared)]
        times += [time_ours(master, handout, size)[0] for _, size in rows[1:]]
    print("| Grader | Submissions | Seconds | A second | Against nbgrader |\n|---|--:|--:|--:|--:|")
    for (grader, size), seconds in zip(rows, times, strict=True):
        ratio = size / seconds / (options.shared / times[0])
        print(f"| {grader} | {size} | {seconds:.1f} | {size / seconds:.1f} | {ratio:.1f}× |")


if __name__ == "__main__":
    main()
