"""Matches a marked class with the site's gradebook, and decides what goes into it."""

from collections.abc import Sequence

from firstfit.grading.gradebook import Gradebook
from firstfit.grading.master import Master
from firstfit.grading.record import Record, key_of, new_record
from firstfit.grading.spreadsheet import read_number
from firstfit.grading.submissions import Submission


def obstacle(book: Gradebook, master: Master, submissions: Sequence[Submission]) -> str:
    """Why nothing can be filled in, or "" if it can."""
    if book.maximum and read_number(book.maximum) != master.maximum:
        return (
            f"On {book.site} the assignment's maximum is {book.maximum}, and the master's is "
            f"{master.maximum:g}. Change it on the site, and export again."
        )
    if all(one.id.startswith("anon_") for one in submissions):
        return "The zip is anonymous, so its students cannot be found in the gradebook."
    if not any(one.id in book.students and one.site in ("", book.site) for one in submissions):
        return f"No submission has the id of a student in this {book.site} gradebook."
    return ""


def enrol(book: Gradebook, master: Master, records: dict[str, Record]) -> None:
    """Add those who handed in nothing, and flag those who are not in the gradebook."""
    listed = {key_of(student_id): student_id for student_id in book.students}
    for key, record in records.items():
        if key not in listed:
            record.flags.append("Not in the gradebook.")
    for key, student_id in listed.items():
        if key not in records:
            records[key] = new_record(master, student_id, book.names[student_id])
            records[key].flags.append("In the gradebook, with no submission.")
        records[key].name = book.names[student_id] or records[key].name


def fill(book: Gradebook, records: dict[str, Record]) -> tuple[bytes, list[str]]:
    """The filled gradebook, and what to tell the instructor about it."""
    totals, replaced = {}, 0
    for student_id in book.students:
        record, before = records[key_of(student_id)], book.mark_of(student_id)
        if record.total is not None and before.casefold() == "ex":
            record.flags.append("Excused in the gradebook, which is left as it was.")
        elif record.total is not None:
            totals[student_id] = record.total
            replaced += bool(before) and read_number(before) != record.total
    left = len(book.students) - len(totals)
    news = [f"Gradebook: {len(totals)} filled in, {left} left as they were for want of a total."]
    if replaced:
        news.append(f"Of those filled in, {replaced} had another mark in the export.")
    if book.form.encoding != "utf_8" or book.form.separator != ",":
        news.append(
            "The gradebook keeps the encoding and separator that it came with. "
            + (
                "Choose those on Moodle's upload form."
                if book.site == "Moodle"
                else "Canvas reads only UTF-8, with commas or semicolons."
            )
        )
    return book.filled(totals), news
