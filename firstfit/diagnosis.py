"""Why a lesson would not run here, or its sliders not show.

Each check yields its faults, as sentences that give the cause and the cure.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_core.paths import jupyter_path
from jupyter_server.serverapp import list_running_servers
from jupyterlab_server.config import get_page_config
from packaging.requirements import Requirement

from firstfit.lessons import default_folder

# The browser's half of a slider, and the package that brings it.
_EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}
_IMPORTED_BY_LESSONS = (
    "helpers",
    "firstfit",
    "anywidget",
    "ipywidgets",
    "matplotlib",
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
)
_START_HERE = "Start the course with `firstfit lab` (in a clone, `python run.py`)"


def package_faults() -> Iterator[str]:
    for requirement in map(Requirement, metadata.requires("firstfit") or []):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        wanted = f"{requirement.name}{requirement.specifier}"
        cure = f'Run: "{sys.executable}" -m pip install "{wanted}"'
        try:
            version = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            yield f"{requirement.name} is not installed. {cure}"
        else:
            if not requirement.specifier.contains(version, prereleases=True):
                yield f"{requirement.name} {version} is too old. {cure}"


def hiding_faults(folder: Path | None) -> Iterator[str]:
    """A notebook imports from its own folder first, so a file there can pass for a package."""
    ours = Path(__file__).resolve().parents[1]
    folders = [folder] if folder else [default_folder(), Path.cwd()]
    places = [str(place) for place in {place.resolve() for place in folders} - {ours}]
    found = [
        PathFinder.find_spec(name, [place]) for place in places for name in _IMPORTED_BY_LESSONS
    ]
    hiding = {spec.origin: spec.name for spec in found if spec and spec.origin}
    for origin, name in hiding.items():
        culprit = Path(origin).parent if Path(origin).stem == "__init__" else Path(origin)
        yield (
            f"{culprit} hides the `{name}` that the lessons import. "
            f"Rename it to my_{culprit.name} and restart the kernel."
        )
    spec = find_spec("helpers")
    if spec is None or spec.origin is None:
        yield "`helpers` is missing from this environment. Install the course again."
    elif spec.origin not in hiding and Path(spec.origin).resolve().parents[1] != ours:
        yield (
            f"{spec.origin} hides the `helpers` that the lessons import. "
            "Rename it, uninstall it, or take its folder off PYTHONPATH."
        )


def extension_faults() -> Iterator[str]:
    yield from _front_end_faults(get_page_config(jupyter_path("labextensions")), "JupyterLab")


def kernel_faults() -> Iterator[str]:
    kernels = KernelSpecManager().get_all_specs()
    yield from _kernel_faults(kernels, Path(sys.prefix), "Plain `jupyter lab`")


def server_faults() -> Iterator[str]:
    """Ask each of the user's running servers, which may belong to any environment."""
    for server in list_running_servers():
        try:
            kernels = json.loads(_fetch(server, "api/kernelspecs"))["kernelspecs"]
            page = re.search(r'id="jupyter-config-data"[^>]*>([^<]*)', _fetch(server, "lab"))
        except (OSError, ValueError):  # stopping, behind a password, or not JupyterLab
            continue
        if page:
            config = json.loads(page[1])
            home = Path(re.sub(r".share.jupyter.lab.settings$", "", config["appSettingsDir"]))
            name = f"The JupyterLab at {server['url']} (installed in {home})"
            yield from _front_end_faults(config, name)
            yield from _kernel_faults(kernels, home, name)


def _fetch(server: dict[str, Any], page: str) -> str:
    request = Request(server["url"] + page, headers={"Authorization": f"token {server['token']}"})
    with build_opener(ProxyHandler({})).open(request, timeout=20) as response:  # it is local
        return response.read().decode()


def _front_end_faults(page_config: dict[str, Any], lab: str) -> Iterator[str]:
    present = {extension["name"] for extension in page_config.get("federated_extensions", [])}
    for extension, package in _EXTENSIONS.items():
        if extension in page_config.get("disabledExtensions", []):
            yield (
                f"{lab} has the extension {extension} turned off, so sliders will not show. "
                f"Run `jupyter labextension enable {extension}` and reload the page."
            )
        elif extension not in present:
            yield (
                f"{lab} lacks the extension {extension}, so sliders will not show. The server "
                f"needs it as well as the kernel: install {package} in the server's environment."
            )


def _kernel_faults(kernels: dict[str, Any], server_home: Path, lab: str) -> Iterator[str]:
    def home(name: str) -> Path | None:
        program = kernels[name]["spec"]["argv"][0] if name in kernels else ""
        # Jupyter takes a bare "python" to mean the server's own.
        if re.fullmatch(r"python[\d.]*", program):
            return server_home.resolve()
        return _environment_of(program) if Path(program).name.startswith("python") else None

    here, usual = Path(sys.prefix).resolve(), home(NATIVE_KERNEL_NAME)
    if usual == here:
        return
    cure = next((f"Choose the kernel {name}" for name in kernels if home(name) == here), None)
    cause = f"from a different environment, {usual}" if usual else "whose Python cannot be found"
    yield (
        f"{lab} runs lessons in a kernel {cause}, but the course is installed in {here}. "
        f"{cure or _START_HERE}."
    )


@cache
def _environment_of(python: str) -> Path | None:
    question = [python, "-I", "-c", "import json, sys; print(json.dumps(sys.prefix))"]
    try:
        answer = subprocess.check_output(question, timeout=60)
        return Path(json.loads(answer)).resolve()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
