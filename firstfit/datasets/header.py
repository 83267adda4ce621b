"""Which row of a file names its columns."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_high

from firstfit.datasets.numerals import is_missing, marks_of
from firstfit.problem import Problem

Row = list[str]


def find_header(rows: dict[int, Row], name: str) -> int:
    """The header's line, given a file's first rows that are not empty, by their lines.

    The header is the fullest row above the data that has words where the data has numbers.
    """
    lines = list(rows)
    body = lines[len(lines) // 2 :]
    # A title does not become a better header by having more commas than the data.
    width = max(len(rows[line]) for line in body)
    filled = {line: sum(bool(cell.strip()) for cell in row[:width]) for line, row in rows.items()}
    usual = median_high(filled[line] for line in body)
    numeric = _numeric_columns([rows[line] for line in body])
    if not numeric and len(body) <= 3:  # so few rows that the header may be among them
        numeric = _numeric_columns([rows[lines[-1]]])
    if not numeric:
        even = Counter(len(rows[line]) for line in body).most_common(1)[0][1]
        if usual == 1 or even < 0.75 * len(body):
            raise Problem(
                f"{name} does not look like a table: it has no column of numbers, and commas, "
                "semicolons or tabs do not split its lines into columns. If spaces do, save it as "
                "CSV. Otherwise give the line of its column names, as in header_row=1."
            )
        return next(line for line in lines if filled[line] >= usual)

    def is_names(line: int) -> bool:
        cells = [c for i, c in enumerate(rows[line]) if i in numeric and not is_missing(c)]
        numbers = sum(bool(marks_of(cell)) for cell in cells)
        return 2 * numbers < len(cells) or _are_years(cells)

    def is_data(line: int) -> bool:
        return 4 * filled[line] >= 3 * usual and not is_names(line)

    start = next((i for i in range(len(lines)) if all(map(is_data, lines[i : i + 3]))), len(lines))
    names = [line for line in lines[:start] if is_names(line) and 2 * filled[line] >= usual]
    if not names:
        first = next(line for line in lines if filled[line] >= usual)
        raise Problem(
            f"{name} seems to have no column names: line {first} holds numbers, like the lines "
            f'below it. If it has none, add header_row="none". If these are the names, add '
            f'header_row={first}. If it is one column with decimal commas, add decimal=",".'
        )
    header = max(names, key=filled.__getitem__)
    for line in lines[lines.index(header) + 1 : start]:
        if line not in names and is_data(line) and line - 1 in rows and line + 1 in rows:
            break
        if line in names and filled[line] == filled[header]:
            if line - 1 in rows and len(rows[line]) == len(rows[header]):
                raise _either(name, header, line)
            header = line  # what stands above an empty line is a note
    if header - 1 in rows and is_data(header - 1) and filled[header - 1] >= filled[header]:
        raise _either(name, header - 1, header)
    return header


def column_names(header: Row, columns: list[int]) -> list[str]:
    """A name for each column, none empty and no two the same."""
    given = [" ".join(header[i].split()) if i < len(header) else "" for i in columns]
    taken, names = set(given), dict[str, None]()
    for position, wanted in enumerate(given, start=1):
        stem = name = wanted or f"column {position}"
        copy = 1
        while name in names or (name != wanted and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def _numeric_columns(rows: list[Row]) -> set[int]:
    lead: dict[int, int] = {}
    for row in rows[-15:]:
        for column, cell in enumerate(row):
            if not is_missing(cell):
                lead[column] = lead.get(column, 0) + (1 if marks_of(cell) else -1)
    return {column for column, numbers_less_words in lead.items() if numbers_less_words > 0}


def _are_years(cells: Row) -> bool:
    """Whether numbers are names all the same, as in a table with a column a year."""
    years = [int(cell) for cell in cells if re.fullmatch(r"\s*(19|20)\d\d\s*", cell)]
    steps = {later - earlier for earlier, later in pairwise(years)}
    return len(years) == sum(map(bool, map(marks_of, cells))) and steps in ({1}, {-1}, {5}, {10})


def _either(name: str, first: int, second: int) -> Problem:
    return Problem(
        f"In {name}, either line {first} or line {second} could hold the column names. "
        f"Add header_row={first} or header_row={second}."
    )
