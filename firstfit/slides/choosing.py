"""Finding the notebook that a lecturer means."""

from pathlib import Path

from firstfit.copies import changed_copy
from firstfit.lessons import bundled_lessons
from firstfit.notebook_files import read_notebook
from firstfit.problem import Problem
from firstfit.slides.deck import slides_of


def choose(lesson: str) -> tuple[Path, Path | None]:
    """The notebook for a number or a path, and any changed copy of it that the user has."""
    bundled = {int(path.name[:2]): path for path in bundled_lessons()}
    if lesson.isdecimal() and int(lesson) in bundled:
        return bundled[int(lesson)], changed_copy(bundled[int(lesson)])
    path = Path(lesson).expanduser().absolute()
    if not path.is_file():
        listed = "".join(
            f"\n  {number}  {file.stem[3:].replace('_', ' ')}" for number, file in bundled.items()
        )
        raise Problem(
            f"There is no {f'lesson {lesson}' if lesson.isdecimal() else f'file {path}'}. "
            f"Give the path of a notebook, or one of these numbers:{listed}"
        )
    if path.suffix != ".ipynb":
        raise Problem(f"{path} is not a notebook: its name does not end in .ipynb.")
    if not slides_of(read_notebook(path)):
        raise Problem(f"{path} has nothing to show: its cells are all empty, notes or skipped.")
    return path.resolve(), None
