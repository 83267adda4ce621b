"""A real `firstfit lab`, and what a learner does in it.

with chromium() as browser, running_lab(folder) as lab:
    write_notebook(folder / "try.ipynb", ["print(6 * 7)"])
    page = browser.new_page()
    open_notebook(page, lab, "try.ipynb")
    run_all(page)
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
import psutil

PATIENCE = 120  # seconds; only a failure waits this long


@dataclass(frozen=True)
class Lab:
    folder: Path
    url: str  # ends in a slash, and includes any base URL
    port: int
    token: str
    pid: int
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_lab(folder, settings=None, env=None, command=(sys.executable, "-m", "firstfit", "lab")):
    """Serve `folder`, apart from the user's own Jupyter set-up, and yield a `Lab`.

    `settings` are the server's arguments, such as {"ServerApp.base_url": "/user/07/"}.
    `command` may be another way to start it, such as plain `jupyter lab`.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        log = scratch / "server.log"
        with log.open("wb") as output:
            server = subprocess.Popen(
                [*command, str(folder), "--no-browser", "--port", str(free_port())],
                env=os.environ | _private_jupyter(scratch, settings or {}) | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            info = _wait_until_serving(server, scratch / "runtime", log)
            yield Lab(Path(folder), info["url"], info["port"], info["token"], info["pid"], log)
        finally:
            stop(server)


def _private_jupyter(scratch, settings):
    config = {
        "ServerApp": {"allow_root": True},
        "LabApp": {"expose_app_in_browser": True},
        "JupyterNotebookApp": {"expose_app_in_browser": True},
    }
    for name, value in settings.items():
        section, key = name.split(".")
        config.setdefault(section, {})[key] = value
    (scratch / "config").mkdir()
    (scratch / "config/jupyter_config.json").write_text(json.dumps(config), encoding="utf-8")
    return {
        "JUPYTER_CONFIG_DIR": str(scratch / "config"),
        "JUPYTER_DATA_DIR": str(scratch / "data"),
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(scratch / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "workspaces"),
        "IPYTHONDIR": str(scratch / "ipython"),
    }


def _wait_until_serving(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            with suppress(ValueError, OSError):  # half written, or not listening yet
                info = json.loads(file.read_bytes())
                socket.create_connection((info["hostname"], info["port"])).close()
                return info
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text('utf-8', 'replace')}")


def stop(process):
    """End a `Popen` and everything that it started."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def write_notebook(path, sources):
    """Write a notebook with one code cell for each source."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    return path


def open_notebook(page, lab, name, front_end="lab/tree"):
    """Show a notebook, alone, and wait for its kernel. Notebook 7's `front_end` is "notebooks"."""
    page.goto(f"{lab.url}{front_end}/{quote(name)}?token={lab.token}&reset")
    page.wait_for_function(
        "name => window.jupyterapp?.shell.currentWidget?.context?.path === name",
        arg=name,
        timeout=PATIENCE * 1000,
    )
    wait_for_kernel(page)


def wait_for_kernel(page):
    """Wait until the open notebook's kernel is connected and idle."""
    page.wait_for_function(
        """() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            return kernel?.connectionStatus === "connected" && kernel.status === "idle";
        }""",
        timeout=PATIENCE * 1000,
    )


def run_command(page, command, **arguments):
    """Run a JupyterLab command, such as "notebook:clear-all-cell-outputs", to its end."""
    page.evaluate(
        """([command, args, seconds]) => Promise.race([
            jupyterapp.commands.execute(command, args).then(() => null),
            new Promise((_, reject) => setTimeout(reject, 1000 * seconds, `${command} hangs`)),
        ])""",
        [command, arguments, PATIENCE],
    )


def run_all(page):
    """Run every cell, and wait for the last."""
    run_command(page, "notebook:run-all-cells")


def run_cell(page, index):
    """Run the cell at this position, counted from 0, and wait for it."""
    page.evaluate(
        """index => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
        }""",
        index,
    )
    run_command(page, "notebook:run-cell")


def save(page):
    """Save the open notebook, and wait until it is on disk."""
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
