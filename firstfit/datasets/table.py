"""A user's own table, from a CSV, TSV or Excel file, as a DataFrame with numbers as numbers."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from firstfit.datasets import numerals, workbook
from firstfit.datasets.bulk import read_long
from firstfit.datasets.cells import read_cells
from firstfit.datasets.columns import as_ranges, column_kind, line_numbers, numeric_column
from firstfit.datasets.grid import Source
from firstfit.datasets.rows import decode, read_bytes
from firstfit.problem import Problem

__all__ = ["column_kind", "line_numbers", "numeric_column", "read_table"]

_NOT_TABLES = {
    "JSON or a notebook": r'\s*(\{\s*["}]|\[\s*[\[{"]|\[\s*[-\d.]+\s*,)',
    "a web page or XML": r"\s*<([?!]|html|table)",
    "a PDF": r"%PDF-",
}


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header_row: int | Literal["none"] | None = None,
    decimal: Literal[".", ","] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file. Where it could be read in two ways, an error asks which.

    sheet: the name of the sheet, for a workbook with data on several.
    header_row: the line that names the columns, counted from 1, or "none" if no line does.
    decimal: the decimal mark, "." or ",".

    The table's `attrs` say what was read, and which lines were left out and why.
    """
    if decimal not in (None, ".", ","):
        raise Problem(f'decimal must be "." or ",", not {decimal!r}.')
    if not (header_row in (None, "none") or (type(header_row) is int and header_row > 0)):
        raise Problem(f'header_row is a line number from 1 up, or "none", not {header_row!r}.')
    source, origin = _open(Path(path).expanduser(), sheet, decimal)
    read = partial(read_cells, header_row=header_row, decimal=decimal)
    reading = read_long(source, read) or read(source)
    table, grid = reading.table, reading.grid
    table.columns = pd.Index(reading.names.values())
    # pandas copies attrs at every step, so long lists of lines are kept as text, such as "3, 7-9".
    table.attrs = origin | {
        "decimal": reading.mark,
        "header_line": grid.header_line,
        "rows": len(table),
        "lines": as_ranges(grid.lines),
        "left_out": [
            {"reason": reason, "count": len(lines), "lines": as_ranges(lines)}
            for reason, lines in grid.left_out.items()
        ],
        "short_lines": as_ranges(grid.short_lines),
        "units": {
            reading.names[c]: found.unit for c, found in reading.numbers.items() if found.unit
        },
    }
    return table


def _open(path: Path, sheet: str | None, decimal: str | None) -> tuple[Source, dict[str, Any]]:
    content = read_bytes(path)
    origin = {"file": path.name, "sheet": None, "encoding": None, "separator": None}
    if workbook.is_workbook(content):
        text, origin["sheet"] = workbook.sheet_as_text(content, path.name, sheet, decimal or ".")
        separator = ","
    else:
        if sheet is not None:
            raise Problem(f"{path.name} is not a workbook, so it has no sheets. Leave out sheet.")
        for kind, start in _NOT_TABLES.items():
            if re.match(start, content[:200].decode("utf-8-sig", "replace"), re.IGNORECASE):
                raise Problem(f"{path.name} is {kind}, not a table. Save it as CSV or Excel.")
        text, form = decode(content, path.name)
        text, separator = "\n" * bool(form.hint) + text, form.separator
        if decimal == separator and _is_one_column(text):
            separator = ";"
        origin |= {"encoding": form.encoding, "separator": separator}
    data = text.encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Source(path.name, data, separator, bool(origin["sheet"])), origin


def _is_one_column(text: str) -> bool:
    """Whether the commas are all decimal marks: between fields, such numbers need quotes."""
    lines = text[:10_000].splitlines()[:-1]
    with_commas = [line for line in lines if "," in line]
    return len(with_commas) < len(lines) and all(map(numerals.marks_of, with_commas))
