"""Every demo of every lesson, found by running the lessons."""

import warnings

import pytest

from firstfit import demos
from firstfit.figures.layers import WHOLE
from firstfit.lessons import bundled_lessons
from tests.harness.lessons import clashes, run_lesson, trials
from tests.harness.pictures import differing_share

each_lesson = pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda path: path.stem)


@each_lesson
def test_with_the_solutions_filled_in_every_check_passes(lesson):
    assert [check.message for check in run_lesson(lesson).checks if check.status != "passed"] == []


@each_lesson
def test_each_control_draws_cleanly_from_end_to_end(lesson):
    for line, demo in run_lesson(lesson).demos.items():
        pictures = set()
        for values in trials(demo):
            with warnings.catch_warnings(action="error"):
                layers, words = demo._layers.frame(values)
                with demo._layers.playing(values) as figure, demo._layers.stage.unwatched():
                    assert clashes(figure) == [], (line, values)
            assert WHOLE not in layers, f"{line} changes its fixed part, which is slow"
            assert "Finish " not in words, line
            assert not {"nan", "inf"} & set(words.replace(".", " ").split()), (line, values, words)
            pictures.add(str(layers))
        assert len(pictures) > len(demo.controls), line


@each_lesson
def test_the_layers_look_like_plain_matplotlib(lesson, browser):
    page = browser.new_page()
    for line, demo in run_lesson(lesson).demos.items():
        assert differing_share(page, demo, trials(demo)[-1]) < 0.0005, line
    page.close()


def test_every_demo_is_shown_by_a_lesson():
    code = "".join(lesson.read_text("utf-8") for lesson in bundled_lessons())
    assert [name for name in dir(demos) if f"demos.{name}" not in code] == []
    assert len(dir(demos)) == len(set(dir(demos)))
