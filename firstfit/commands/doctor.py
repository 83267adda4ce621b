"""`firstfit doctor`"""

import platform
import sys
from pathlib import Path
from typing import Annotated

import typer


def doctor(
    folder: Annotated[
        Path | None,
        typer.Argument(
            help="Where your notebooks are.",
            exists=True,
            file_okay=False,
            show_default="~/firstfit-lessons, and this folder",
        ),
    ] = None,
) -> None:
    """Say why lessons would not run here, or sliders not show, and the cure."""
    print(f"Python {platform.python_version()} on {platform.system()}, in {sys.prefix}\n")
    try:
        from firstfit import diagnosis
    except ImportError as error:
        sys.exit(f"Jupyter is missing or damaged ({error}). Install the course again.")

    healthy = True
    for subject, check in {
        "Packages": diagnosis.package_faults(),
        "Names that lessons import": diagnosis.hiding_faults(folder),
        "JupyterLab's extensions for sliders": diagnosis.extension_faults(),
        "The kernel": diagnosis.kernel_faults(),
        "Running servers": diagnosis.server_faults(),
    }.items():
        faults = list(check)
        print(f"{'FAULT' if faults else 'ok':6} {subject}", *faults, sep="\n       - ")
        healthy = healthy and not faults
    if not healthy:
        raise typer.Exit(1)
    print("\nNo fault found. If a demo is only a still picture, run its cell.")
