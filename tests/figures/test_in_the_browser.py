"""Live figures in a real JupyterLab."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.harness.lab import (
    open_notebook,
    run_cell,
    run_command,
    running_lab,
    wait_for_kernel,
    write_notebook,
)

expect.set_options(timeout=60_000)

START = """
import time
import numpy as np
from ipywidgets import *
from firstfit import Points, demos, live

older = IntSlider()

def showing(work=lambda **values: None, **controls):
    def draw(fig):
        ax = fig.subplots()
        ax.set(xlim=(0, 10), ylim=(0, 10))

        def frame(**values):
            work(**values)
            ax.set_title(str({key: np.round(values[key] + 0, 1).tolist() for key in values}))

        return frame

    return live(draw, **controls)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("figures")) as running:
        yield running


@pytest.fixture
def notebook(lab, browser, request):
    """Opens a notebook of these cells, after START, and runs the first."""
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    name = f"{request.node.name}.ipynb"

    def opened(*cells):
        write_notebook(lab.folder / name, [START, *cells])
        open_notebook(page, lab, name)
        run_cell(page, 0)
        run_cell(page, 1)
        page.locator(".firstfit-picture").scroll_into_view_if_needed()
        return page

    yield opened
    page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    page.close()


def shows(page, words):
    """The alt text ends with the words that the kernel drew."""
    expect(page.locator(".stack")).to_have_attribute("aria-label", re.compile(re.escape(words)))
    expect(page.locator(".firstfit-picture")).to_have_attribute("data-state", "ready")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_keys_a_fast_drag_and_reset_end_on_the_right_frame(notebook):
    page = notebook("showing(lambda t: time.sleep(0.02), t=IntSlider(5, max=1000))")
    before = page.locator(".stack").screenshot()
    handle = page.get_by_role("slider", name="t")
    handle.press("ArrowRight")
    shows(page, "'t': 6}")
    assert page.locator(".stack").screenshot() != before

    x, y = middle(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    for distance in (200, 40, 150):
        page.mouse.move(x + distance, y, steps=15)
    page.mouse.up()
    last = page.locator(".widget-readout").inner_text()
    assert int(last) > 100
    shows(page, f"'t': {last}}}")
    page.wait_for_timeout(500)  # Frames still on their way must not replace it.
    shows(page, f"'t': {last}}}")
    page.get_by_role("button", name="Reset").click()
    shows(page, "'t': 5}")


def test_no_key_press_is_lost_and_the_kernel_hears_the_last(notebook):
    page = notebook("showing(lambda t: time.sleep(0.02), t=older)")
    page.get_by_role("slider").focus()
    for press in range(60):
        page.keyboard.press("ArrowRight", delay=press % 7 * 10)
    shows(page, "'t': 60}")
    becomes(page, "older.value", "60")


def test_toggles_choices_and_play_work_by_keyboard(notebook):
    page = notebook(
        "showing(on=Checkbox(False), size=Dropdown(options=[('small', 1), ('large', 50)]),"
        " pick=ToggleButtons(options=[3, 4]), step=Play(0, max=4, interval=30))"
    )
    demo = page.locator(".firstfit-demo")
    demo.get_by_role("checkbox").press("Space")
    demo.get_by_role("combobox").press("ArrowDown")
    demo.get_by_role("button", name="4").press("Enter")
    demo.get_by_role("button", name="Play or pause").press("Enter")
    shows(page, "'size': 50, 'pick': 4, 'step': 4}")
    assert json.loads(page.locator(".firstfit-picture").get_attribute("data-values"))["on"] is True
    demo.get_by_role("slider", name="step").press("ArrowLeft")
    shows(page, "'step': 3}")


def test_points_are_dragged_added_and_removed(notebook):
    page = notebook("demo = showing(p=Points([(2, 2)]))\ndemo")
    area = page.locator(".area").bounding_box()

    def at(x, y):
        return area["x"] + area["width"] * x / 10, area["y"] + area["height"] * (1 - y / 10)

    page.mouse.move(*middle(page.locator(".handle")))
    page.mouse.down()
    page.mouse.move(*at(7, 4), steps=5)
    page.mouse.up()
    shows(page, "[[7.0, 4.0]]")
    page.mouse.click(*at(1, 9))
    shows(page, "[[7.0, 4.0], [1.0, 9.0]]")
    page.keyboard.press("ArrowDown")
    shows(page, "[[7.0, 4.0], [1.0, 8.8]]")
    page.keyboard.press("Delete")
    page.get_by_role("button", name="Add a point").press("Enter")
    shows(page, "[[7.0, 4.0], [5.0, 5.0]]")
    page.locator(".handle").first.dblclick()
    shows(page, "[[5.0, 5.0]]")
    becomes(page, "demo.controls['p'].value.round().tolist()", "[[5.0, 5.0]]")


def test_the_learners_own_function_drives_a_demo(notebook):
    demo = "demos.drag_points([0, 1, 2], [1, 3, 2], fit=mine)"
    page = notebook(
        f"def mine(x, y):\n    raise NotImplementedError\n{demo}",
        f"def mine(x, y):\n    return len(x), 0\n{demo}",
    )
    shows(page, "Finish mine")
    run_command(page, "notebook:clear-all-cell-outputs")
    run_cell(page, 2)
    page.get_by_role("button", name="Add a point").click()
    shows(page, "slope w = 4 ")


def test_an_error_shows_under_the_picture_and_the_slider_works_on(notebook):
    page = notebook("def work(t):\n    return 1 / (t - 1) < 2\nshowing(work, t=IntSlider(0))")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".firstfit-note")).to_contain_text("ZeroDivisionError")
    expect(page.locator(".firstfit-note")).to_contain_text("return 1 / (t - 1) < 2")
    page.get_by_role("slider").press("ArrowRight")
    shows(page, "'t': 2}")
    expect(page.locator(".firstfit-note")).to_be_empty()


def test_a_stale_picture_is_dimmed_and_says_why(notebook):
    page = notebook("showing(t=IntSlider(0, max=100_000))")
    page.evaluate(
        "() => void jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({code: 'time.sleep(600)', stop_on_error: false})"
    )
    page.wait_for_timeout(300)
    page.get_by_role("slider").press("End")
    expect(page.locator(".dim .why")).to_contain_text("busy")
    run_command(page, "notebook:interrupt-kernel")
    shows(page, "'t': 100000}")
    expect(page.locator(".dim")).to_have_count(0)

    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_for_kernel(page)
    page.mouse.click(*middle(page.locator(".noUi-base")))
    expect(page.locator(".dim .why")).to_contain_text("restarted")


def test_the_stop_button_ends_an_endless_frame(notebook):
    page = notebook("def work(t):\n    while t == 1: pass\nshowing(work, t=IntSlider(0, max=2))")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".dim .why")).to_contain_text("busy")
    run_command(page, "notebook:interrupt-kernel")
    expect(page.locator(".firstfit-note")).to_contain_text("interrupted")


def evaluate(page, expression):
    return page.evaluate(
        """async value => {
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const reply = await kernel.requestExecute({code: "", user_expressions: {value}}).done;
            return reply.content.user_expressions.value.data["text/plain"];
        }""",
        expression,
    )


def becomes(page, expression, expected):
    for _ in range(600):
        if (value := evaluate(page, expression)) == expected:
            break
        page.wait_for_timeout(100)
    assert value == expected


def test_looking_ahead_fetches_each_stop_once_and_then_needs_no_kernel(notebook):
    page = notebook(
        "drawn = []\nlog = drawn.append\n"
        "showing(lambda t: log(t), t=FloatLogSlider(1, min=-1, max=1, step=0.1))"
    )
    becomes(page, "len(set(drawn))", "21")
    for _ in range(10):
        page.get_by_role("slider").press("ArrowRight")
    shows(page, "'t': 10.0}")
    assert evaluate(page, "len([t for t in drawn if t != 1])") == "20"


def test_running_a_cell_again_closes_its_own_widgets_and_no_others(notebook):
    page = notebook("showing(step=Play(0, max=4), p=Points([(1, 1)]), older=older)")
    counts = []
    for _ in range(3):
        counts.append(evaluate(page, "len(__import__('comm').get_comm_manager().comms)"))
        run_cell(page, 1)
    assert len(set(counts)) == 1
    page.get_by_role("slider", name="older").press("ArrowRight")
    shows(page, "'older': 1}")
