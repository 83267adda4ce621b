"""The autograder zip, unpacked under a scratch root and run as Gradescope's docs describe.

setup.sh downloads packages, so here a bare environment stands in for it: this one's libraries,
behind the project from the zip.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile

import pytest

from tests.grading import sample

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the site runs Linux")


@pytest.fixture(scope="module")
def root(sample_master, tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    done = sample.firstfit("release", sample_master, "--out", root / "release", "--gradescope")
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(root / "release" / "spread-autograder.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    venv.create(root / "runtime" / "venv", symlinks=True)
    (site,) = root.glob("runtime/venv/lib/*/site-packages")
    shutil.copytree(root / "source" / "project", site, dirs_exist_ok=True)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return root


def submit(root, name, content):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    (root / "submission" / name).write_bytes(content)
    subprocess.run(["./run_autograder"], cwd=root, check=True)
    return json.loads((root / "results" / "results.json").read_text("utf-8"))


def test_the_zip_holds_a_project_and_only_its_own_master(root):
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    project = tomllib.loads((root / "source/project/pyproject.toml").read_text("utf-8"))
    assert any(line.startswith("numpy==") for line in project["project"]["dependencies"])
    assert [path.name for path in (root / "source").rglob("*.ipynb")] == ["master.ipynb"]


def test_the_marks_are_the_same_and_hidden_until_published(root, sample_master, sample_handout):
    notebook = sample.student(sample_handout, spread="return np.var(x, ddof=1)", slope="return 2")
    results = submit(root, "hw.ipynb", sample.as_bytes(notebook))
    here = sample.grade(sample_master, root / "submission", root / "out")[1]["hw"]
    scored = [test for test in results["tests"] if "score" in test]
    assert [f"{test['score']:g}" for test in scored] == [here[name] for name in sample.ANSWERS]
    assert results["score"] == float(here["auto_points"]) == 5.5
    assert {test["visibility"] for test in scored} == {"after_published"}
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert [test["status"] for test in shown] == ["failed", "passed", "passed", "passed"]
    assert "You divide" in scored[0]["output"]
    assert "You divide" not in json.dumps([shown, results["output"]])


def test_students_code_is_nobody_and_cannot_reach_the_master_or_the_results(root, sample_handout):
    notebook = sample.student(
        sample_handout,
        spread=f"open({str(root / 'source' / 'master.ipynb')!r})",
        slope=f"open({str(root / 'results' / 'results.json')!r}, 'w')",
        nearest="import os\nraise ValueError(f'user {os.getuid()}')",
    )
    outputs = [test["output"] for test in submit(root, "a", sample.as_bytes(notebook))["tests"]]
    assert "PermissionError" in outputs[0]
    assert "PermissionError" in outputs[2]
    assert f"user {os.getuid() or 65534}" in outputs[4]
    assert not any((root / name).stat().st_mode & 0o077 for name in ("source", "results"))


def test_a_file_that_is_no_notebook_is_explained(root):
    assert "hw.pdf is not a notebook" in submit(root, "hw.pdf", b"%PDF")["output"]
