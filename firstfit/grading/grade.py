"""Marks a class from start to finish, and writes what comes of it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from firstfit.datasets.rows import Form, encode_rows
from firstfit.grading import pages, uploading
from firstfit.grading.archive import open_files
from firstfit.grading.batch import mark_all
from firstfit.grading.files import keep_copy, write_whole, zipped
from firstfit.grading.gradebook import read_gradebook
from firstfit.grading.master import Master, load_master
from firstfit.grading.record import Record
from firstfit.grading.runner.policy import make_policy
from firstfit.grading.sheet import read_sheet, take_in
from firstfit.grading.spreadsheet import as_text, write_number
from firstfit.grading.submissions import sort_by_student
from firstfit.problem import Problem

_TABLES = ("gradebook.csv", "grades.csv", "marks.csv")
# Given the number of submissions, it yields the function to call as each one is done.
Progress = Callable[[int], AbstractContextManager[Callable[[], object]]]


@dataclass(frozen=True)
class Graded:
    master: Master
    records: list[Record]
    news: list[str]
    obstacle: str  # why the gradebook was not filled in


def grade(
    master_path: Path,
    source: Path,
    out: Path,
    *,
    gradebook: Path | None,
    column: str | None,
    confined: bool,
    progress: Progress,
) -> Graded:
    # Whatever can be refused is refused before the marking starts.
    _check_paths(source, out, gradebook, column)
    master = load_master(master_path)
    book = read_gradebook(gradebook, column) if gradebook else None
    read_sheet(out, master)
    own = [master_path, out, *filter(None, [gradebook])]
    with open_files(source, ignore=own) as files:
        submissions = sort_by_student(files, book.students if book else ())
        if not submissions:
            raise Problem(f"{source} holds no submissions.")
        policy = make_policy("always" if confined else "never", [source, *own])
        with progress(len(submissions)) as advance:
            records = {one.key: one for one in mark_all(master, submissions, policy, advance)}

    obstacle = uploading.obstacle(book, master, submissions) if book else ""
    if book and not obstacle:
        uploading.enrol(book, master, records)
    news = take_in(out, master, records)  # read again, as it may have been saved meanwhile
    if book and not obstacle:
        content, more = uploading.fill(book, records)
        write_whole(out / "gradebook.csv", content)
        news += more
    elif (out / "gradebook.csv").exists():
        stale = keep_copy((out / "gradebook.csv").read_bytes(), out / "history", "gradebook")
        (out / "gradebook.csv").unlink()
        news.append(f"An earlier run's gradebook.csv may be out of date. It is now {stale}.")
    ordered = sorted(records.values(), key=lambda one: (one.student.casefold(), one.key))
    news += _write_grades(master, ordered, out)
    _write_pages(master, ordered, [*filter(None, [obstacle]), *news], out)
    return Graded(master, ordered, news, obstacle)


def _check_paths(source: Path, out: Path, gradebook: Path | None, column: str | None) -> None:
    if column and not gradebook:
        raise Problem("--column names a column of the gradebook, so it needs --gradebook.")
    if out.is_file() or out.resolve() == source.resolve():
        raise Problem(f"--out must be a folder of its own, and {out} is not.")
    if gradebook and gradebook.resolve() in [(out / name).resolve() for name in _TABLES]:
        raise Problem(f"{gradebook} would be overwritten. Keep the site's export elsewhere.")


def _write_grades(master: Master, records: list[Record], out: Path) -> list[str]:
    rows = [["student", "status", "late", "auto_points", "total", *master.points, "notes"]]
    for record in records:
        was_late = record.submission.late if record.submission else None
        late = {True: "yes", False: "no", None: ""}[was_late]
        numbers = [record.auto_points, record.total, *map(record.points, master.points)]
        student, notes = as_text(record.student), as_text(" ".join(record.notes))
        rows.append([student, record.status, late, *map(write_number, numbers), notes])
    content = encode_rows(rows, Form())
    path, last, news = out / "grades.csv", out / "history" / ".grades.csv", []
    if path.exists() and path.read_bytes() not in (content, last.exists() and last.read_bytes()):
        copy = keep_copy(path.read_bytes(), last.parent, "grades")
        news.append(f"grades.csv had been edited. Marks belong in marks.csv; your copy is {copy}.")
    write_whole(path, content)
    write_whole(last, content)
    return news


def _write_pages(master: Master, records: list[Record], news: list[str], out: Path) -> None:
    feedback = {f"{r.submission.page}.html": pages.feedback(r) for r in records if r.submission}
    for old in (out / "feedback").glob("*.html"):
        if old.name not in feedback and pages.SIGNATURE in old.read_bytes():
            old.unlink()
    for name, page in feedback.items():
        write_whole(out / "feedback" / name, page)
    write_whole(out / "feedback.zip", zipped(feedback))
    write_whole(out / "written.html", pages.written(master, records))
    write_whole(out / "report.html", pages.report(master, records, news))
