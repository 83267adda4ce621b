"""run.py with a real environment and pip, around a stand-in course that needs no network."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def write_wheel(folder, version):
    name = f"firstfit-{version}"
    with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("firstfit.py", f"import sys; print({version}, sys.argv[1:]); sys.exit(7)")
        wheel.writestr(
            f"{name}.dist-info/METADATA",
            f"Metadata-Version: 2.1\nName: firstfit\nVersion: {version}",
        )
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{name}.dist-info/RECORD", "")


def require(clone, version):
    (clone / "requirements.txt").write_text(f"./firstfit-{version}-py3-none-any.whl")


def run(clone):
    done = subprocess.run(
        [sys.executable, clone / "run.py", "lab", "two words"],
        cwd=clone.parent,
        env=os.environ | {"PYTHONUTF8": "1", "PIP_NO_INDEX": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout + done.stderr


def test_the_life_of_a_clone(tmp_path):
    clone = tmp_path / "cours d'été"
    clone.mkdir()
    shutil.copy(ROOT / "run.py", clone)
    (clone / "pyproject.toml").touch()
    require(clone, 1)

    code, said = run(clone)
    assert code == 1 and "Installing requirements.txt failed" in said and "firstfit-1" in said

    write_wheel(clone, 1)
    code, said = run(clone)
    assert code == 7 and "Making" not in said
    assert run(clone) == (7, "1 ['lab', 'two words']\n")

    write_wheel(clone, 2)
    require(clone, 2)
    assert "2 ['lab', 'two words']" in run(clone)[1]

    code, said = run(clone.rename(tmp_path / "moved"))
    assert code == 7 and "Making" in said
