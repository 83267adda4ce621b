import pytest

from firstfit.lessons import bundled_lessons
from tests.harness.lecture import cell_errors, demo_slides, open_lecture, running_lecture, walk


@pytest.mark.parametrize("lesson", bundled_lessons(), ids=lambda path: path.stem)
def test_every_slide_is_whole_and_every_demo_moves(browser, lesson):
    with running_lecture(int(lesson.name[:2])) as lecture, browser.new_page() as page:
        open_lecture(page, lecture)
        assert str(lesson) in lecture.log.read_text("utf-8")
        assert demo_slides(page)
        faults = walk(page) + lecture.complaints + cell_errors(lecture)
        assert not faults, "\n".join(faults)
