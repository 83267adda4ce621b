"""Whose file is whose, and which zips are refused."""

import re
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstfit.grading import archive
from firstfit.grading.archive import File, open_files
from firstfit.grading.notebook import parse_notebook
from firstfit.grading.submissions import sort_by_student
from firstfit.problem import Problem
from tests.grading import sample


def sort(*paths, known=()):
    return sort_by_student([File(tuple(path.split("/")), 0, None) for path in paths], known)


def test_canvas_names():
    found = sort(
        "student07_101_5001_01_lines.ipynb",
        "student07_101_5002_01_lines-1.ipynb",
        "学生_LATE_102_5003_2027_01_04.ipynb",
        "2024_103_5004_hw.ipynb",
        "typed_104_text.html",
        "LATE_anon_x7Kq2_5005_hw.ipynb",
    )
    assert [(one.id, one.name, one.late, len(one.files), one.page) for one in found] == [
        ("101", "student07", False, 2, "student07_101_5001_feedback"),
        ("102", "学生", True, 1, "学生_LATE_102_5003_feedback"),
        ("103", "2024", False, 1, "103_5004_feedback"),
        ("104", "typed", False, 1, "typed_104_text_feedback"),
        ("anon_x7Kq2", "", True, 1, "LATE_anon_x7Kq2_5005_feedback"),
    ]


def test_the_gradebook_settles_a_name_that_ends_in_a_number():
    (one,) = sort("team_7_101_5001_hw.ipynb", known={"101"})
    assert (one.id, one.name, one.page) == ("101", "team_7", "team7_101_5001_feedback")


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_names(joint):
    (one,) = sort(f"course/Élève 01_77_assignsubmission_file{joint}a_1_2_b.ipynb")
    assert (one.site, one.id, one.name, one.late) == ("Moodle", "77", "Élève 01", None)
    assert one.page == "Élève 01_77_assignsubmission_file_feedback"
    assert one.files[0].name == "a_1_2_b.ipynb"


@pytest.mark.parametrize("top", ["", "class/", "a/b/"])
def test_plain_names(top):
    paths = ["s.one.ipynb", "s.one.pdf", "two/deep/x.ipynb", "three.ipynb.txt", "four.zip"]
    assert [one.id for one in sort(*(top + path for path in paths))] == [
        *["s.one", "two", "three", "four"]
    ]


def test_plain_names_that_could_mislead():
    assert [one.id for one in sort("one/hw.ipynb", "one/hw.pdf")] == ["one"]
    dated = sort("one_2027_01_hw.ipynb", "two_2027_01_hw.ipynb")
    assert [(one.site, one.id) for one in dated] == [("", "one_2027_01_hw"), ("", "two_2027_01_hw")]


@given(st.sets(st.text("aA<>:.é学 ", min_size=1, max_size=3), min_size=2))
def test_every_student_has_a_page_of_their_own_on_any_system(names):
    pages = [one.page.casefold() for one in sort(*(f"{name}/hw.ipynb" for name in names))]
    assert len(set(pages)) == len(names)
    assert not any(re.search(r"[<>:]|^\.", page) for page in pages)


def names_in(path):
    with open_files(path) as files:
        return ["/".join(file.parts) for file in files]


def test_clutter_is_passed_over(tmp_path):
    paths = ["a/hw.ipynb", "__MACOSX/a/._hw.ipynb", "a/.ipynb_checkpoints/hw.ipynb", ".DS_Store"]
    source = sample.save_zip(dict.fromkeys(paths, b""), tmp_path / "class.zip")
    zipfile.ZipFile(source).extractall(tmp_path / "class")
    assert names_in(source) == names_in(tmp_path / "class") == ["a/hw.ipynb"]


def test_an_empty_folder_is_still_a_student(tmp_path):
    source = sample.save_zip({"a/": b"", "a/hw.ipynb": b"", "b/": b""}, tmp_path / "class.zip")
    zipfile.ZipFile(source).extractall(tmp_path / "class")
    assert names_in(source) == names_in(tmp_path / "class") == ["a/hw.ipynb", "b/An empty folder"]


def test_utf8_names_are_read_without_their_flag(tmp_path):
    source = sample.save_zip({"XX.ipynb": b""}, tmp_path / "class.zip")
    source.write_bytes(source.read_bytes().replace(b"XX", "é".encode()))
    assert names_in(source) == ["é.ipynb"]


@pytest.mark.parametrize("path", ["../a.ipynb", "a/../../b", "..\\a", "/tmp/a.ipynb", "C:\\a"])
def test_a_path_that_leads_outside_is_refused(tmp_path, path):
    with pytest.raises(Problem, match="leads outside"):
        names_in(sample.save_zip({path: b""}, tmp_path / "class.zip"))


def claiming(size, count, path):
    """A small zip whose directory gives each file this size."""
    content = sample.save_zip({f"{n}.ipynb": b"x" for n in range(count)}, path).read_bytes()
    size = struct.pack("<I", size)
    path.write_bytes(re.sub(rb"(?s)(PK\x01\x02.{20}).{4}", lambda m: m[1] + size, content))
    return path


def test_sizes_past_the_limits_are_refused_unread(tmp_path, monkeypatch):
    with pytest.raises(Problem, match="limit of 50 GB"):
        names_in(claiming(4_000_000_000, 13, tmp_path / "huge.zip"))
    with (
        open_files(claiming(101_000_000, 1, tmp_path / "large.zip")) as (file,),
        pytest.raises(Problem, match="limit of 100 MB"),
    ):
        file.read()
    monkeypatch.setattr(archive, "MAX_FILES", 2)
    with pytest.raises(Problem, match="limit of 2 files"):
        names_in(claiming(1, 3, tmp_path / "many.zip"))
    with pytest.raises(Problem, match="limit of 5,000 cells"):
        parse_notebook(b'{"cells": [' + b"{}," * 5000 + b"{}]}", "hw.ipynb")


def test_what_is_no_zip_is_named(tmp_path):
    with pytest.raises(Problem, match="There is no zip or folder"):
        names_in(tmp_path / "class.zip")
    (tmp_path / "class.zip").write_bytes(b"PK\3\4 and no more")
    with pytest.raises(Problem, match="not a zip, or was cut short"):
        names_in(tmp_path / "class.zip")
