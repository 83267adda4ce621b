"""A course site's own export, read as text and written back with one column filled in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from firstfit.datasets.rows import Form, encode_rows, read_rows
from firstfit.grading.spreadsheet import read_number, write_number
from firstfit.problem import Problem

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_MOODLE_ID = re.compile(r"[^\d]+?(\d+)")  # "Participant 123", in the site's language


@dataclass(frozen=True)
class Gradebook:
    site: str
    rows: list[list[str]]
    form: Form
    students: dict[str, list[str]]  # each one's row, by the id that the zip uses
    names: dict[str, str]
    column: int
    maximum: str  # as it is written, and empty if the export does not say
    modified: int | None = None  # Moodle's "Last modified (grade)"

    def mark_of(self, student_id: str) -> str:
        return _cell(self.students[student_id], self.column)

    def filled(self, totals: Mapping[str, float]) -> bytes:
        """The export, with these students' totals in it."""
        # Moodle reads a decimal point in every language, and a comma only in its own.
        sample = self.maximum + (
            "," if self.site == "Canvas" and self.form.separator == ";" else ""
        )
        # Moodle skips a row that is older than its own record, or whose date is not in English.
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S +0000")
        changes = {}
        for student_id, total in totals.items():
            if read_number(self.mark_of(student_id)) != total:
                row = changes[id(self.students[student_id])] = self.students[student_id].copy()
                row += [""] * (max(self.column, self.modified or 0) + 1 - len(row))
                row[self.column] = write_number(total).replace(".", "," if "," in sample else ".")
                if self.modified:
                    row[self.modified] = now
        return encode_rows([changes.get(id(row), row) for row in self.rows], self.form)


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    rows, form = read_rows(path)
    filled = [row for row in rows if any(map(str.strip, row))]
    for index, row in enumerate(filled[:20]):
        head, below = [" ".join(text.split()) for text in row], filled[index + 1 :]
        folded = [text.casefold() for text in head]
        if "id" in folded and {"student", "lastname"} & set(folded):
            return _canvas(path, rows, form, head, below, column)
        if sum(map(bool, head)) > 3 and below and _MOODLE_ID.fullmatch(below[0][0].strip()):
            return _moodle(path, rows, form, head, below)
    raise Problem(
        f"{path.name} is neither a Canvas gradebook, which has the columns Student and ID, nor a "
        "Moodle grading worksheet, whose first column holds “Participant 123”."
    )


def _canvas(
    path: Path,
    rows: list[list[str]],
    form: Form,
    head: list[str],
    below: list[list[str]],
    column: str | None,
) -> Gradebook:
    folded = [text.casefold() for text in head]
    at = folded.index("id")
    possible = next((row for row in below if "points possible" in "".join(row).casefold()), [])
    choices = [
        index
        for index, text in enumerate(head)
        if _CANVAS_ASSIGNMENT.fullmatch(text) and "read only" not in _cell(possible, index)
    ]
    chosen = _choose(path, head, choices, column)
    people = [row for row in below if _cell(row, at) and row is not possible]
    students = _by_id(path, [(re.sub(r"[.,]0+$", "", _cell(row, at)), row) for row in people])
    named = [i for i, text in enumerate(folded) if text in ("student", "lastname", "firstname")]
    names = {key: ", ".join(_cell(row, i) for i in named) for key, row in students.items()}
    return Gradebook("Canvas", rows, form, students, names, chosen, _cell(possible, chosen))


def _moodle(
    path: Path,
    rows: list[list[str]],
    form: Form,
    head: list[str],
    below: list[list[str]],
) -> Gradebook:
    """The headers are in the site's language, so the columns are known by their order."""
    ids = [(_MOODLE_ID.fullmatch(_cell(row, 0)), row) for row in below]
    students = _by_id(path, [(found[1], row) for found, row in ids if found])
    # The maximum is the same number in every row, and comes straight after the grade.
    values = [{read_number(_cell(row, i)) for row in students.values()} for i in range(len(head))]
    constant = [index for index, seen in enumerate(values) if len(seen) == 1 and None not in seen]
    folded = [text.casefold() for text in head]
    if "grade" in folded:
        grade = folded.index("grade")
    elif constant:
        grade = constant[-1] - 1
    else:
        raise Problem(
            f"{path.name} has no maximum grade. Set the assignment to be marked in points."
        )
    beside = _cell(next(iter(students.values())), grade + 1)
    maximum = beside if grade + 1 in constant or folded[grade + 1 :][:1] == ["scale"] else ""
    dated = [index for index in range(grade + 1, len(head)) if re.search("[(（]", head[index])]
    # When marking is anonymous there are no names, and the status comes second.
    names = {key: _cell(row, 1) if grade > 2 else "" for key, row in students.items()}
    modified = dated[-1] if dated else None
    return Gradebook("Moodle", rows, form, students, names, grade, maximum, modified)


def _choose(path: Path, head: list[str], choices: list[int], column: str | None) -> int:
    """The column that is meant: by its whole header, by its title or by its id."""
    if not choices:
        raise Problem(f"{path.name} has no assignment. Publish it on the site, and export again.")
    meant = choices
    if column:
        wanted = " ".join(column.split()).casefold()
        spellings = {i: _CANVAS_ASSIGNMENT.findall(head[i].casefold())[0] for i in choices}
        meant = [i for i in choices if wanted in (head[i].casefold(), *spellings[i])]
    if len(meant) != 1:
        fault = f"has no one column {column!r}" if column else "has several assignments"
        listed = "".join(f"\n  {head[index]}" for index in choices)
        raise Problem(f"{path.name} {fault}. Give --column one of these:{listed}")
    return meant[0]


def _by_id(path: Path, pairs: list[tuple[str, list[str]]]) -> dict[str, list[str]]:
    students: dict[str, list[str]] = {}
    for student_id, row in pairs:
        if not student_id.isdigit():
            raise Problem(
                f"{path.name} has the ID {student_id!r}, which a spreadsheet may have rounded. "
                "Export the gradebook again, and use it as it comes."
            )
        if students.setdefault(student_id, row) is not row:
            raise Problem(f"{path.name} has two rows with the ID {student_id}. Keep one.")
    return students


def _cell(row: list[str], index: int) -> str:
    return row[index].strip() if index < len(row) else ""
