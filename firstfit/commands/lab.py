"""`firstfit lab`"""

from pathlib import Path
from typing import Annotated

import typer

from firstfit.lessons import default_folder


def lab(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Where your copies are kept.", show_default="~/firstfit-lessons"),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The port to listen on.", show_default="a free one"),
    ] = None,
) -> None:
    """Open your own copies of the lessons in JupyterLab. This is the default command."""
    from firstfit.copies import copy_lessons
    from firstfit.server import serve

    folder = (folder or default_folder()).expanduser().resolve()
    for news in copy_lessons(folder):
        print(news)
    serve(folder, browser=not no_browser, port=port)
