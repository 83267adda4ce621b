"""Install the last commit as users would, outside the clone, and use each installation.

    .venv/bin/python scripts/try_installs.py [TRIAL ...] [--steps STEP ...] [--keep FOLDER]

It needs the test tools (`python run.py test` installs them), git, a browser, the network and, for
the conda route and other Pythons, micromamba. It is too slow to be a test.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect

from firstfit.saving import WIDGET_VIEW
from tests.harness import lab as jupyter
from tests.harness.browser import chromium

ROOT = Path(__file__).resolve().parents[1]
OLDEST, NEWEST = "3.11", "3.14"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
DEMO = """\
from ipywidgets import IntSlider
from firstfit import live

def draw(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 10))
    return lambda slope: ax.plot([0, 1], [0, slope])

live(draw, alt="A line", slope=IntSlider(0, max=10))"""


@dataclass(frozen=True)
class Installation:
    clone: Path
    home: Path
    python: Path
    firstfit: tuple[str | Path, ...]  # how the user types the command

    @property
    def env(self) -> dict[str, str]:
        return dict.fromkeys(["HOME", "USERPROFILE"], str(self.home)) | {"PYTHONPATH": ""}

    def run(self, *arguments: str | Path) -> str:
        return run(*self.firstfit, *arguments, cwd=self.home, env=self.env)


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout[-3000:]}")
    return done.stdout


# Ways to install. Each is given a fresh clone and an empty home folder beside it.


def with_pip(requirement: str | Path, clone: Path, home: Path) -> Installation:
    run(sys.executable, "-m", "venv", home / "env")
    programs = home / "env" / PROGRAMS
    run(programs / "python", "-m", "pip", "install", requirement)
    return Installation(clone, home, programs / "python", (programs / "firstfit",))


def from_wheel(clone: Path, home: Path) -> Installation:
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=clone)
    return with_pip(next(clone.glob("dist/*.whl")), clone, home)


def from_git(clone: Path, home: Path) -> Installation:
    return with_pip(f"git+{ROOT.as_uri()}", clone, home)


def conda_environment(prefix: Path, *contents: str, cwd: Path | None = None) -> Path:
    run("micromamba", "create", "--yes", "--prefix", prefix, *contents, cwd=cwd)
    return prefix / ("python" if os.name == "nt" else "bin/python")


def from_conda(clone: Path, home: Path) -> Installation:
    prefix = clone.parent / "conda"  # conda does not support spaces in this path
    python = conda_environment(prefix, "--file", "environment.yml", cwd=clone)
    return Installation(clone, home, python, (prefix / PROGRAMS / "firstfit",))


def with_run_py(version: str, clone: Path, home: Path) -> Installation:
    python = conda_environment(clone.parent / "python", "-c", "conda-forge", f"python={version}")
    run(python, clone / "run.py", "--version")
    inside = clone / ".venv" / PROGRAMS / "python"
    return Installation(clone, home, inside, (python, clone / "run.py"))


# Ways to use an installation.


def doctor(installed: Installation) -> None:
    installed.run("doctor")


def lessons(installed: Installation) -> None:
    """The command copies every lesson, and each of them runs."""
    folder = installed.home / "lessons"
    with jupyter.running_lab(folder, env=installed.env, command=(*installed.firstfit, "lab")):
        copies = sorted(folder.glob("*.ipynb"))
    published = sorted(lesson.name for lesson in installed.clone.glob("notebooks/*.ipynb"))
    assert published and [copy.name for copy in copies] == published, copies
    installed.run("refresh", *copies)


def drag_first_slider(page: Page) -> None:
    picture = page.locator(".firstfit-picture")
    expect(picture).to_have_attribute("data-state", "ready")
    drawn = picture.evaluate("picture => picture.shadowRoot.innerHTML")
    page.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(1270, 400, steps=10)
    page.mouse.up()
    expect(picture).to_have_attribute("data-values", re.compile(r'"slope": ?10\b'))
    assert picture.evaluate("picture => picture.shadowRoot.innerHTML") != drawn


def use_a_demo(
    installed: Installation,
    command: tuple[str | Path, ...],
    base_url: str = "/",
    front_end: str = "lab/tree",
) -> None:
    """A demo follows the mouse, and is saved as a picture."""
    folder = Path(tempfile.mkdtemp(dir=installed.home))
    path = jupyter.write_notebook(folder / "demo.ipynb", [DEMO])
    settings = {"ServerApp.base_url": base_url}
    with (
        jupyter.running_lab(folder, settings, installed.env, command) as lab,
        chromium() as browser,
    ):
        assert lab.url.endswith(base_url), lab.url
        page = browser.new_page()
        jupyter.open_notebook(page, lab, path.name, front_end)
        jupyter.run_all(page)
        drag_first_slider(page)
        jupyter.save(page)
    saved = json.loads(path.read_bytes())["cells"][0]["outputs"][0]["data"]
    assert "image/png" in saved and WIDGET_VIEW not in saved, list(saved)


def base_url(installed: Installation) -> None:
    use_a_demo(installed, (*installed.firstfit, "lab"), base_url="/user/student07/")


def plain_lab(installed: Installation) -> None:
    use_a_demo(installed, (installed.python, "-m", "jupyterlab"))


def notebook7(installed: Installation) -> None:
    run(installed.python, "-m", "pip", "install", "notebook>=7")
    use_a_demo(installed, (installed.python, "-m", "notebook"), front_end="notebooks")


def lecture(installed: Installation) -> None:
    log = installed.home / "lecture.log"
    command = (*installed.firstfit, "lecture", "1", "--no-browser", "--port")
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*command, str(jupyter.free_port())],
            cwd=installed.home,
            env=os.environ | installed.env,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + jupyter.PATIENCE
        while not (address := re.search(rb"http://(127\.0\.0\.1|localhost)\S+", log.read_bytes())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        with chromium() as browser:
            page = browser.new_page()
            page.goto(address[0].decode(), timeout=jupyter.PATIENCE * 1000)
            expect(page.locator(".firstfit-picture svg").first).to_be_attached()
    finally:
        jupyter.stop(server)


def grading(installed: Installation) -> None:
    """One student hands in the solutions, and another the untouched release."""
    masters = sorted(installed.clone.glob("assignments/*.ipynb"))
    assert masters, "the clone has no master"
    master = shutil.copy(masters[0], installed.home)
    released, handed_in, marked = (installed.home / name for name in ("out", "in", "marked"))
    installed.run("release", master, "--out", released)
    (blank,) = released.glob("*.ipynb")
    assert b"BEGIN SOLUTION" not in blank.read_bytes()
    handed_in.mkdir()
    shutil.copy(master, handed_in / "Student 01.ipynb")
    shutil.copy(blank, handed_in / "Student 02.ipynb")
    installed.run("grade", master, handed_in, "--out", marked)
    rows = csv.DictReader((marked / "grades.csv").read_text("utf-8-sig").splitlines())
    points = {row["student"]: float(row["auto_points"]) for row in rows}
    assert points["Student 01"] > points["Student 02"] == 0, points


TRIALS: dict[str, Callable[[Path, Path], Installation]] = {
    "wheel": from_wheel,
    "git": from_git,
    "conda": from_conda,
    "oldest": partial(with_run_py, OLDEST),
    "newest": partial(with_run_py, NEWEST),
}
# Notebook 7 comes last, because it adds to the environment.
STEPS = {
    step.__name__: step
    for step in (doctor, lessons, base_url, plain_lab, lecture, grading, notebook7)
}


def attempt(name: str, action: Callable[[], object]) -> bool:
    try:
        action()
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {name}", flush=True)
    return True


def try_one(trial: str, steps: list[str], scratch: Path) -> list[bool]:
    clone, home = scratch / trial / "cours d'été", scratch / trial / "Zoë's home"
    home.mkdir(parents=True)
    run("git", "clone", ROOT, clone)
    made: list[Installation] = []
    if not attempt(f"{trial}: install", lambda: made.append(TRIALS[trial](clone, home))):
        return [False]
    print(f"        {run(made[0].python, '--version').strip()}")
    return [attempt(f"{trial}: {step}", partial(STEPS[step], made[0])) for step in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description="Install the last commit and use it.")
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(TRIALS)}; by default, all")
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=list(STEPS))
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(TRIALS):
        parser.error(f"no such trial: {', '.join(unknown)}")
    expect.set_options(timeout=jupyter.PATIENCE * 1000)
    results = []
    for trial in arguments.trials or TRIALS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            results += try_one(trial, arguments.steps, (arguments.keep or Path(scratch)).resolve())
    print(f"{sum(results)} passed, {results.count(False)} failed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
