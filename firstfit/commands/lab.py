from pathlib import Path
from typing import Annotated

import typer


def lab(
    folder: Annotated[Path | None, typer.Argument()] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser")] = False,
    port: int | None = None,
) -> None:
    """Open the lessons in JupyterLab."""
    from firstfit.lessons import default_folder
    from firstfit.server import serve

    folder = (folder or default_folder()).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    serve(folder, None, browser=not no_browser, port=port)
