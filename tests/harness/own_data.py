"""Lesson 8, filled in as a learner would fill it in."""

import nbformat

from firstfit.lessons import bundled_lessons

LESSON = next(path for path in bundled_lessons() if path.stem.startswith("08"))


def write_lesson(file, target, features=None, codes=()):
    """Write a copy of the lesson beside the table `file`, with its one cell of settings changed."""
    notebook = nbformat.read(LESSON, 4)
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("file = None")]
    settings = {"file": file.name, "target": target, "features": features, "codes": list(codes)}
    cell.source = "\n".join(f"{name} = {value!r}" for name, value in settings.items())
    nbformat.write(notebook, path := file.with_suffix(".ipynb"))
    return path
