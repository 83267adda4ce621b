"""What the wheel and the sdist hold, and that the lists of requirements agree."""

import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from firstfit.lessons import bundled_lessons
from tests.harness.lab import write_notebook

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def build(source, target):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target]
    subprocess.run(command, cwd=source, check=True)
    (archive,) = (source / "dist").iterdir()
    return archive.rename(source.parent / archive.name)


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """Built from a copy of the clone, with an author's litter in it."""
    clone = tmp_path_factory.mktemp("build") / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    shutil.copy(ROOT / ".gitignore", clone)
    for litter in ("assignments/99_master", "notebooks/.ipynb_checkpoints/01-checkpoint"):
        (clone / litter).parent.mkdir(parents=True, exist_ok=True)
        write_notebook(clone / f"{litter}.ipynb", ["### BEGIN SOLUTION"])
    return build(clone, "wheel"), build(clone, "sdist")


def test_the_wheel_holds_the_lessons_and_no_master(archives, tmp_path):
    with zipfile.ZipFile(archives[0]) as wheel:
        names = wheel.namelist()
        wheel.extractall(tmp_path)
    lessons = [f"firstfit/notebooks/{lesson.name}" for lesson in bundled_lessons()]
    assert lessons
    assert sorted(name for name in names if name.endswith(".ipynb")) == lessons
    assert not any("assignments" in name for name in names)
    assert {"helpers/__init__.py", "firstfit/datasets/penguins.csv"} <= set(names)
    assert any(name.endswith("jupyter_server_config.d/firstfit.json") for name in names)

    ask = "from firstfit.lessons import *; print(in_checkout(), len(bundled_lessons()))"
    answer = subprocess.check_output([sys.executable, "-S", "-c", ask], cwd=tmp_path, text=True)
    assert answer.split() == ["False", str(len(lessons))]


def test_the_sdist_holds_no_master_and_builds_the_same_wheel(archives, tmp_path):
    with tarfile.open(archives[1]) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
        sdist.extractall(tmp_path, filter="data")
    lessons = [f"notebooks/{lesson.name}" for lesson in bundled_lessons()]
    assert sorted(name for name in names if name.endswith(".ipynb")) == lessons
    assert not any(name.startswith("assignments") for name in names)
    rebuilt = build(next(tmp_path.iterdir()), "wheel")
    with zipfile.ZipFile(rebuilt) as second, zipfile.ZipFile(archives[0]) as first:
        assert sorted(second.namelist()) == sorted(first.namelist())


def pins(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    assert not any("://" in line for line in lines)
    return [Requirement(line) for line in lines if line[:1].isalpha()]


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-dev.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_the_pins_meet_the_dependencies(file, wanted):
    pinned = pins(file)
    for requirement in map(Requirement, wanted):
        name = canonicalize_name(requirement.name)
        versions = [next(iter(pin.specifier)).version for pin in pinned if pin.name == name]
        assert versions, f"{name} is not pinned: run the command at the top of {file}"
        assert all(version in requirement.specifier for version in versions)


def test_learners_get_the_versions_that_are_tested():
    learners, testers = (
        {(pin.name, str(pin.specifier)) for pin in pins(file)}
        for file in ("requirements.txt", "requirements-dev.txt")
    )
    assert learners <= testers
