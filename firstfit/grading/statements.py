"""Turns code cells into statements that can run one at a time, saving all that can be saved."""

import __future__

import ast
import linecache
import re
import textwrap
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from types import CodeType

_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_CELL_MAGIC = re.compile(r"\A\s*%%(\w+).*")
_RUNS_ITS_BODY = {"time", "timeit", "capture", "prun"}
# What IPython accepts on a line and Python does not, with the Python that stands for it.
_LINE_MAGICS = [
    (re.compile(r"^(\s*)%time\s+"), r"\1"),
    (re.compile(r"^(\s*)%run +(?:-i +)?(?:\./)?(\w+)\.py\s*$"), r"\1from \2 import *"),
    (re.compile(r"^%pylab\b.*"), "from pylab import *"),
    (re.compile(r"^(\s*)([%!?]|[\w, ]+=\s*[%!]|[\w.]+\?+\s*$|(pip|conda) install ).*"), r"\1pass"),
]
_PROMPT = re.compile(r"^(>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)( |$)", re.MULTILINE)
_PASTED = re.compile(r"^(>>>|In \[\d+\]:) ", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    node: ast.stmt
    code: CodeType

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return self.is_import or isinstance(self.node, ast.FunctionDef | ast.ClassDef)


def read_statements(
    cells: Iterable[tuple[int, str]], label: str = "cell"
) -> tuple[list[Statement], dict[int, str]]:
    """The statements of numbered cells, and for each cell that is not Python, why not.

    What can be saved from such a cell comes first, so that it never replaces a sound definition.
    """
    sound: list[Statement] = []
    saved: list[Statement] = []
    faults = {}
    for number, source in _rejoined(cells):
        lines, name = _python_lines(source), f"<{label} {number}>"
        try:
            sound += _compile(lines, number, name)
        except _UNREADABLE as error:
            where = f" on line {line}" if (line := getattr(error, "lineno", None)) else ""
            kind = f"{'an' if type(error) is IndentationError else 'a'} {type(error).__name__}"
            faults[number] = f"{kind}{where}: {getattr(error, 'msg', error)}"
            saved += _salvage(lines, number, name)
        linecache.cache[name] = (len(source), None, [f"{line}\n" for line in lines], name)
    return saved + sound, faults


def _rejoined(cells: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """The cells, with any that was split in the middle of a statement made whole."""
    whole: list[tuple[int, str]] = []
    for number, source in cells:
        if whole and re.match(r"\n*[ \t]+\S", source):
            first, start = whole[-1]
            if not (_compiles(start) and _compiles(source)) and _compiles(f"{start}\n{source}"):
                whole[-1] = first, f"{start}\n{source}"
                continue
        whole.append((number, source))
    return whole


def _compiles(source: str) -> bool:
    with suppress(*_UNREADABLE):
        _compile(_python_lines(source), 0, "")
        return True
    return False


def _python_lines(source: str) -> list[str]:
    if magic := _CELL_MAGIC.match(source):
        source = source[magic.end() :] if magic[1] in _RUNS_ITS_BODY else ""
    source = textwrap.dedent(source)
    if _PASTED.search(source):
        source = _PROMPT.sub("", source)
    return source.split("\n")


def _compile(lines: list[str], cell: int, name: str) -> list[Statement]:
    """Compile lines. Any that Python stumbles on and IPython would not is rewritten in place."""
    with warnings.catch_warnings(action="ignore"):
        while True:
            try:
                tree = ast.parse("\n".join(lines), name)
                break
            except SyntaxError as error:
                index = min(error.lineno or 1, len(lines)) - 1
                rewritten = (magic.sub(python, lines[index]) for magic, python in _LINE_MAGICS)
                if (line := next((x for x in rewritten if x != lines[index]), None)) is None:
                    raise
                lines[index] = line
        # Annotations are left unevaluated, so that one which names a lost import costs nothing.
        flags = __future__.annotations.compiler_flag
        return [
            Statement(cell, node, compile(ast.Module([node], []), name, "exec", flags))
            for statement in tree.body
            for node in _apart(statement)
        ]


def _apart(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a library which is missing takes no other along."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    return [node]


def _salvage(lines: list[str], cell: int, name: str) -> list[Statement]:
    """The statements of a cell that are sound when taken alone."""
    starts = [
        index
        for index, line in enumerate(lines)
        if _STARTS_STATEMENT.match(line) and not (index and lines[index - 1].startswith("@"))
    ]
    saved = []
    for first, last in pairwise([*starts, len(lines)]):
        with suppress(*_UNREADABLE):
            saved += _compile([""] * first + lines[first:last], cell, name)
    return saved
