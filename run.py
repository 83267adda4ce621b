"""First Fit, from a clone. The first run installs what it needs into .venv.

python run.py             opens the course
python run.py test ...    runs the tests; the rest goes to pytest
python run.py ...         is `firstfit ...`; try --help
"""

# Old Pythons must be able to read this file, so that it can tell them that they are too old.
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def holds(stamp: Path, content: bytes) -> bool:
    return stamp.exists() and stamp.read_bytes() == content


def make_environment() -> None:
    """Start again if the clone has moved, or its Python has changed or gone."""
    stamp, place = VENV / "made-for", os.fsencode(f"Python {VERSION} in {ROOT}")
    if not holds(stamp, place) or not PYTHON.exists() or subprocess.call([PYTHON, "-Ic", ""]):
        print(f"Making a Python environment in {VENV}", flush=True)
        venv.create(VENV, clear=True, symlinks=not WINDOWS, with_pip=True)
        stamp.write_bytes(place)


def install(requirements: str) -> None:
    stamp = VENV / f"installed-{requirements}"
    recipe = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    if holds(stamp, recipe):
        return
    print(f"Installing {requirements}. The first time, this takes a few minutes.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    if holds(stamp, b"unfinished"):  # pip may take a half-written package for a whole one
        pip.append("--force-reinstall")
    stamp.write_bytes(b"unfinished")
    if subprocess.call([*pip, "--requirement", requirements], cwd=ROOT):
        sys.exit(
            f"\nInstalling {requirements} failed, and pip's reason is above. Check the network "
            "and the free disk space, then run this again.\n"
            f"If pip asks for a compiler, use Python 3.11 to 3.14 (this is {VERSION}) or conda."
        )
    # On Windows, Python 3.11 misreads any accent in the file that points it to the clone.
    for pointer in VENV.glob("[Ll]ib/**/site-packages/*firstfit.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent))
    stamp.write_bytes(recipe)


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"First Fit needs Python 3.11 or newer, and this is {VERSION}.")
    make_environment()
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "--numprocesses=2", *arguments[1:]]
    else:
        install("requirements.txt")
        command = [str(PYTHON), "-P", "-m", "firstfit", *arguments]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the child too: let it finish
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to finish setting up.")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Setting up {VENV} failed: {error}\nPut that right, then run this again.")
