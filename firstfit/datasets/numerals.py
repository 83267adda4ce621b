"""Which cells are numbers, and whether their decimal mark is a dot or a comma."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

SHEET_ERRORS = frozenset({"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
GAP_WORDS = frozenset({"", "na", "n/a", "n.a.", "<na>", "nan", "null", "?"})  # in any letter case
MISSING = GAP_WORDS | {error.lower() for error in SHEET_ERRORS}
# Among numbers a dash or a lone dot is a gap. Among words it may mean something.
MISSING_NUMBER = MISSING | {"-", "--", "–", "—", ".", ".."}
OTHER_MARK = {".": ",", ",": "."}

_UNIT = re.compile(r"^([-+−]?)([$€£¥])\s?|\s?([$€£¥%])$")
_SPACERS = " \u00a0\u202f\u2009'’"
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:(?:\d+|[1-9]\d{{0,2}}([{other}{_SPACERS}])\d{{3}}(?:\1\d{{3}})*{lakhs})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other, lakhs in [(".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", "")]
}
# A leading zero, or more digits than a float holds, marks a label such as a postcode.
_IDENTIFIER = re.compile(r"0\d+|\d{16,}")
_TO_PYTHON = {
    mark: str.maketrans({"−": "-", mark: "."} | dict.fromkeys(other + _SPACERS + "$€£¥%", ""))
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Numerals:
    """What the cells of a column of numbers have in common."""

    marks: frozenset[str]  # the decimal marks under which every cell is a number
    ambiguous: bool  # both marks fit, and they give different values
    identifiers: bool
    unit: str


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING_NUMBER


def marks_of(cell: str) -> frozenset[str]:
    """The decimal marks under which a cell is a number: none for a word, both for 22.000."""
    bare = _UNIT.sub(r"\1", cell.strip(), count=1)
    return frozenset(mark for mark, number in _NUMBER.items() if number.fullmatch(bare))


def numerals_in(cells: Iterable[str]) -> Numerals | None:
    """How a column writes its numbers, or None if any cell is neither missing nor one of them."""
    marks, units, marked, identifiers = frozenset(OTHER_MARK), set(), False, False
    for cell in map(str.strip, cells):
        if is_missing(cell):
            continue
        if not (marks := marks & marks_of(cell)):
            return None
        units.add(unit[2] or unit[3] if (unit := _UNIT.search(cell)) else "")
        marked = marked or "." in cell or "," in cell
        identifiers = identifiers or bool(_IDENTIFIER.fullmatch(cell))
    if len(units - {""}) > 1 or units == {"", "%"}:  # 0.5 beside 50% could be the same share
        return None
    ambiguous = marked and len(marks) == 2
    return Numerals(marks, ambiguous, identifiers and not marked, max(units, default=""))


def is_plain(cell: str) -> bool:
    """Whether pandas can read a number as it stands, given its decimal and thousands marks."""
    return not cell.strip(" ").strip("0123456789+-.,eE")


def to_float(cell: str, mark: str) -> float:
    return float("nan") if is_missing(cell) else float(cell.translate(_TO_PYTHON[mark]))


def either_way(cell: str, column: str) -> str:
    """The message for a number whose decimal mark is in doubt."""
    return (
        f"{cell!r} in column {column!r} could be {to_float(cell, '.'):g} or "
        f"{to_float(cell, ','):g}, and nothing in the file settles which. Give read_table the "
        'decimal mark: decimal="." for the first, or decimal="," for the second.'
    )
