"""firstfit release: write the students' notebook from a master."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def release(
    master: Annotated[Path, Argument(help="The assignment's master notebook.")],
    out: Annotated[Path, Option(help="The folder to write into.")],
    gradescope: Annotated[
        bool, Option("--gradescope", help="Also write an autograder zip for Gradescope.")
    ] = False,
) -> None:
    """Write the students' notebook, without solutions or hidden cases."""
    import os

    os.environ["MPLBACKEND"] = "agg"  # a master's plots must not open windows
    from firstfit.grading import release as releasing

    loaded, notebook = releasing.release(master, out)
    print(f"{loaded.title}: {len(loaded.points)} questions, {loaded.maximum:g} points.")
    print(f"Hand out {notebook}")
