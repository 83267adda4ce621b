"""Writes a file whole or not at all."""

import hashlib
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


def digest(text: str) -> str:
    """A short fingerprint."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def keep_copy(content: bytes, folder: Path, stem: str) -> Path:
    """Save a numbered copy, unless the latest one is the same."""
    kept = copies(folder, stem)
    if not kept or kept[-1].read_bytes() != content:
        number = int(kept[-1].stem[-4:]) + 1 if kept else 1
        kept.append(folder / f"{stem}-{number:04}.csv")
        write_whole(kept[-1], content)
    return kept[-1]


def copies(folder: Path, stem: str) -> list[Path]:
    return sorted(folder.glob(f"{stem}-{'[0-9]' * 4}.csv"))
