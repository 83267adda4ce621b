"""What every lesson has, as it is stored."""

import re

import nbformat
import pytest

from firstfit.lessons import bundled_lessons

pytestmark = pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda path: path.stem)


def cells(lesson, kind):
    return [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == kind]


def test_a_lesson_with_exercises_imports_the_help_for_them(lesson):
    code = [cell.source for cell in cells(lesson, "code")]
    if any("\ncheck(" in source for source in code):
        assert "from firstfit import check, datasets, demos, hint, show_solution" in code[0]


def test_each_demo_is_stored_as_a_picture_with_alt_text(lesson):
    for cell in cells(lesson, "code"):
        shown = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        assert shown or not re.search(r"^demos\.", cell.source, re.MULTILINE), cell.source
        for output in shown:
            assert len(output.metadata["image/png"]["alt"]) > 30, cell.source
            assert set(output.data) == {"image/png", "text/plain"}


def test_every_cell_has_its_place_in_the_talk(lesson):
    kinds = [cell.metadata.slideshow.slide_type for cell in nbformat.read(lesson, 4).cells]
    assert kinds.count("slide") + kinds.count("subslide") >= 15


def test_links_lead_somewhere_and_five_questions_close_it(lesson):
    prose = "\n".join(cell.source for cell in cells(lesson, "markdown"))
    links = re.findall(r"\]\(([\w.]+\.(?:md|ipynb))[#)]", prose)
    assert "reference.md" in links
    assert [link for link in links if not (lesson.parent / link).exists()] == []
    assert prose.count("<details>") == 5
