"""The files in a zip or a folder. A zip is read where it lies, and never unpacked."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from firstfit.grading.notebook import MAX_BYTES
from firstfit.problem import Problem

MAX_FILES = 200_000
MAX_TOTAL = 50_000_000_000
_FOLDER = "An empty folder"
_CLUTTER = re.compile(r"__MACOSX|__pycache__|\..+|~\$.*|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self, most: int | None = None) -> bytes:
        """Its content, or just the start of it."""
        if most is None and self.size > MAX_BYTES:
            raise Problem(f"{self.name} is past the limit of {MAX_BYTES / 1e6:.0f} MB.")
        try:
            with self.open() as stream:
                return stream.read(most or self.size + 1)
        except _DAMAGED:
            raise Problem(f"{self.name} cannot be read: it is damaged, locked or a link.") from None


@contextmanager
def open_files(path: Path, ignore: Collection[Path] = ()) -> Iterator[list[File]]:
    """The files of a zip, of a folder and all below it, or of one notebook."""
    if not path.exists():
        raise Problem(f"There is no zip or folder {path}.")
    if path.is_dir():
        yield _listed(_walk(path.resolve(), {one.resolve() for one in ignore}), path.name)
    elif path.suffix.casefold() == ".ipynb":
        yield [File((path.name,), path.stat().st_size, partial(_open, path.resolve()))]
    else:
        with _open_zip(path, path.name) as archive:
            yield _listed(_entries(archive, path.name), path.name)


def inside(file: File) -> list[File]:
    """The files of a zip that a student handed in."""
    archive = _open_zip(io.BytesIO(file.read()), file.name)
    return _listed(_entries(archive, file.name), file.name)


def _open_zip(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except _DAMAGED:
        raise Problem(f"{name} is not a zip, or was cut short.") from None


def _entries(archive: zipfile.ZipFile, name: str) -> Iterator[File]:
    for entry in archive.infolist():
        path = entry.filename.replace("\\", "/")
        if not entry.flag_bits & 0x800:  # macOS and Canvas write UTF-8 without saying so
            with suppress(UnicodeError):
                path = path.encode("cp437").decode()
        if ".." in path.split("/") or re.match(r"/.|[A-Za-z]:/", path):
            raise Problem(f"{name} holds the path {path!r}, which leads outside it.")
        if path.endswith("/"):
            yield File(_parts(path + _FOLDER), 0, io.BytesIO)
        else:
            yield File(_parts(path), entry.file_size, partial(_open_entry, archive, entry))


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the other methods without bound, whatever size the entry claims.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    return archive.open(entry)


def _walk(root: Path, ignore: set[Path]) -> Iterator[File]:
    for folder, folders, names in os.walk(root):
        here = Path(folder).relative_to(root).as_posix()
        folders[:] = [x for x in folders if _parts(x) and Path(folder, x) not in ignore]
        yield from (File(_parts(f"{here}/{name}/{_FOLDER}"), 0, io.BytesIO) for name in folders)
        for name in names:
            if (path := Path(folder, name)) not in ignore:
                yield File(_parts(f"{here}/{name}"), path.lstat().st_size, partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could lead to the master
        raise OSError
    return path.open("rb")


def _parts(path: str) -> tuple[str, ...]:
    """The steps of a path, or none if it is clutter that some program left."""
    text = unicodedata.normalize("NFC", path.encode(errors="replace").decode())
    parts = tuple(part for part in text.split("/") if part not in ("", "."))
    return () if any(map(_CLUTTER.fullmatch, parts)) else parts


def _listed(found: Iterator[File], name: str) -> list[File]:
    """The files in order, with a stand-in for each empty folder so that no student goes unseen."""
    files = list(islice(found, MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise Problem(f"{name} is past the limit of {MAX_FILES:,} files.")
    if sum(file.size for file in files) > MAX_TOTAL:
        raise Problem(f"{name} is past the limit of {MAX_TOTAL / 1e9:.0f} GB, once unpacked.")
    paths = [file.parts[: -1 if file.parts[-1:] == (_FOLDER,) else None] for file in files]
    filled = {path[:depth] for path in paths for depth in range(min(len(path), 20))}
    kept = [file for file, path in zip(files, paths, strict=True) if path and path not in filled]
    return sorted(kept, key=lambda file: file.parts)
