"""Where the bundled lessons are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def in_checkout() -> bool:
    """Whether this is an editable install. A wheel carries the lessons inside the package."""
    return not (_PACKAGE / "notebooks").is_dir()


def bundled_folder() -> Path:
    """The folder of the lessons as they were published."""
    return (_PACKAGE.parent if in_checkout() else _PACKAGE) / "notebooks"


def bundled_lessons() -> list[Path]:
    """Every lesson, in order. Each name starts with the lesson's number: 01_least_squares.ipynb."""
    return sorted(bundled_folder().glob("[0-9][0-9]_*.ipynb"))


def default_folder() -> Path:
    """Where the learner's own copies go, unless they name another folder."""
    return Path.home() / "firstfit-lessons"
