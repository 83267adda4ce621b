"""The command line. Each module here holds one command: a function with the module's name.

A command imports what it needs inside that function, so that the others start quickly.
"""

import pkgutil
import sys
from importlib import import_module

import typer

from firstfit.problem import Problem


def main() -> None:
    app = typer.Typer(
        help="First Fit: an interactive first course in machine learning.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(__path__):
        app.command()(getattr(import_module(f"{__name__}.{module.name}"), module.name))
    try:
        app(sys.argv[1:] or ["lab"], prog_name="firstfit")
    except Problem as problem:
        sys.exit(f"firstfit: {problem}")
