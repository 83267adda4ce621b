"""Turning a table's cells into values: numbers as numbers, the rest as text, and no guesses."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from firstfit.datasets import numerals
from firstfit.datasets.grid import Grid, Source, find_grid
from firstfit.datasets.header import column_names
from firstfit.datasets.numerals import Numerals
from firstfit.problem import Problem


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. Columns go by their position in the file."""

    table: pd.DataFrame
    grid: Grid
    names: dict[int, str]
    numbers: dict[int, Numerals]
    mark: str | None


def read_cells(
    source: Source, header_row: int | Literal["none"] | None, decimal: str | None
) -> Reading:
    grid = find_grid(source, header_row)
    names = dict(zip(grid.shapes, column_names(grid.header, list(grid.shapes)), strict=True))
    numbers = {
        column: found
        for column, shapes in grid.shapes.items()
        if (found := numerals.numerals_in(shapes))
        and not found.identifiers
        and (decimal is None or decimal in found.marks)
    }
    mark = decimal or _decimal_mark(numbers, source.separator == "," and len(names) > 1)
    for column, found in numbers.items():
        # A workbook's number cells have no decimal mark, so they say nothing about its text cells.
        if found.ambiguous and not decimal and (mark is None or source.is_sheet):
            raise _ambiguous(source, grid, column, names[column])
    table = _parse(source, grid, numbers, mark or ".")
    return Reading(table, grid, names, numbers, mark)


def _decimal_mark(numbers: dict[int, Numerals], commas_between_fields: bool) -> str | None:
    """The file's decimal mark, if something settles it and nothing says otherwise."""
    marks = {min(found.marks) for found in numbers.values() if len(found.marks) == 1}
    if commas_between_fields:
        marks.add(".")
    return marks.pop() if len(marks) == 1 else None


def _parse(source: Source, grid: Grid, numbers: dict[int, Numerals], mark: str) -> pd.DataFrame:
    gaps = {column: _gaps(shapes, column in numbers) for column, shapes in grid.shapes.items()}
    plain = {
        column
        for column, found in numbers.items()
        if mark in found.marks
        and all(numerals.is_plain(s) or s in gaps[column] for s in grid.shapes[column])
    }
    thousands = numerals.OTHER_MARK[mark]
    grouped = any(thousands in shape for column in plain for shape in grid.shapes[column])
    table = source.parse(
        grid.text,
        grid.width,
        dtype={column: str for column in range(grid.width) if column not in plain},
        na_values=gaps,
        decimal=mark,
        thousands=thousands if grouped else None,
        low_memory=False,
    )[list(grid.shapes)]
    for column, shapes in grid.shapes.items():
        if column not in numbers:
            if any(shape != shape.strip() for shape in shapes):
                table[column] = table[column].str.strip()
        elif table[column].dtype.kind not in "if":
            marks = numbers[column].marks
            table[column] = _convert(table[column], shapes, mark if mark in marks else min(marks))
    return table


def _gaps(shapes: list[str], numeric: bool) -> list[str]:
    missing = numerals.MISSING_NUMBER if numeric else numerals.MISSING
    return [shape for shape in shapes if shape.strip().lower() in missing]


def _convert(cells: pd.Series, shapes: list[str], mark: str) -> pd.Series:
    """Numbers that pandas cannot read by itself, such as 1 200 or $5."""
    values = pd.Series([numerals.to_float(cell, mark) for cell in cells.fillna("").tolist()])
    whole = not re.search(f"[{mark}eE]", "".join(shapes)) and values.abs().lt(2**53).all()
    return values.astype(np.int64) if whole else values


def _ambiguous(source: Source, grid: Grid, column: int, name: str) -> Problem:
    cells = source.parse(grid.text, grid.width, dtype=str)[column]
    position = int(cells.str.contains(r"\d[.,]\d").argmax())
    return Problem(
        f"{source.name}, line {grid.lines[position]}: "
        + numerals.either_way(cells[position].strip(), name)
    )
