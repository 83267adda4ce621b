"""Where the table lies in a file's text: its header, its rows, and what is left out.

Looking at every cell in Python would take ten times as long as pandas takes to read the file. So
we look at shapes: with its digits masked, a column of a million numbers has a few dozen spellings,
such as 99.9 and -9.99, and pandas finds those in one pass.
"""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firstfit.datasets.header import Row, find_header
from firstfit.datasets.numerals import is_missing, marks_of
from firstfit.problem import Problem

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 5_000_000, 5_000, 50_000_000
_HEAD_ROWS = 200
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A file's text, in UTF-8 with plain line ends."""

    name: str
    text: bytes
    separator: str
    is_sheet: bool

    @cached_property
    def line_count(self) -> int:
        ends = int(np.count_nonzero(np.frombuffer(self.text, np.uint8) == ord("\n")))
        return ends + (not self.text.endswith(b"\n"))

    @cached_property
    def lines(self) -> list[bytes]:
        check_size(self, width=1)
        return self.text.splitlines(keepends=True)

    def rows(self, start: int = 1) -> Iterator[tuple[int, Row]]:
        """Each row from a line on, with the line that it starts on. Lines count from 1."""
        lines = (self.lines[i].decode() for i in range(start - 1, len(self.lines)))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = start
        try:
            for row in reader:
                yield line, row
                line = start + reader.line_num
        except csv.Error:
            raise self.unclosed(line) from None

    def parse(self, text: bytes, width: int, **options: Any) -> pd.DataFrame:
        with warnings.catch_warnings():
            # When the first row is the one with too many fields, pandas only warns, and cuts it.
            warnings.simplefilter("error", pd.errors.ParserWarning)
            warnings.simplefilter("error", pd.errors.DtypeWarning)
            return pd.read_csv(
                io.BytesIO(text),
                sep=self.separator,
                names=range(width),
                index_col=False,
                skip_blank_lines=False,
                keep_default_na=False,
                **{"skipinitialspace": b" " in text} | options,
            )

    def unclosed(self, line: int) -> Problem:
        return Problem(f"{self.name}, line {line}: a quotation mark opens a cell and never closes.")


@dataclass(frozen=True)
class Shapes:
    """A column's distinct shapes, and which of them each row has."""

    spellings: NDArray[np.object_]
    codes: NDArray[np.intp]

    def filled(self) -> NDArray[np.bool_]:
        return np.array([bool(shape.strip()) for shape in self.spellings])[self.codes]

    def among(self, rows: NDArray[np.bool_]) -> list[str]:
        return self.spellings[np.flatnonzero(np.bincount(self.codes[rows]))].tolist()


@dataclass(frozen=True)
class Grid:
    header: Row
    header_line: int | None
    text: bytes  # the rows of data, and nothing else
    width: int
    lines: NDArray[np.int_]  # the line on which each of those rows starts
    shapes: dict[int, list[str]]  # the spellings in each column that has a name or a value
    left_out: dict[str, list[int]]  # lines, by reason
    short_lines: list[int]


def find_grid(source: Source, header_row: int | Literal["none"] | None) -> Grid:
    header_line, header, first = _head(source, header_row)
    shapes, lines = _shapes(source, first, len(header))
    filled = np.column_stack([column.filled() for column in shapes])
    counts = filled.sum(axis=1)
    keep = counts > 0
    left_out: dict[str, list[int]] = {"above the header": [], "empty": []}
    for line, row in source.rows():
        if line >= (header_line or first):
            break
        left_out["above the header" if _has_text(row) else "empty"].append(line)
    left_out["empty"] += lines[~keep].tolist()
    for reason, position in _foot(source, lines, counts, len(header)):
        left_out.setdefault(reason, []).insert(0, int(lines[position]))
        keep[position] = False
    if header_line and keep.sum() > 1 and _holds_units(source, *lines[keep][:2].tolist()):
        left_out["units below the header"] = [int(lines[keep.argmax()])]
        keep[keep.argmax()] = False
    if not keep.any():
        raise Problem(f"{source.name} has column names on line {header_line}, but no rows below.")

    named = [column for column, name in enumerate(header) if name.strip()]
    columns = sorted({*named, *np.flatnonzero(filled[keep].any(axis=0)).tolist()})
    open_ended = lines[keep & ~filled[:, columns[-1]]].tolist()
    spans = np.diff(lines, append=len(source.lines) + 1)
    return Grid(
        header=header if header_line else [],
        header_line=header_line,
        text=b"".join(compress(source.lines[first - 1 :], np.repeat(keep, spans).tolist())),
        width=len(shapes),
        lines=lines[keep],
        shapes={column: shapes[column].among(keep) for column in columns},
        left_out={reason: found for reason, found in left_out.items() if found},
        short_lines=short_lines(source, open_ended, columns[-1]),
    )


def short_lines(source: Source, suspects: list[int], last_column: int) -> list[int]:
    """Those of the lines whose rows end before the last column."""
    return [line for line in suspects if len(next(source.rows(line))[1]) <= last_column]


def _head(source: Source, header_row: int | Literal["none"] | None) -> tuple[int | None, Row, int]:
    """The header's line, its cells, and the first line below it."""
    start = header_row if isinstance(header_row, int) else 1
    head = dict(islice(((n, row) for n, row in source.rows(start) if _has_text(row)), _HEAD_ROWS))
    if isinstance(header_row, int) and header_row not in head:
        raise Problem(f"header_row={header_row}, but {source.name} has nothing on that line.")
    if not head:
        raise Problem(f"{source.name} is empty.")
    width = max(map(len, head.values()))
    check_size(source, width)
    if header_row == "none":
        return None, [""] * width, 1
    line = header_row or find_header(head, source.name)
    below = next(islice(source.rows(line), 1, None), None)
    if below is None:
        raise Problem(f"{source.name} has column names on line {line}, but no rows below.")
    return line, head[line], below[0]


def _shapes(source: Source, first: int, width: int) -> tuple[list[Shapes], NDArray[np.int_]]:
    """The shape of each cell from a line on, and the line on which each row starts."""
    masked = _mask_digits(b"".join(source.lines[first - 1 :]))
    lines = np.arange(first, len(source.lines) + 1)
    spare = max(width, len(next(source.rows(first))[1]))
    try:
        shapes = _factorise(source, masked, spare)
        if len(shapes[0].codes) == len(lines) and not any(s.filled().any() for s in shapes[width:]):
            return shapes, lines
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        pass
    # Some row has too many fields, or spans lines. Only reading row by row can tell which.
    starts = []
    for line, row in source.rows(first):
        if _has_text(row[width:]):
            raise Problem(
                f"{source.name}, line {line}: this row has {len(row)} fields, and the header has "
                f"{width}. A value that holds {source.separator!r} needs quotation marks around "
                "it. If the column names are on another line, give it with header_row."
            )
        starts.append(line)
        spare = max(spare, len(row))
    check_size(source, spare)
    try:
        return _factorise(source, masked, spare), np.array(starts)
    except pd.errors.ParserError:
        raise source.unclosed(starts[-1]) from None


def _factorise(source: Source, masked: bytes, width: int) -> list[Shapes]:
    cells = source.parse(masked, width, dtype=object, na_filter=False, low_memory=False)
    columns = (pd.factorize(cells[column].to_numpy()) for column in cells)
    return [Shapes(spellings, codes) for codes, spellings in columns]


def _mask_digits(text: bytes) -> bytes:
    """Every digit as a 9, but for a zero that starts a run of digits: 0.50 is 0.99, 007 is 099."""
    masked = np.frombuffer(text.translate(bytes.maketrans(b"12345678", b"9" * 8)), np.uint8)
    zero = masked == ord("0")
    zero[1:] &= zero[:-1] | (masked[:-1] == ord("9"))
    zero[0] = False
    return (masked + zero.view(np.uint8) * np.uint8(9)).tobytes()


def _holds_units(source: Source, line: int, next_line: int) -> bool:
    """Whether a row holds several words, all of them above numbers, and nothing else."""
    row, below = next(source.rows(line))[1], next(source.rows(next_line))[1]
    pairs = [pair for pair in zip(row, below, strict=False) if not is_missing(pair[0])]
    return len(pairs) > 1 and all(marks_of(under) and not marks_of(cell) for cell, under in pairs)


def _foot(
    source: Source, lines: NDArray[np.int_], counts: NDArray[np.int_], width: int
) -> Iterator[tuple[str, int]]:
    """The notes and totals under a table, from the last up, with their positions."""
    used = np.flatnonzero(counts)
    usual = np.median(counts[used]) if len(used) else 0
    notes: list[int] = []
    for position in used[:0:-1][:_HEAD_ROWS]:
        row = next(source.rows(int(lines[position])))[1]
        cells = [cell.strip() for cell in row if cell.strip()]
        if _TOTAL.fullmatch(cells[0]) and all(map(marks_of, cells[1:])):
            yield "a row of totals", position
        elif 2 * len(cells) <= usual and not any(map(marks_of, cells)):
            notes.append(position)
        else:
            return
        # A sparse row is a note only if something sets it apart from the rows above.
        if not counts[position - 1] or len(row) < width or position not in notes:
            yield from (("a note below the table", note) for note in notes)
            notes.clear()


def check_size(source: Source, width: int) -> None:
    rows = source.line_count
    size = f"{rows:,} lines" + f" of {width:,} columns" * (width > 1)
    if rows > MAX_ROWS or width > MAX_COLUMNS or rows * width > MAX_CELLS:
        raise Problem(
            f"{source.name} has {size}. The limits are "
            f"{MAX_ROWS:,} lines, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            "Save a part of it as a new file."
        )


def _has_text(row: Row) -> bool:
    return any(map(str.strip, row))
