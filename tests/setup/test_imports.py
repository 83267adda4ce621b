"""Imports run one way, and every package that we import is one that we ask for."""

import ast
import sys
import tomllib
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]

# What each part may import of ours, besides itself. Any of firstfit may raise a Problem.
SETUP = {"browser", "copies", "diagnosis", "kernels", "lessons", "notebook_files", "refreshing"}
SETUP |= {"saving", "server"}
MAY_IMPORT = {
    "helpers": set(),
    "problem": set(),
    "figures": set(),
    "checking": set(),
    "datasets": set(),
    "demos": {"figures", "helpers", "datasets"},
    "exercises": {"checking", "helpers"},
    "grading": {"checking", "datasets", "notebook_files"},
    "slides": SETUP,
} | dict.fromkeys(SETUP, SETUP)
MAY_IMPORT_ANYTHING = {"commands", "__init__", "__main__"}
KNOW_NO_MACHINE_LEARNING = {"figures", "checking"}


def imports_in(source, package):
    """Every dotted name that the source imports, at any depth."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def part_of(name):
    top, _, rest = name.partition(".")
    return rest.partition(".")[0] if top == "firstfit" else top


def allowed(part, name):
    top = name.partition(".")[0]
    if part in MAY_IMPORT_ANYTHING or top in sys.stdlib_module_names:
        return True
    if part == "helpers":
        return top in ("helpers", "numpy")
    if top in ("firstfit", "helpers"):
        return part_of(name) in {part, "problem", *MAY_IMPORT.get(part, ())}
    return not (part in KNOW_NO_MACHINE_LEARNING and top == "sklearn")


def all_imports():
    for path in [*ROOT.glob("firstfit/**/*.py"), *ROOT.glob("helpers/**/*.py")]:
        steps = path.relative_to(ROOT).with_suffix("").parts
        for name in imports_in(path.read_bytes(), ".".join(steps[:-1])):
            yield ".".join(steps), name


def test_imports_run_one_way():
    wrong = [f"{m} imports {name}" for m, name in all_imports() if not allowed(part_of(m), name)]
    assert wrong == []


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ("helpers", "import scipy.linalg"),
        ("helpers", "from firstfit.problem import Problem"),
        ("figures", "def late():\n    import helpers"),
        ("figures", "from sklearn import svm"),
        ("checking", "from ..exercises import lesson1"),
        ("checking", "from firstfit import check"),
        ("grading", "import firstfit.exercises"),
    ],
)
def test_a_wrong_direction_is_seen(part, source):
    (name,) = imports_in(source, f"firstfit.{part}")
    assert not allowed(part, name)


def test_every_imported_package_is_a_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    providers = metadata.packages_distributions()
    tops = {name.partition(".")[0] for _, name in all_imports()}
    undeclared = [
        top
        for top in tops - sys.stdlib_module_names - {"firstfit", "helpers"}
        if declared.isdisjoint(map(canonicalize_name, providers.get(top, [top])))
    ]
    assert undeclared == []
