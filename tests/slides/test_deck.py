import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from firstfit.copies import copy_lessons
from firstfit.lessons import bundled_lessons, default_folder
from firstfit.problem import Problem
from firstfit.slides import handout
from firstfit.slides.choosing import choose
from firstfit.slides.deck import slides_of

KINDS = ["slide", "subslide", "fragment", "-", "", None, "notes", "skip"]


def notebook(kinds):
    return new_notebook(
        cells=[
            new_markdown_cell(str(i), metadata={"slideshow": {"slide_type": kind}})
            for i, kind in enumerate(kinds)
        ]
    )


def outline(slides):
    return [[[part.source for part in step] for step in slide.steps] for slide in slides]


def test_metadata_makes_slides_steps_and_notes():
    kinds = ["notes", "slide", "skip", "-", "fragment", "notes", None, "subslide", "fragment"]
    slides = slides_of(notebook(kinds))
    assert outline(slides) == [[["1", "3"], ["4", "6"]], [["7"], ["8"]]]
    assert [[part.source for part in slide.notes] for slide in slides] == [["0", "5"], []]


@given(st.lists(st.sampled_from(KINDS), max_size=12))
def test_each_shown_cell_appears_once_and_in_order(kinds):
    steps = [step for slide in outline(slides_of(notebook(kinds))) for step in slide]
    assert all(steps)
    shown = [str(i) for i, kind in enumerate(kinds) if kind not in ("notes", "skip")]
    assert [source for step in steps for source in step] == shown


def test_without_metadata_headings_break_even_inside_a_cell():
    fenced = "```\n# a comment\n```\n"
    cells = [new_markdown_cell(f"# A\n{fenced}## B\n#tag"), new_code_cell("# code")]
    cells.append(new_markdown_cell("more\n### C"))
    assert outline(slides_of(new_notebook(cells=cells))) == [
        [[f"# A\n{fenced}"]],
        [["## B\n#tag", "# code", "more\n"]],
        [["### C"]],
    ]


def test_an_unknown_lesson_gets_the_list():
    with pytest.raises(Problem, match=r"(?s)no lesson 42.*1  least squares"):
        choose("42")
    with pytest.raises(Problem, match=r"no file .*talk\.ipynb"):
        choose("talk.ipynb")


def test_a_file_that_is_no_lecture_is_refused(tmp_path):
    path = tmp_path / "talk.ipynb"
    path.write_text("{")
    with pytest.raises(Problem, match="damaged"):
        choose(str(path))
    nbformat.write(notebook(["skip"]), path)
    with pytest.raises(Problem, match="nothing to show"):
        choose(str(path))


def test_a_changed_copy_is_pointed_out(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    lesson = bundled_lessons()[0]
    copy_lessons(default_folder(), [lesson])
    assert choose(lesson.name[:2]) == (lesson, None)
    nbformat.write(notebook(["slide"]), copy := default_folder() / lesson.name)
    assert choose(lesson.name[:2]) == (lesson, copy)


def test_a_handout_needs_a_browser_and_a_place(tmp_path, monkeypatch):
    lesson = bundled_lessons()[0]
    monkeypatch.setattr(handout, "find_browser", lambda: "chromium")
    with pytest.raises(Problem, match=r"\.pdf at its end"):
        handout.write_handout(lesson, tmp_path / "talk.ipynb")
    with pytest.raises(Problem, match="no folder"):
        handout.write_handout(lesson, tmp_path / "absent" / "talk.pdf")
    monkeypatch.setattr(handout, "find_browser", lambda: None)
    with pytest.raises(Problem, match="Install Chrome"):
        handout.write_handout(lesson, tmp_path / "talk.pdf")
