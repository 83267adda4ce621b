"""The learner's own copies of the lessons. One that they changed is never overwritten.

`.firstfit/copies.json` in their folder holds {"version": 1, "fingerprints": {file name: hash}}:
what each file said when it was copied.
"""

import hashlib
import json
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from firstfit.lessons import bundled_folder, bundled_lessons, default_folder
from firstfit.notebook_files import notebook_bytes, read_notebook, replace_file
from firstfit.problem import Problem
from firstfit.saving import rich_outputs, show_alt_text

STATE_FOLDER = ".firstfit"
_RECORD = Path(STATE_FOLDER, "copies.json")


def copy_lessons(folder: Path, originals: list[Path] | None = None) -> list[str]:
    """Bring `folder` up to date, and return what the learner should be told."""
    if originals is None:
        originals = [*bundled_lessons(), *sorted(bundled_folder().glob("*.md"))]
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file. Name a folder for the lessons.")
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    record, news = _read_record(folder), []
    for original in originals:
        name, published = original.name, _fingerprint(original)
        copy = folder / name
        if not copy.exists():
            _copy(original, copy)
        elif (theirs := _fingerprint(copy)) is None:
            news.append(f"{name} cannot be read. For a fresh copy, rename it and start again.")
            continue
        elif theirs not in (published, record.get(name)):
            if published != record.get(name):
                news.append(
                    f"{name} has your changes, so it stays as it is. The course has a newer "
                    "version: to get it too, rename yours and start again."
                )
            continue
        elif theirs != published:
            _copy(original, copy)
            news.append(f"{name} was updated.")
        record[name] = published
    content = json.dumps({"version": 1, "fingerprints": record}, indent=1)
    replace_file(folder / _RECORD, content.encode())
    return news


def changed_copy(lesson: Path, folder: Path | None = None) -> Path | None:
    """The user's copy of a bundled lesson, if they have one and have changed it."""
    folder = folder or default_folder()
    copy = folder / lesson.name
    unchanged = (None, _fingerprint(lesson), _read_record(folder).get(lesson.name))
    return None if _fingerprint(copy) in unchanged else copy


def _fingerprint(path: Path) -> str | None:
    """A hash of what a person wrote in a file, or None if it cannot be read.

    Running and saving a notebook does not alter it, nor does the empty cell that Shift+Enter adds
    at the end. Moving a cell to another slide does: that is a lecturer's work.
    """
    try:
        if path.suffix != ".ipynb":
            return hashlib.sha256(path.read_bytes()).hexdigest()
        cells = [
            [
                cell.cell_type,
                cell.source,
                cell.metadata.get("slideshow", {}).get("slide_type") or "",
            ]
            for cell in read_notebook(path).cells
            if cell.source.strip()
        ]
    except (OSError, Problem, AttributeError):
        return None
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def _read_record(folder: Path) -> dict[str, str | None]:
    """Without a record, a copy that differs from the course counts as changed, so it is safe."""
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        return dict(record["fingerprints"]) if record["version"] == 1 else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _copy(original: Path, copy: Path) -> None:
    if original.suffix != ".ipynb":
        replace_file(copy, original.read_bytes())
        return
    notebook = read_notebook(original)
    for output in rich_outputs(notebook):
        show_alt_text(output)
    replace_file(copy, notebook_bytes(notebook))
    # As `jupyter trust` does. Otherwise JupyterLab strips the style from the stored outputs.
    Path(jupyter_data_dir()).mkdir(parents=True, exist_ok=True)
    with NotebookNotary(data_dir=jupyter_data_dir()) as notary:
        notary.sign(notebook)
