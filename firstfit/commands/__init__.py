"""The command line. Each module here holds one command: a function with the module's name.

A command imports what it needs inside that function, so that the others start quickly.
"""

import io
import pkgutil
import sys
from importlib import import_module, metadata
from typing import Annotated

import typer

from firstfit.problem import Problem

# The options of the commands that start a server.
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help="The port to listen on.", show_default="a free one"),
]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"First Fit {metadata.version('firstfit')}")
        raise typer.Exit


def _first_fit(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """First Fit: an interactive first course in machine learning."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows writes to a pipe or a file in a code page that has no λ and few accents.
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, callback=_first_fit)
    for module in pkgutil.iter_modules(__path__):
        app.command()(getattr(import_module(f"{__name__}.{module.name}"), module.name))
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--no-browser", "--port")):
        arguments.insert(0, "lab")
    try:
        app(arguments, prog_name="firstfit")
    except Problem as problem:
        sys.exit(f"firstfit: {problem}")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"firstfit: {error.filename}: {error.strerror}.")
