"""Reads functions as code: is it a stub, is it untouched, and how is a solution shown."""

import ast
import dis
import inspect
import linecache
import sys
import textwrap
from collections.abc import Iterator
from itertools import accumulate
from types import CodeType, FunctionType, ModuleType
from typing import Any

from firstfit.checking.exercise import Exercise, Function

# The package of finished algorithms, from which solutions are shown and answers may not come.
LIBRARY = "helpers"


def in_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] == LIBRARY


def is_stub(function: Function) -> bool:
    """Whether the body is only a docstring, `pass`, `...` or `raise NotImplementedError`."""
    if not isinstance(function, FunctionType):
        return False
    steps = [
        step for step in dis.get_instructions(function) if step.opname not in ("RESUME", "NOP")
    ]
    return steps[0].argval == "NotImplementedError" or all(
        step.opname in ("LOAD_CONST", "RETURN_CONST", "RETURN_VALUE") and step.argval in (None, ...)
        for step in steps
    )


def same_code(function: Function, other: Function) -> bool:
    """Whether two functions have one body, setting aside comments, docstring and layout."""
    first, second = _definition(function), _definition(other)
    if not (isinstance(first, ast.FunctionDef) and isinstance(second, ast.FunctionDef)):
        return False
    return _essence(first) == _essence(second)


def globals_used(function: FunctionType) -> dict[str, Any]:
    """The global names that a function's body reads, with their values."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (s.argval for s in dis.get_instructions(code) if s.opname == "LOAD_GLOBAL")
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from names(constant)

    known = function.__globals__
    return {name: known[name] for name in names(function.__code__) if name in known}


def one_line(function: Function) -> str:
    """How a function that is an argument appears in feedback: a lambda whole, a def by name."""
    node = _definition(function)
    if isinstance(node, ast.Lambda):
        return f"({ast.unparse(node)})"
    return getattr(function, "__name__", type(function).__name__).lstrip("_")


def solution_source(exercise: Exercise) -> str:
    """The solution as a learner would write it in a notebook, with the imports that it needs."""
    modules: set[str] = set()
    imported: dict[str, set[str]] = {}
    blocks: dict[str, str] = {}

    def include(function: Any, name: str) -> None:
        blocks[name] = ""  # claimed now, so that two functions which call each other end
        home, prefixed = function.__module__, set()
        for used, value in globals_used(function).items():
            origin = getattr(value, "__module__", None)
            if isinstance(value, ModuleType):
                modules.add(_import_of(value.__name__, used))
            elif used in blocks:
                continue
            elif any(value is step for step in exercise.steps):
                include(value, used)
            elif getattr(sys.modules.get(LIBRARY), used, None) is value:
                # Importing it by name would replace the learner's own function of that name.
                modules.add(f"import {LIBRARY}")
                prefixed.add(used)
            elif origin and callable(value) and (origin != home or in_library(home)):
                imported.setdefault(origin, set()).add(_renamed(value.__name__, used))
            elif isinstance(value, FunctionType):
                include(value, used)
            elif in_library(home):
                imported.setdefault(home, set()).add(used)
            else:
                blocks[used] = f"{used} = {value!r}"
        del blocks[name]
        blocks[name] = _rewritten(function, name, prefixed)

    include(exercise.solution, exercise.name)
    lines = sorted(modules, reverse=True) + [
        f"from {package} import {', '.join(sorted(names))}"
        for package, names in sorted(imported.items())
    ]
    return "\n\n\n".join(filter(None, ["\n".join(lines), *blocks.values()])) + "\n"


def _renamed(name: str, alias: str) -> str:
    return name if name == alias else f"{name} as {alias}"


def _import_of(module: str, alias: str) -> str:
    return f"import {_renamed(module, alias)}"


def _rewritten(function: Function, name: str, prefixed: set[str]) -> str:
    """A function's source under another name, without annotations, and with the library's name
    before those in `prefixed`. It is edited as text, to keep its comments."""
    source = textwrap.dedent(inspect.getsource(function)).encode()  # ast counts columns in bytes
    node = ast.parse(source).body[0]
    if not isinstance(node, ast.FunctionDef):
        raise TypeError(f"The solution of {name} must be written with def, to be shown.")
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def start(part: Any) -> int:
        return starts[part.lineno - 1] + part.col_offset

    def end(part: Any) -> int:
        return starts[part.end_lineno - 1] + part.end_col_offset

    edits = []
    for part in ast.walk(node):
        if isinstance(part, ast.FunctionDef):
            last = max(map(end, _header_parts(part)), default=start(part))
            for argument in ast.walk(part.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            header = f"def {name if part is node else part.name}({ast.unparse(part.args)})"
            edits.append((start(part), source.index(b":", last), header))
        elif isinstance(part, ast.Name) and part.id in prefixed:
            edits.append((start(part), start(part), f"{LIBRARY}."))
        elif isinstance(part, ast.AnnAssign) and part.value:
            edits.append((end(part.target), end(part.annotation), ""))
    for first, last, text in sorted(edits, reverse=True):
        source = source[:first] + text.encode() + source[last:]
    return source.decode().rstrip()


def _header_parts(node: ast.FunctionDef) -> list[ast.AST]:
    return [part for part in [*ast.iter_child_nodes(node.args), node.returns] if part]


def _definition(function: Function) -> ast.FunctionDef | ast.Lambda | None:
    """A function's syntax tree, if its source can be found."""
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", []), node][0].lineno == code.co_firstlineno
    ]
    return found[0] if len(found) == 1 else None


def _essence(node: ast.FunctionDef) -> list[str]:
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    parameters = [argument.arg for argument in node.args.args]
    return parameters + [ast.dump(part) for part in [*node.args.defaults, *body]]
