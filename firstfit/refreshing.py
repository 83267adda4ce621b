"""Re-executing a notebook, and storing outputs that are the same on every run."""

import re
import tempfile
from os import environ
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from firstfit.kernels import OwnKernelSpecs
from firstfit.notebook_files import notebook_bytes, read_notebook, replace_file
from firstfit.problem import Problem
from firstfit.saving import drop_widget, rich_outputs

_SECONDS_A_CELL = 600
_STANDARD_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_EDITORS_METADATA = (
    "ExecuteTime",
    "collapsed",
    "execution",
    "jupytext",
    "lines_to_next_cell",
    "vscode",
    "widgets",
)
_MEMORY_ADDRESS = re.compile(r"<[^<>]* at 0x[0-9a-fA-F]+>")


def refresh_notebook(path: Path) -> bool:
    """Run a notebook in its own folder and store it. Return whether the file changed."""
    before = path.read_bytes()
    notebook = nbformat.v4.upgrade(read_notebook(path))  # gives ids to cells that have none
    _execute(notebook, path)
    _tidy(notebook)
    if path.read_bytes() != before:
        raise Problem(f"{path} was edited while it ran, so its outputs were not stored.")
    after = notebook_bytes(notebook)
    if after != before:
        replace_file(path, after)
    return after != before


def _execute(notebook: NotebookNode, path: Path) -> None:
    manager = AsyncKernelManager(kernel_spec_manager=OwnKernelSpecs())
    client = NotebookClient(
        notebook,
        manager,
        timeout=_SECONDS_A_CELL,
        allow_errors=True,
        shutdown_kernel="immediate",  # Asked politely, a kernel sometimes leaves a traceback.
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR", "--HistoryManager.enabled=False"],
    )
    # With a folder of its own, IPython does not run the author's start-up files.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        client.setup_kernel(
            cwd=path.parent, env=environ | {"IPYTHONDIR": scratch}, cleanup_kc=True
        ),
    ):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type != "code":
                continue
            cell.outputs, cell.execution_count = [], None
            try:
                client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
                fault = next(filter(None, map(_fault, cell.outputs)), None)
            except DeadKernelError:
                fault = "killed the kernel"
            except CellTimeoutError:
                fault = f"was still running after {_SECONDS_A_CELL} seconds"
            if fault:
                opening = cell.source.strip().splitlines()[0]
                raise Problem(f"{path} is left as it was. Cell {index + 1} ({opening}) {fault}")


def _fault(output: NotebookNode) -> str | None:
    if output.output_type == "error":
        traceback = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(output.traceback))
        return f"raised {output.ename}: {output.evalue}\n{traceback}"
    if output.get("name") == "stderr":
        return f"wrote to stderr:\n{output.text.rstrip()}"
    if address := _MEMORY_ADDRESS.search(output.get("data", {}).get("text/plain", "")):
        return f"shows {address[0]}, which differs on every run. End it with a semicolon."
    return None


def _tidy(notebook: NotebookNode) -> None:
    notebook.metadata.update(_STANDARD_METADATA)
    for part in (notebook, *notebook.cells):
        for name in _EDITORS_METADATA:
            part.metadata.pop(name, None)
    for output in rich_outputs(notebook):
        drop_widget(output)
