"""`firstfit lab`"""

from pathlib import Path
from typing import Annotated

import typer

from firstfit.commands import NoBrowser, Port
from firstfit.lessons import default_folder


def lab(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Where your copies are kept.", show_default="~/firstfit-lessons"),
    ] = None,
    no_browser: NoBrowser = False,
    port: Port = None,
) -> None:
    """Open your own copies of the lessons in JupyterLab. This is the default command."""
    from firstfit.copies import copy_lessons
    from firstfit.server import serve

    folder = (folder or default_folder()).expanduser().resolve()
    for news in copy_lessons(folder):
        print(news)
    serve(folder, browser=not no_browser, port=port)
