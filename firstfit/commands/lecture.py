"""`firstfit lecture`"""

from pathlib import Path
from typing import Annotated

import typer

from firstfit.commands import NoBrowser, Port


def lecture(
    lesson: Annotated[str, typer.Argument(help="A lesson's number, or the path of any notebook.")],
    no_browser: NoBrowser = False,
    port: Port = None,
    pdf: Annotated[
        Path | None, typer.Option(help="Write a handout to this file instead, a slide a page.")
    ] = None,
) -> None:
    """Present a lesson as slides, with its demos live. It needs no network."""
    from firstfit.slides.choosing import choose

    notebook, changed = choose(lesson)
    print(f"Showing {notebook}", flush=True)
    if changed:
        print(f'You have changed your own copy. To show that one: firstfit lecture "{changed}"')
    if pdf:
        from firstfit.slides.handout import write_handout

        write_handout(notebook, pdf.expanduser())
        print(f"Wrote {pdf}")
    else:
        from firstfit.slides.server import present

        present(notebook, browser=not no_browser, port=port)
