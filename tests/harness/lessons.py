"""Runs a lesson's code in this process, to get at its demos and its variables."""

import ast
import io
import itertools
import linecache
import re
import warnings
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ipywidgets as widgets
import nbformat

from firstfit import exercises
from firstfit.checking import Result, solution_source
from firstfit.figures import Live, Points, Still
from firstfit.figures.controls import field, value_of
from firstfit.lessons import bundled_lessons


@dataclass
class LessonRun:
    names: dict  # The notebook's variables at its end.
    demos: dict  # By the line that shows each.
    stills: dict
    checks: list

    def demo(self, call):
        """The first demo whose line holds the text `call`."""
        return next(demo for line, demo in self.demos.items() if call in line)

    def words(self, call, **values):
        """The titles and other texts of that demo's frame at these values."""
        demo = self.demo(call)
        return demo._layers.frame(demo._values(values))[1]

    def numbers(self, call, after="", **values):
        """The numbers among those words, from the text `after` on."""
        words = self.words(call, **values)
        words = words[words.index(after) + len(after) :].replace("−", "-")
        found = re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?", words)
        return [float(number.replace(",", "")) for number in found]


def solved(source):
    """A cell with the shown solution in place of each exercise that it defines."""
    lines = source.splitlines()
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and (exercise := exercises.find(node.name)):
            lines[node.lineno - 1 : node.end_lineno] = [solution_source(exercise)]
    return "\n".join(lines)


@cache
def run_lesson(path, solve=True):
    run = LessonRun({"__name__": "__main__", "display": lambda *_: None}, {}, {}, [])
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    with chdir(Path(path).parent), redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        for index, cell in enumerate(cells):
            source = solved(cell.source) if solve else cell.source
            name = f"<{Path(path).stem} {solve} {index}>"
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            tree = ast.parse(source)
            last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, name, "exec"), run.names)
            shown = last and eval(compile(ast.Expression(last.value), name, "eval"), run.names)
            if isinstance(shown, Live | Still):
                found = run.demos if isinstance(shown, Live) else run.stills
                found[f"{index}: {ast.unparse(last)}"] = shown
            elif isinstance(shown, Result):
                run.checks.append(shown)
    return run


def lesson(number):
    return run_lesson(bundled_lessons()[number])


def trial_values(control):
    """The two ends and the middle of a control's range."""
    if isinstance(control, Points):
        points = control.value
        heaped = points[[0] * len(points)]
        return [points[:0], points[:1], heaped, points] if control.add else [heaped, points]
    if field(control) == "index":
        count = len(control.options)
        indices = range(count) if count <= 4 else (0, count // 2, count - 1)
        return [value_of(control, index) for index in indices]
    if isinstance(control.value, bool):
        return [False, True]
    low, high, step = control.min, control.max, control.step
    values = [low, low + (high - low) / 2 // step * step, high]
    if isinstance(control, widgets.FloatLogSlider):
        return [control.base**power for power in values]
    return [type(control.value)(value) for value in values]


def trials(demo):
    """Each control's ends and middle with the others at rest, then every corner."""
    start = {name: control.value for name, control in demo.controls.items()}
    ranges = {name: trial_values(control) for name, control in demo.controls.items()}
    alone = [start | {name: value} for name, values in ranges.items() for value in values]
    ends = [(values[0], values[-1]) for values in ranges.values()]
    corners = [dict(zip(ranges, corner, strict=True)) for corner in itertools.product(*ends)]
    return alone + (corners if len(ranges) > 1 else [])


def clashes(figure):
    """The titles, labels and legends that are cut off by the figure's edge or lie on each other."""
    parts = list(figure.texts) + list(figure.legends)
    for ax in figure.axes:
        parts += [ax.title, ax._left_title, ax._right_title, ax.get_legend(), *ax.texts]
        parts += [ax.xaxis.label, ax.yaxis.label] if ax.axison else []
    shown = [part for part in parts if part and getattr(part, "get_text", lambda: True)()]
    boxes = [(part, part.get_window_extent().padded(-1)) for part in shown if part.get_visible()]
    cut = [
        f"{part} is cut off"
        for part, box in boxes
        if not (figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1))
    ]
    pairs = itertools.combinations(boxes, 2)
    return cut + [f"{one} lies on {other}" for (one, a), (other, b) in pairs if a.overlaps(b)]
