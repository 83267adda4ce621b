"""A learner's work is never overwritten, and lessons that they left alone keep up."""

import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstfit.copies import changed_copy, copy_lessons
from firstfit.problem import Problem
from tests.harness.lab import write_notebook


@pytest.fixture(autouse=True)
def private_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.fixture
def lesson(tmp_path):
    return write_notebook(tmp_path / "01_lines.ipynb", ["first = 1"])


@pytest.fixture
def copy(tmp_path, lesson):
    folder = tmp_path / "mes leçons"
    assert copy_lessons(folder, [lesson]) == []
    return folder / lesson.name


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def upgrade(lesson, copy):
    write_notebook(lesson, ["second = 2"])
    return copy_lessons(copy.parent, [lesson])


def test_running_and_saving_is_not_a_change(lesson, copy):
    notebook = nbformat.read(copy, 4)
    notebook.cells[0].outputs = [nbformat.v4.new_output("stream", text="mine")]
    notebook.cells[0].metadata = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, copy)
    saved = copy.read_bytes()

    assert copy_lessons(copy.parent, [lesson]) == []
    assert copy.read_bytes() == saved
    assert changed_copy(lesson, copy.parent) is None
    assert upgrade(lesson, copy) == ["01_lines.ipynb was updated."]
    assert sources(copy) == ["second = 2"]


def test_a_changed_lesson_stays_and_the_advice_works(lesson, copy):
    write_notebook(copy, ["my answer"])
    assert copy_lessons(copy.parent, [lesson]) == []
    assert changed_copy(lesson, copy.parent) == copy

    (news,) = upgrade(lesson, copy)
    assert "01_lines.ipynb has your changes" in news and "rename yours" in news
    mine = copy.rename(copy.with_name("mine.ipynb"))
    assert copy_lessons(copy.parent, [lesson]) == []
    assert (sources(mine), sources(copy)) == (["my answer"], ["second = 2"])


def test_moving_a_cell_to_another_slide_is_a_change(lesson, copy):
    notebook = nbformat.read(copy, 4)
    notebook.cells[0].metadata.slideshow = {"slide_type": "skip"}
    nbformat.write(notebook, copy)
    upgrade(lesson, copy)
    assert sources(copy) == ["first = 1"]
    assert changed_copy(lesson, copy.parent) == copy


def test_an_old_or_missing_copy_is_not_a_changed_one(lesson, copy):
    write_notebook(lesson, ["second = 2"])
    assert changed_copy(lesson, copy.parent) is None
    assert changed_copy(lesson, copy.parent / "nowhere") is None


@pytest.mark.parametrize(
    "record", [b"", b"\xff\x00", b"[]", b'{"version": 1, "fingerprints": 3}', b'{"version": 2}']
)
def test_a_damaged_record_loses_nothing(lesson, copy, record):
    write_notebook(copy, ["my answer"])
    (copy.parent / ".firstfit/copies.json").write_bytes(record)
    assert len(upgrade(lesson, copy)) == 1
    assert sources(copy) == ["my answer"]


@pytest.mark.parametrize(
    "damage",
    [b"", b'{"cells": [', b"[]", b"\xff\xfe", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}'],
)
def test_a_damaged_notebook_is_left_for_rescue(lesson, copy, damage):
    copy.write_bytes(damage)
    (news,) = upgrade(lesson, copy)
    assert "cannot be read" in news
    assert copy.read_bytes() == damage


def test_pages_are_kept_like_lessons(tmp_path):
    page, folder = tmp_path / "notation.md", tmp_path / "mine"
    for text in (b"one", b"two"):
        page.write_bytes(text)
        copy_lessons(folder, [page])
        assert (folder / page.name).read_bytes() == text
    (folder / page.name).write_bytes(b"my notes")
    page.write_bytes(b"three")
    copy_lessons(folder, [page])
    assert (folder / page.name).read_bytes() == b"my notes"


def test_a_file_is_no_folder(lesson):
    with pytest.raises(Problem, match="is a file"):
        copy_lessons(lesson, [lesson])


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["edit", "upgrade", "start", "lose the record"]), max_size=8))
def test_no_history_loses_an_edit(history):
    with tempfile.TemporaryDirectory() as scratch:
        lesson = write_notebook(Path(scratch, "01_lines.ipynb"), ["original"])
        copy, mine = Path(scratch, "mine", lesson.name), None
        copy_lessons(copy.parent, [lesson])
        for step, event in enumerate([*history, "start"]):
            if event == "edit":
                mine = sources(write_notebook(copy, [f"answer {step}"]))
            elif event == "upgrade":
                write_notebook(lesson, [f"release {step}"])
            elif event == "start":
                copy_lessons(copy.parent, [lesson])
            else:
                (copy.parent / ".firstfit/copies.json").unlink(missing_ok=True)
        if mine or "lose the record" not in history:
            assert sources(copy) == (mine or sources(lesson))
