"""Reading a notebook, and replacing a file without ever leaving half of one."""

import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from firstfit.problem import Problem


def read_notebook(path: Path) -> NotebookNode:
    content = path.read_bytes()
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises whatever the damage happens to trip
        raise Problem(f"{path} is damaged, or is not a notebook.") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The file as Jupyter would save it, with the same line ends on every system."""
    return (nbformat.writes(notebook) + "\n").encode()


def replace_file(path: Path, content: bytes) -> None:
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
