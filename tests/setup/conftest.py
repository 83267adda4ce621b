import json
import subprocess
import sys

import pytest


@pytest.fixture
def firstfit():
    """Run the command, and return its exit code and all that it said."""

    def run(*arguments, **options):
        command = [sys.executable, "-X", "utf8", "-m", "firstfit", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback (most recent call last):" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def demo_source():
    return """\
from ipywidgets import IntSlider
from firstfit import live

def draw(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 10))
    return lambda slope: ax.plot([0, 1], [0, slope])

live(draw, alt='A "rising" line, <b> & all', slope=IntSlider(3, max=10))"""


@pytest.fixture(scope="session")
def stray_kernel(tmp_path_factory):
    """Variables under which "python3" is another environment's, as after installing Anaconda."""
    folder = tmp_path_factory.mktemp("stray")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "other"], check=True)
    python = folder / "other" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = folder / "kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "display_name": "Other", "language": "python"}))
    return {"JUPYTER_PATH": str(folder)}
