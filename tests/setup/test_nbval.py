"""The project's own pytest settings catch a stale lesson, and only a stale one."""

import subprocess
import sys
from pathlib import Path

from firstfit.refreshing import refresh_notebook
from tests.harness.lab import write_notebook


def test_printed_output_is_compared_but_pictures_and_widgets_are_not(tmp_path, demo_source):
    (tmp_path / "slope.txt").write_text("3")
    read = "slope = int(open('slope.txt').read())\nprint(slope)"
    demo = demo_source.replace("IntSlider(3,", "IntSlider(slope,")
    path = write_notebook(tmp_path / "lesson.ipynb", [read, demo])
    refresh_notebook(path)
    (tmp_path / "slope.txt").write_text("4")

    settings = Path(__file__).parents[2] / "pyproject.toml"
    command = [sys.executable, "-m", "pytest", "-c", settings, "--rootdir", tmp_path, "-q", path]
    said = subprocess.run(command, capture_output=True, cwd=tmp_path).stdout
    assert b"1 failed, 1 passed" in said and b"mismatch 'stdout'" in said
