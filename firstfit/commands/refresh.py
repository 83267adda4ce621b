"""`firstfit refresh`"""

from pathlib import Path
from typing import Annotated

import typer

from firstfit.lessons import bundled_lessons, in_checkout
from firstfit.problem import Problem


def refresh(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, dir_okay=False, show_default="every lesson, in a clone"),
    ] = None,
) -> None:
    """Run notebooks and store tidy outputs in them. For the authors of lessons."""
    from firstfit.refreshing import refresh_notebook

    if not notebooks and not in_checkout():
        raise Problem("Name the notebooks to refresh. The installed lessons are not for editing.")
    problems = []
    for path in notebooks or bundled_lessons():
        try:
            print(
                f"{path.name}: {'updated' if refresh_notebook(path) else 'no change'}", flush=True
            )
        except Problem as problem:
            problems.append(str(problem))
    if problems:
        raise Problem("\n\n".join(problems))
