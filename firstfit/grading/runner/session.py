"""A student's notebook as it runs, inside the child. It is told inputs and never a right answer."""

import ast
import builtins
import inspect
import os
import pickle
import random
import sys
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from firstfit.checking import Outcome, call, is_stub
from firstfit.checking.outcome import namespace
from firstfit.grading.libraries import forbidden_library
from firstfit.grading.needs import needed
from firstfit.grading.statements import Statement, read_statements


class Session:
    def __init__(self) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(module)
        self.names["display"] = print
        self.statements: list[Statement] = []
        self.untouched: set[Statement] = set()
        # For each answer, the best definition so far, after its rank: (real, own, how late).
        self.answers: dict[str, tuple[tuple[bool, bool, int], Any]] = {}
        # The last function or module that each name held, and which of them functions rely on.
        self.tools: dict[str, Any] = {}
        self.relied_on: set[str] = set()
        # All the names when each answer was defined, and at the end.
        self.then: dict[str, dict[str, Any]] = {}
        self.final: dict[str, Any] = {}

    def load(
        self, given: list[tuple[int, str]], cells: list[tuple[int, str]], answers: list[str]
    ) -> dict[str, Any]:
        """Plan the run. The handed-out cells come first, in case the student lost one."""
        first = read_statements(given, "given cell")[0]
        own, faults = read_statements(cells)
        self.statements = needed(first + own, answers)
        self.answers = dict.fromkeys(answers, ((False, False, -1), None))
        stubs = {ast.dump(one.node) for one in first if getattr(one.node, "name", "") in answers}
        steps = []
        for one in self.statements:
            if isinstance(one.node, ast.FunctionDef) and ast.dump(one.node) in stubs:
                self.untouched.add(one)
            called, dotted = _relied_on(one.node)
            self.relied_on |= called | dotted
            self.tools |= {name: getattr(builtins, name) for name in called & vars(builtins).keys()}
            place = "" if one in first else f"Cell {one.cell}, line {one.node.lineno}"
            steps.append([place, one.is_definition, bool(_imports(one.node))])
        return {"steps": steps, "faults": list(faults.items())}

    def prepare(self, index: int) -> dict[str, Any]:
        """Import what a statement will, so that a large library is not counted against it."""
        for module in _imports(self.statements[index].node):
            with suppress(Exception):
                import_module(module)
        return {}

    def run(self, index: int) -> dict[str, Any]:
        statement, error = self.statements[index], ""
        before = {name: self.names.get(name) for name in self.answers}
        _fix_seeds()
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(statement.code, self.names)
        except BaseException as raised:
            error = traceback.format_exception_only(raised)[-1].strip()[:500]
        for name, (best, _) in self.answers.items():
            if callable(function := self.names.get(name)) and function is not before[name]:
                real = not (statement in self.untouched or is_stub(function))
                own = namespace(function) is self.names or _is_alias(statement.node)
                if (rank := (real, own, index)) > best:
                    self.answers[name], self.then[name] = (rank, function), dict(self.names)
        for name in self.relied_on:
            if _is_tool(self.names.get(name)):
                self.tools[name] = self.names[name]
        return {"error": error}

    def settle(self, allow: list[str]) -> dict[str, Any]:
        """Give back the names that later lines took, as `mse = mse(3.0)` and `sum = 0` do."""
        self.names.update(self.tools)
        written = {name: function for name, (rank, function) in self.answers.items() if rank[0]}
        for name, function in written.items():
            if name in self.relied_on or callable(self.names.get(name)):
                self.names[name] = function
        self.final = dict(self.names)
        reply = {}
        for name, function in written.items():
            self.then[name] = {
                key: value
                for key, value in self.then[name].items()
                if key not in self.answers and self.final.get(key) is not value
            }
            self.names.update(self.then[name])
            library = forbidden_library(function, allow)
            self.names.update(self.final)
            reply[name] = {
                "library": library or forbidden_library(function, allow),
                "changed since": bool(self.then[name]),
            }
        return reply

    def call(self, name: str, case: bytes, as_defined: bool) -> dict[str, Any]:
        """Call an answer in the finished notebook, or among the names as it first knew them."""
        self.names.update(self.final | (self.then[name] if as_defined else {}))
        _fix_seeds()
        try:
            outcome = call(self.answers[name][1], pickle.loads(case))
        except BaseException as raised:  # such as KeyboardInterrupt, which `call` lets out
            outcome = Outcome(error=type(raised).__name__)
        return vars(outcome) | {"is tuple": isinstance(outcome.value, tuple)}


def _fix_seeds() -> None:
    """Make every run alike, even for `default_rng()`, which takes its seed from the system."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    os.urandom = vars(random)["_urandom"] = random.Random(0).randbytes


def _is_alias(statement: ast.stmt) -> bool:
    """Like `answer = np.var`, and unlike an import or a result that happens to be callable."""
    return isinstance(statement, ast.Assign) and not isinstance(statement.value, ast.Call)


def _is_tool(value: Any) -> bool:
    return inspect.ismodule(value) or (callable(value) and not is_stub(value))


def _imports(statement: ast.stmt) -> list[str]:
    modules = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}.{alias.name}" for alias in node.names]
    return modules


def _relied_on(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The names that the functions in a statement call, and those that they put before a dot."""
    functions = [n for n in ast.walk(statement) if isinstance(n, ast.FunctionDef | ast.Lambda)]
    nodes = [node for function in functions for node in ast.walk(function)]
    return (
        {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)},
        {getattr(node.value, "id", "") for node in nodes if isinstance(node, ast.Attribute)},
    )
