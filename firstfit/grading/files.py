"""Writes a file whole or not at all."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from firstfit.problem import Problem


class Unwritable(Problem):
    """A file cannot be replaced, most often because a spreadsheet has it open."""


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, unless it holds these bytes already."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        advice = " If another program has it open, close it there." * os.path.lexists(path)
        raise Unwritable(f"{path} cannot be written: {error.strerror}.{advice}") from None


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files, the same on every run. Those that start with #! are executable."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
