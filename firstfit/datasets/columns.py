"""Using a table's columns as numbers, and tracing its rows back to the lines of its file."""

import difflib
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firstfit.datasets import numerals
from firstfit.problem import Problem

_SHOWN, _SAMPLE = 5, 2_000


def column_kind(table: pd.DataFrame, name: str) -> Literal["number", "number with words", "text"]:
    """What a column holds. It is "number with words" if most of its values are numbers, not all.

    Identifiers such as 007 are "text".
    """
    column = _column(table, name)
    if pd.api.types.is_numeric_dtype(column):
        return "number"
    cells = column.dropna()
    if len(cells) > _SAMPLE:
        cells = cells.sample(_SAMPLE, random_state=0)
    numbers = [cell for cell in map(str, cells) if numerals.marks_of(cell)]
    found = numerals.numerals_in(numbers)
    if 2 * len(numbers) <= len(cells) or (found and found.identifiers):
        return "text"
    return "number with words"


def numeric_column(table: pd.DataFrame, name: str) -> pd.Series:
    """A column as floats, with NaN where a value is missing, or an error that shows its words."""
    column = _column(table, name)
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    cells = column.astype(object).where(column.notna(), "").map(str)
    marks = {c: numerals.marks_of(c) for c in cells.unique() if not numerals.is_missing(c)}
    settled = [min(each) for each in marks.values() if len(each) == 1]
    mark = table.attrs.get("decimal") or max(".,", key=settled.count)
    if settled and mark not in settled:
        mark = settled[0]
    words = cells[cells.isin([cell for cell, fits in marks.items() if mark not in fits])]
    if 2 * len(words) > column.count():
        raise Problem(f"Column {name!r} holds text, such as {words.iloc[0]!r}, not numbers.")
    if len(words):
        raise Problem(
            f"Column {name!r} holds numbers, but {len(words):,} of its values "
            f"{'is' if len(words) == 1 else 'are'} not: {_places(table, words)}. "
            "Correct the file, or leave such a cell empty if its value is missing."
        )
    if (found := numerals.numerals_in(marks)) is None:
        raise Problem(f"Column {name!r} mixes units, such as $ and €, or has % on some values.")
    if found.ambiguous and not table.attrs.get("decimal"):
        raise Problem(numerals.either_way(next(c for c in marks if set(c) & set(".,")), name))
    return cells.map(lambda cell: numerals.to_float(cell, mark)).astype(float)


def line_numbers(table: pd.DataFrame) -> pd.Series | None:
    """The line of the file that each row came from, or None if that is not known.

    Rows are traced by their index, so they may have been filtered or sorted, but not renumbered.
    """
    index = table.index
    if "lines" not in table.attrs or not index.isin(range(table.attrs["rows"])).all():
        return None
    if len(index) != table.attrs["rows"] and index.equals(pd.RangeIndex(len(index))):
        return None  # the first rows, or any rows after reset_index: there is no telling
    ends = (part.split("-") for part in table.attrs["lines"].split(", "))
    lines = np.concatenate([np.arange(int(end[0]), int(end[-1]) + 1) for end in ends])
    return pd.Series(lines[index.to_numpy(int)], index=index, name="line")


def as_ranges(lines: ArrayLike) -> str:
    """Rising line numbers in short, such as "3, 7-9"."""
    lines = np.asarray(lines, dtype=int)
    firsts = lines[np.diff(lines, prepend=-1) != 1].tolist()
    lasts = lines[np.diff(lines, append=-1) != 1].tolist()
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True))


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    if name in table.columns:
        return table[name]
    names = {str(column).casefold(): column for column in table.columns}
    near = difflib.get_close_matches(str(name).casefold(), names, n=1)
    listed = ", ".join(map(repr, table.columns[:50])) + ", …" * (len(table.columns) > 50)
    suggestion = f" Did you mean {names[near[0]]!r}?" if near else ""
    raise Problem(f"There is no column {name!r}.{suggestion} The columns are {listed}.")


def _places(table: pd.DataFrame, words: pd.Series) -> str:
    lines = line_numbers(table)
    unit = "row {} of the sheet" if table.attrs.get("sheet") else "line {} of the file"
    places = [
        f"{word!r} in " + (f"row {row}" if lines is None else unit.format(lines[row]))
        for row, word in words.head(_SHOWN).items()
    ]
    return ", ".join(places) + f" and {len(words) - _SHOWN:,} more" * (len(words) > _SHOWN)
