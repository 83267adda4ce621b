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
    from firstfit.grading import release as releasing
    from firstfit.grading.files import write_whole
    from firstfit.grading.gradescope import autograder_zip

    loaded, notebook = releasing.release(master, out)
    print(f"{len(loaded.points)} questions, {loaded.maximum:g} points. Hand out {notebook}")
    if gradescope:
        write_whole(archive := out / f"{master.stem}-autograder.zip", autograder_zip(loaded))
        points = sum(question.points for question in loaded.questions)
        print(f"Upload {archive} to Gradescope, with {points:g} autograder points.")
        print("It holds the solutions, so keep it from students.")
