"""The quick way through a long file: study its two ends, and let pandas read the middle alike.

The result must be the very one that studying every row would give. So at the first sign that the
middle holds anything new, we give up, and the caller studies every row.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from firstfit.datasets import numerals
from firstfit.datasets.cells import Reading
from firstfit.datasets.grid import Source, check_size, short_lines
from firstfit.problem import Problem

END_LINES = 250
_BLOCK = 2**17  # bytes that the processor's cache holds with room to spare
_GAPS = sorted(
    {
        "".join(cases)
        for gap in numerals.GAP_WORDS
        for cases in product(*zip(gap, gap.upper(), strict=True))
    }
    | {spelling for error in numerals.SHEET_ERRORS for spelling in (error, error.lower())}
)


def read_long(source: Source, read: Callable[[Source], Reading]) -> Reading | None:
    count = source.line_count - 2 * END_LINES
    if count < END_LINES:
        return None
    start, stop = 0, len(source.text) - 1
    for _ in range(END_LINES):
        start, stop = source.text.index(b"\n", start) + 1, source.text.rindex(b"\n", 0, stop)
    try:
        ends = read(replace(source, text=source.text[:start] + source.text[stop + 1 :]))
    except Problem:
        return None
    grid = ends.grid
    check_size(source, grid.width)
    if not np.isin([END_LINES, END_LINES + 1], grid.lines).all():
        return None  # we cut through a cell, or through lines that are not data
    middle = _read_middle(source, source.text[start : stop + 1], ends)
    if middle is None or len(middle) != count:
        return None

    def moved(lines: list[int]) -> list[int]:
        return [line + count * (line > END_LINES) for line in lines]

    added = np.arange(count) + END_LINES + 1
    last, above = max(ends.names), int(np.searchsorted(grid.lines, END_LINES + 1))
    short = short_lines(source, added[middle[last].isna()].tolist(), last)
    parts = [ends.table[:above], middle, ends.table[above:]]
    grid = replace(
        grid,
        lines=np.concatenate([grid.lines[:above], added, grid.lines[above:] + count]),
        left_out={reason: moved(lines) for reason, lines in grid.left_out.items()},
        short_lines=sorted(moved(grid.short_lines) + short),
    )
    return replace(ends, table=pd.concat(parts, ignore_index=True), grid=grid)


def _read_middle(source: Source, text: bytes, ends: Reading) -> pd.DataFrame | None:
    """The rows between the ends, if pandas alone is sure to read them rightly."""
    mark, width = ends.mark or ".", ends.grid.width
    spellings = "".join(shape for column in ends.numbers for shape in ends.grid.shapes[column])
    thousands = numerals.OTHER_MARK[mark] if numerals.OTHER_MARK[mark] in spellings else None
    if any(found.unit for found in ends.numbers.values()) or (
        thousands
        and (source.is_sheet or not ends.mark or _is_misgrouped(text, thousands, source.separator))
    ):
        return None
    words = [column for column in range(width) if column not in ends.numbers]
    try:
        table = source.parse(
            text,
            width,
            dtype=dict.fromkeys(words, str),
            na_values=_GAPS,
            decimal=mark,
            thousands=thousands,
        )
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.DtypeWarning):
        return None
    for column, cells in table.items():
        if column not in ends.names:
            alike = cells.isna().all()
        elif column in words:
            # Zero-padded numbers are text only until one of them has a decimal mark.
            alike = _is_trimmed(cells) and not (
                numerals.numerals_in(ends.grid.shapes[column]) and cells.str.contains("[.,]").any()
            )
        else:
            alike = cells.dtype.kind in "if" and not (cells.abs() >= 1e15).any()
            alike = alike and (ends.mark is not None or not (b"." in text and cells.dtype == float))
        if not alike:
            return None
    whole = [c for c in ends.numbers if mark not in "".join(ends.grid.shapes[c])]
    if (whole and _has_padded_number(text, source.separator)) or _has_empty_row(table):
        return None
    return table[list(ends.names)]


def _is_misgrouped(text: bytes, thousands: str, separator: str) -> bool:
    """Whether a thousands mark beside a digit is out of place. pandas would read 1,5 as 15."""
    if thousands == separator:
        data = np.frombuffer(text, np.uint8)
        quotes = np.flatnonzero(data == ord('"'))
        if not np.isin(data[quotes[::2] - 1], list(b',\n"')).all():
            return True  # as in 12" pizza, so we cannot tell which commas are inside cells
        spans = np.diff(quotes, prepend=0, append=len(data))
        text = data[np.repeat(np.arange(len(spans)) % 2 == 1, spans)].tobytes()
    mark = re.escape(thousands)
    starts = [rf"[^\d.,][1-9]\d{{{more}}}" for more in range(3)] + [rf"{mark}\d{{3}}"]
    before = "|".join(f"(?<={start}{mark})" for start in starts)
    fault = rf"{mark}(?!(?:{before})\d{{3}}(?!\d)|(?<=\D{mark})\D)"
    return re.search(fault.encode(), b"\n" + text) is not None


def _is_trimmed(cells: pd.Series) -> bool:
    values = cells.to_numpy(object, na_value="").tolist()
    return values == list(map(str.strip, values))


def _has_empty_row(table: pd.DataFrame) -> bool:
    return all(cells.hasnans for _, cells in table.items()) and table.isna().all(axis=1).any()


def _has_padded_number(text: bytes, separator: str) -> bool:
    """Whether some cell could be a whole number with a leading zero, such as 007."""
    rest = re.compile(rf'\d+[{separator}\s"]'.encode())
    for offset in range(0, len(text), _BLOCK):
        block = np.frombuffer(text[offset : offset + _BLOCK + 2], np.uint8)
        before, here, after = block[:-2], block[1:-1], block[2:]
        starts_cell = (before <= ord('"')) | (before == ord(separator))
        found = np.flatnonzero(starts_cell & (here == ord("0")) & (after >= ord("0")))
        if any(rest.match(text, offset + position + 2) for position in found.tolist()):
            return True
    return bool(text.startswith(b"0") and rest.match(text, 1))
