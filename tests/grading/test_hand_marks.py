"""Whatever happens to the marks sheet between two runs, no mark is lost."""

import os
import re
import shutil
from pathlib import Path

import pytest

from firstfit.problem import Problem
from tests.grading import sample

MARKS = {"007": {"outliers": "1,5", "comment": "Très bien; see me"}, "学生": {"outliers": "2"}}


@pytest.fixture(scope="module")
def first_run(sample_master, sample_handout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "class").mkdir()
    sample.save(sample.student(sample_handout, spread=None), folder / "class" / "007.ipynb")
    sample.save(sample.student(sample_handout), folder / "class" / "学生.ipynb")
    (folder / "class" / "scan.pdf").write_bytes(b"%PDF")
    sample.grade(sample_master, folder / "class", folder / "out")
    return folder


@pytest.fixture
def out(first_run, tmp_path):
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"


@pytest.fixture
def again(sample_master, out):
    return lambda: sample.grade(sample_master, out.parent / "class", out)


def totals(rows):
    return {name: row["total"] for name, row in rows.items() if row["total"]}


def test_totals_wait_for_the_written_mark(out):
    rows = sample.table(out / "grades.csv")
    assert totals(rows) == {}
    assert list(rows["007"].values())[:6] == ["007", "awaiting written mark", "", "6", "", "0"]
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,status,late,auto_")


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_sheet_that_excel_saved_is_taken_in_and_keeps_its_form(out, again, separator, encoding):
    marks = MARKS | {"007": MARKS["007"] | {"student": "7"}}  # as Excel re-spells it
    sample.enter_marks(out, marks, separator, encoding)
    shutil.copy(out.parent / "class" / "007.ipynb", out.parent / "class" / "新.ipynb")
    for _ in range(2):
        rows = again()[1]
        assert totals(rows) == {"007": "7.5", "学生": "10"}
        assert len(rows) == 4
    lines = (out / "marks.csv").read_text(encoding).splitlines()
    assert lines[1].startswith(f"7{separator}1,5{separator}")
    assert len(lines) == 5
    assert "Très bien; see me" in (out / "feedback" / "007.html").read_text("utf-8")


def test_any_mark_can_be_overridden(out, again):
    by_hand = dict.fromkeys([*sample.ANSWERS, "outliers"], "1")
    marks = {"007": {"outliers": "0", "spread": "1"}, "学生": {"total": "9"}, "scan": by_hand}
    sample.enter_marks(out, marks)
    rows = again()[1]
    assert totals(rows) == {"007": "7", "scan": "5", "学生": "9"}
    assert (rows["007"]["spread"], rows["007"]["auto_points"]) == ("1", "6")


def test_a_mark_whose_answer_changed_is_kept_and_flagged(out, again, sample_handout):
    sample.enter_marks(out, MARKS)
    sample.save(sample.student(sample_handout, words="Another."), out.parent / "class/学生.ipynb")
    sample.save(sample.student(sample_handout), out.parent / "class" / "007.ipynb")
    for _ in range(2):
        rows = again()[1]
        assert totals(rows) == {"007": "9.5", "学生": "10"}
        assert "changed since you marked outliers" in rows["学生"]["notes"]
        assert not rows["007"]["notes"]
    sample.enter_marks(out, {"学生": {"seen": ""}})
    assert not again()[1]["学生"]["notes"]


def test_a_student_who_vanishes_and_returns_keeps_their_mark(out, again):
    sample.enter_marks(out, MARKS)
    path = out.parent / "class" / "007.ipynb"
    away = path.rename(out.parent / "away")
    row = again()[1]["007"]
    assert (row["status"], row["outliers"], row["total"]) == ("no submission", "1.5", "")
    assert not (out / "feedback" / "007.html").exists()
    away.rename(path)
    row = again()[1]["007"]
    assert (row["total"], row["notes"]) == ("7.5", "")


def test_a_locked_sheet_is_read_and_left(out, again, monkeypatch):
    sample.enter_marks(out, MARKS)
    before, replace = (out / "marks.csv").read_bytes(), Path.replace
    shutil.copy(out.parent / "class" / "007.ipynb", out.parent / "class" / "new.ipynb")

    def as_on_windows(self, target):
        if target.name == "marks.csv":
            raise PermissionError(13, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    graded, rows = again()
    assert totals(rows) == {"007": "7.5", "学生": "10"}
    assert "close it there" in graded.news[0]
    assert (out / "marks.csv").read_bytes() == before
    assert not list(out.rglob("*.partial"))


def test_a_deleted_sheet_returns_and_an_overwritten_one_is_noticed(out, again):
    blank = (out / "marks.csv").read_bytes()
    sample.enter_marks(out, MARKS)
    again()
    (out / "marks.csv").unlink()
    assert totals(again()[1]) == {"007": "7.5", "学生": "10"}
    (out / "marks.csv").write_bytes(blank)
    assert "now blank (2)" in again()[0].news[0]
    assert sample.table(out / "history" / "marks-0001.csv")["007"]["outliers"] == "1,5"


def test_marks_typed_into_the_wrong_file_are_not_lost(out, again):
    edited = (out / "grades.csv").read_bytes() + b"mine,,,,9\r\n"
    (out / "grades.csv").write_bytes(edited)
    assert "Marks belong in marks.csv" in again()[0].news[0]
    assert (out / "history" / "grades-0001.csv").read_bytes() == edited
    (out / "marks.xlsx").touch()
    os.utime(out / "marks.csv", (0, 0))
    with pytest.raises(Problem, match=r"marks\.xlsx is newer"):
        again()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("007,,", "007,15,", "007 has '15' under outliers"),
        ("007,,", "007,-1,", "a number from 0 to 2"),
        ("007,,", "007,01. Mai,", "'01. Mai'"),
        ("007,,", "007,1,5,", "more cells than the header"),
        ("scan,,", "学生,1,", "only some columns sorted"),
        ("format 1", "format 2", "a newer First Fit"),
    ],
)
def test_a_sheet_in_doubt_is_refused_and_untouched(out, again, old, new, cause):
    content = (out / "marks.csv").read_bytes().replace(old.encode(), new.encode())
    (out / "marks.csv").write_bytes(content)
    with pytest.raises(Problem, match=cause):
        again()
    assert (out / "marks.csv").read_bytes() == content


def test_another_master_is_refused_even_if_it_shares_a_function(out):
    master = sample.master()
    for cell in master.cells:
        cell.source = re.sub(r"\b(slope|nearest|best_of|outliers)\b", r"\1_2", cell.source)
    before = (out / "marks.csv").read_bytes()
    with pytest.raises(Problem, match="another assignment"):
        sample.grade(sample.save(master, out.parent / "next.ipynb"), out.parent / "class", out)
    assert (out / "marks.csv").read_bytes() == before
