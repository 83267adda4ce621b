"""Which of a notebook's statements can bear on some names. The others need never run.

So a plot, an experiment or an endless loop beside the answers costs neither time nor marks.
Wherever it cannot tell, it keeps the statement.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from types import CodeType

from firstfit.grading.statements import Statement

# Through these, a statement can change any name without spelling it.
_OPAQUE = {"exec", "eval", "globals", "locals", "vars", "setattr", "builtins", "sys", "*"}


def needed(statements: Sequence[Statement], names: Collection[str]) -> list[Statement]:
    """The statements that set these names, or set or may alter what those refer to, in order."""
    sets = {one: set(_names_set(one.node)) for one in statements}
    uses = {one: names_used(one.code) | sets[one] for one in statements}
    defined = set().union(*(sets[one] for one in statements if one.is_definition))
    variables = set().union(*(sets[one] for one in statements if not _is_constant(one))) - defined
    for one in statements:
        for node in ast.walk(one.node) if one.is_definition else ():
            variables.update(node.names if isinstance(node, ast.Global) else ())

    wanted = set(names)
    kept: set[Statement] = set()
    # To mention one of these may be to alter what is wanted: `table.append(1)`, or `fill()`.
    levers = set(_OPAQUE)
    size = -1
    while size != (size := len(kept) + len(levers)):
        levers |= wanted & variables
        for one in reversed(statements):
            pulls = not uses[one].isdisjoint(levers)
            if pulls and one.is_definition and not one.is_import:
                levers |= sets[one]
            if sets[one] & (wanted | {"*"}) or (pulls and not one.is_definition):
                kept.add(one)
                wanted |= uses[one]
    return [one for one in statements if one in kept]


def names_used(code: CodeType) -> set[str]:
    """The global names and attributes that code mentions, in its functions too."""
    inner = (names_used(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _names_set(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(getattr(node, "ctx", None), ast.Store):  # a name, or `a.b[c]`, which sets a
        yield from (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    else:
        for child in ast.iter_child_nodes(node):
            yield from _names_set(child)


def _is_constant(statement: Statement) -> bool:
    return isinstance(node := statement.node, ast.Assign) and isinstance(node.value, ast.Constant)
