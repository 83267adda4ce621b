"""Runs code as a notebook's cell is run: in a namespace of its own, with its source on record."""

import linecache
from itertools import count

import numpy as np

import helpers

_numbers = count()


def run_cell(source, names=None):
    names = {"__name__": "__main__", "np": np, "helpers": helpers} if names is None else names
    filename = f"<cell {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), names)
    return names
