"""The autograder zip for Gradescope: two scripts, the master, and this very copy of First Fit."""

import json
import re
import sys
from importlib import metadata
from pathlib import Path

from firstfit.grading.files import zipped
from firstfit.grading.master import Master
from firstfit.grading.runner.policy import package_folders

# Both scripts find /autograder from their own place, so they can be tried in any folder.
_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
runtime=$root/runtime
umask 022  # students' code runs as nobody, who must be able to read Python

python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install --upgrade --target "$runtime/uv" uv
export UV_PYTHON_INSTALL_DIR=$runtime/python UV_NO_CACHE=1
export PATH=$runtime/uv/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

# uv fetches this Python if the system lacks it. Failing that, Ubuntu may have a package.
uv venv --clear --python {python} "$runtime/venv" || {{
    apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y python{python}
    uv venv --clear --python /usr/bin/python{python} "$runtime/venv"
}}
uv pip install --compile-bytecode --python "$runtime/venv" "$root/source/project"
"""
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
exec "$root/runtime/venv/bin/python" -I -m firstfit.grading.autograder "$root"
"""
_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "firstfit"
version = "{version}"
dependencies = {dependencies}

[tool.hatch.build.targets.wheel]
packages = {packages}
"""


def autograder_zip(master: Master) -> bytes:
    """The site is given the same Python and libraries as are here, to reach the same marks."""
    folders = package_folders()
    project = _PROJECT.format(
        version=metadata.version("firstfit"),
        dependencies=json.dumps(_pinned()),
        packages=json.dumps([folder.name for folder in folders]),
    )
    files = {
        "setup.sh": _SETUP.format(python="{}.{}".format(*sys.version_info)).encode(),
        "run_autograder": _RUN.encode(),
        "master.ipynb": master.path.read_bytes(),
        "project/pyproject.toml": project.encode(),
    }
    for folder in folders:
        for path in sorted(filter(_is_source, folder.rglob("*"))):
            files[f"project/{path.relative_to(folder.parent).as_posix()}"] = path.read_bytes()
    return zipped(files)


def _pinned() -> list[str]:
    always = [line for line in metadata.requires("firstfit") or () if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in always]
    return [f"{name}=={metadata.version(name)}" for name in names]


def _is_source(path: Path) -> bool:
    return path.is_file() and path.suffix not in (".pyc", ".ipynb")
