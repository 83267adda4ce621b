"""The marks sheet, which is the instructor's. We add rows to it, and alter nothing they typed.

Two columns are ours. `key` says whose row it is, however a spreadsheet has re-spelled the name.
`seen` holds a fingerprint of each answer as it was when its mark was entered.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from firstfit.datasets.rows import Form, encode_rows, read_rows
from firstfit.grading.files import Unwritable, copies, keep_copy, write_whole
from firstfit.grading.master import Master
from firstfit.grading.record import Record, key_of
from firstfit.grading.spreadsheet import as_text, read_number
from firstfit.problem import Problem

FORMAT = 1
KEY = f"key (format {FORMAT})"


@dataclass
class Sheet:
    path: Path
    master: Master
    form: Form
    above: list[list[str]]  # the header, and any title over it
    rows: list[list[str]]
    columns: dict[str, int]

    def cell(self, row: list[str], column: str) -> str:
        return row[self.columns[column.casefold()]].strip()

    def put(self, row: list[str], column: str, text: str) -> None:
        row[self.columns[column.casefold()]] = text

    def marks(self, row: list[str]) -> dict[str, float]:
        marks = {}
        for name, most in {**self.master.points, "total": self.master.maximum}.items():
            if text := self.cell(row, name):
                if (mark := read_number(text)) is None or mark > most:
                    raise Problem(
                        f"{self.path}: {self.cell(row, 'student')} has {text!r} under {name}, "
                        f"where a mark is a number from 0 to {most:g}. Mend it, and run this again."
                    )
                marks[name] = mark
        return marks

    def is_used(self, row: list[str]) -> bool:
        ours = {self.columns[name] for name in ("student", "seen", KEY)}
        return any(text.strip() for index, text in enumerate(row) if index not in ours)


def read_sheet(out: Path, master: Master) -> Sheet:
    """The sheet, or its latest copy if it is gone, or a new one. Every mark in it is checked."""
    path = out / "marks.csv"
    for other in (path.with_suffix(kind) for kind in (".xlsx", ".xls", ".ods", ".numbers")):
        if other.exists() and not (path.exists() and path.stat().st_mtime >= other.stat().st_mtime):
            raise Problem(f"{other} is newer than marks.csv. Save it as marks.csv, or remove it.")
    found = [one for one in [path, *reversed(copies(out / "history", "marks"))] if one.exists()]
    return _parse(found[0] if found else None, path, master)


def take_in(out: Path, master: Master, records: dict[str, Record]) -> list[str]:
    """Give the records their marks from the sheet, bring it up to date, and return any news.

    A student who has marks in the sheet and no record is added to the records.
    """
    sheet, history = read_sheet(out, master), out / "history"
    earlier = copies(history, "marks")
    news = []
    if not sheet.path.exists() and earlier:
        news.append(f"marks.csv was missing, and has been restored from {earlier[-1]}.")
    rows = _rows_by_key(sheet, records)
    for key, row in rows.items():
        if key not in records and sheet.is_used(row):
            flag = "Has marks in marks.csv, and is not among these submissions. They are kept."
            records[key] = Record(master, key, sheet.cell(row, "student"), flags=[flag])
    gone = {id(row) for key, row in rows.items() if key not in records}
    sheet.rows = [row for row in sheet.rows if id(row) not in gone]
    for key, record in records.items():
        if key not in rows:
            sheet.rows.append(rows.setdefault(key, [""] * len(sheet.above[-1])))
            label = as_text(record.student).encode(sheet.form.encoding, errors="replace")
            sheet.put(rows[key], "student", label.decode(sheet.form.encoding))
        _apply(sheet, rows[key], record)
    if earlier and (lost := _lost(_parse(earlier[-1], earlier[-1], master), records)):
        news.append(f"Marks entered earlier are now blank ({lost}). They are in {earlier[-1]}.")
    content = encode_rows([*sheet.above, *sheet.rows], sheet.form)
    if earlier or any(map(sheet.is_used, sheet.rows)):
        keep_copy(content, history, "marks")
    try:
        # A save from the program that has it open would undo our change, but nothing worse.
        write_whole(sheet.path, content)
    except Unwritable as locked:
        news.append(f"{locked} Its saved marks were taken in, but it has no new rows.")
    if any((out / lock).exists() for lock in (".~lock.marks.csv#", "~$marks.csv")):
        news.append("marks.csv is open in a spreadsheet. Only the marks saved so far were read.")
    return news


def _parse(source: Path | None, path: Path, master: Master) -> Sheet:
    automatic = [question.name for question in master.questions]
    written = [prompt.written.name for prompt in master.prompts]
    wanted = ["student", *written, "comment", *automatic, "total", "seen", KEY]
    rows, form = read_rows(source) if source else ([wanted.copy()], Form())
    heads = [[" ".join(text.split()).casefold() for text in row] for row in rows]
    top = next((n for n, row in enumerate(heads) if "student" in row and len(set(row)) > 2), None)
    if top is None:
        raise Problem(f"{source} has lost its header, {', '.join(wanted)}. Put it back.")
    head = heads[top]
    if any(re.fullmatch(r"key \(format \d+\)", name) and name != KEY for name in head):
        raise Problem(f"{source} was written by a newer First Fit. Upgrade this one.")
    # `seen` names the questions of the last run, whichever columns have been deleted since.
    cells = (row[head.index("seen") :][:1] for row in rows[top + 1 :] if "seen" in head)
    before = {name for cell in cells for name in re.findall(r"(\w+):", "".join(cell))} - {"total"}
    mostly_new = 2 * len(before & master.points.keys()) < min(len(before), len(master.points))
    if mostly_new or not (before or any(name.casefold() in head for name in automatic)):
        raise Problem(f"{source} holds the marks of another assignment. Choose another --out.")
    if twice := [name for name in wanted if head.count(name.casefold()) > 1]:
        raise Problem(f"{source} has two columns named {twice[0]}. Rename one.")
    missing = [name for name in wanted if name.casefold() not in head]
    width = max(map(len, rows[top:]))
    for row in rows[top + 1 :]:
        if any(text.strip() for text in row[len(head) :]) and form.separator == ",":
            raise Problem(
                f"{source}: the row of {row[0]} has more cells than the header. If a mark or a "
                "comment holds a comma, put it in double quotation marks."
            )
        row += [""] * (width + len(missing) - len(row))
    rows[top] += [""] * (width - len(head)) + missing
    head += [""] * (width - len(head)) + [name.casefold() for name in missing]
    columns = {name: index for index, name in enumerate(head)}
    sheet = Sheet(path, master, form, rows[: top + 1], rows[top + 1 :], columns)
    for row in sheet.rows:
        sheet.marks(row)
    return sheet


def _rows_by_key(sheet: Sheet, records: dict[str, Record]) -> dict[str, list[str]]:
    labelled = {as_text(record.student): key for key, record in records.items()}
    rows: dict[str, list[str]] = {}
    for row in sheet.rows:
        label, key = sheet.cell(row, "student"), sheet.cell(row, KEY).casefold()
        named = labelled.get(as_text(label))
        # Excel turns the student 007 into 7, who may be someone else.
        if key in records and named not in (None, key) and not label.isdigit():
            raise Problem(
                f"{sheet.path}: the row of {label} has the key of {records[key].student}. Were "
                "only some columns sorted? Undo that, or clear the key if the row is right."
            )
        if not (label or key):
            if sheet.marks(row):
                raise Problem(f"{sheet.path} has a row with marks and no student.")
            continue
        key = key or named or key_of(label)
        if key in rows and sheet.is_used(row) and sheet.is_used(rows[key]):
            raise Problem(f"{sheet.path} has two rows for {label}. Keep one.")
        if key not in rows or sheet.is_used(row):
            rows[key] = row
    return rows


def _apply(sheet: Sheet, row: list[str], record: Record) -> None:
    record.by_hand, record.comment = sheet.marks(row), sheet.cell(row, "comment")
    seen = dict(re.findall(r"(\w+):(\w+)", sheet.cell(row, "seen")))
    for name, now in record.fingerprints.items():
        if name not in record.by_hand or name not in seen:
            seen[name] = now
        elif seen[name] != now:
            record.changed.append(name)
            record.flags.append(
                f"The work has changed since you marked {name}. Your mark is kept; "
                "clear the row's `seen` cell in marks.csv once you have looked."
            )
    if not record.fingerprints:  # whatever is handed in later is news
        seen = dict.fromkeys(record.by_hand, "none") | seen
    sheet.put(row, "seen", " ".join(f"{name}:{value}" for name, value in seen.items()))
    sheet.put(row, KEY, record.key)


def _lost(earlier: Sheet, records: dict[str, Record]) -> int:
    """How many marks an earlier sheet had that are blank now."""
    now = {key: record.by_hand.keys() for key, record in records.items()}
    keyed = [(earlier.cell(row, KEY), earlier.marks(row)) for row in earlier.rows]
    return sum(len(marks.keys() - now.get(key, ())) for key, marks in keyed)
