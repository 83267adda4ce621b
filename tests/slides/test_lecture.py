"""One talk with every kind of slide in it, given in a real browser."""

import json
import signal
import subprocess
import sys

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.harness.lecture import (
    SHOWN,
    SIZES,
    cell_errors,
    go_to,
    open_lecture,
    running_lecture,
    slide_count,
    wait_until_ready,
    walk,
)

SET_UP = """
from ipywidgets import IntSlider
from firstfit import Points, live

def draw(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 9), ylim=(0, 9))
    def frame(k=1, points=((1, 1),), unused=0):
        open("frames.txt", "a").write(f"{k} ")
        ax.plot([0, points[0][0]], [0, k])
    return frame
"""
QUESTIONS = "\n\n".join(
    f"<details><summary>Question {n}?</summary>\n\nAnswer ${n}x$.\n\n</details>" for n in (1, 2)
)
CELLS = [
    ("slide", "# A talk\n\n**With a subtitle**"),
    ("skip", new_code_cell(SET_UP)),
    ("slide", "## Steps\n\nFirst $a^2$."),
    ("notes", "Say this aloud."),
    ("fragment", new_code_cell("silent = 1")),
    ("fragment", "Second: $$b^2$$"),
    ("subslide", "## Demo"),
    ("fragment", new_code_cell("live(draw, k=IntSlider(3, 0, 8))")),
    ("slide", new_code_cell("live(draw, points=Points([[4, 4]]))")),
    ("slide", new_code_cell("silent = 2")),
    ("slide", "## Tall\n\n" + "\n\n".join(f"Line {n}" for n in range(30))),
    ("slide", "## Failure"),
    ("-", new_code_cell("raise ValueError('<b>bad</b>')")),
    ("-", new_code_cell("print('<i>after</i>', 6 * 7)", metadata={"tags": ["show-code"]})),
    ("-", new_code_cell("import pandas\npandas.DataFrame({'mass': [3750]})")),
    ("slide", f"## Questions\n\n{QUESTIONS}"),
    ("slide", r"## Flaws $\nosuch$ $$\frac{1}" + '\n\n<p style="margin-top:-2em">On top</p>'),
    ("-", new_code_cell("live(draw, unused=IntSlider())")),
    ("-", "$$" + "x + " * 90 + "x$$"),
    ("slide", '## Pictures\n\n![Inlined](dot.png) <img alt="Served" src="dot.png">'),
]
STEPS, DEMO, POINTS, TALL, FAILURE, ASKING, FLAWS, PICTURES = range(2, 10)


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    path = tmp_path_factory.mktemp("talk") / "Week 1 é.ipynb"
    Image.new("RGB", (40, 40), "red").save(path.with_name("dot.png"))
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for _, cell in CELLS]
    for cell, (kind, _) in zip(cells, CELLS, strict=True):
        cell.metadata.slideshow = {"slide_type": kind}
    nbformat.write(new_notebook(cells=cells), path)
    return path


@pytest.fixture(scope="module")
def lecture(talk):
    with running_lecture(talk) as running:
        yield running


@pytest.fixture(scope="module")
def page(browser, lecture):
    with browser.new_page() as opened:
        open_lecture(opened, lecture)
        yield opened


def press(page, *keys):
    """Press keys, and return the place that the address then shows."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("location.hash")


def values(page):
    picture = page.locator(f"{SHOWN} .firstfit-picture[data-state=ready]")
    return json.loads(picture.get_attribute("data-values"))


def kernels(lecture):
    return psutil.Process(lecture.process.pid).children(recursive=True)


def test_a_demo_looks_ahead_only_once_it_is_revealed(page, talk):
    def drawn():
        return set(talk.with_name("frames.txt").read_text().split())

    page.evaluate(f"deck.go({DEMO - 1})")
    page.wait_for_timeout(500)
    assert "4" not in drawn()
    press(page, "PageDown")
    assert any(page.wait_for_timeout(100) or "4" in drawn() for _ in range(300))


def test_a_click_reveals_a_step_and_silent_cells_cost_none(page):
    assert slide_count(page) == PICTURES
    assert press(page, "Home", "PageDown") == "#2"
    expect(page.get_by_text("Second:")).to_be_hidden()
    assert press(page, "ArrowRight") == "#2.1"
    expect(page.get_by_text("Second:")).to_be_visible()
    assert [press(page, key) for key in ("Space", "PageUp", "ArrowLeft")] == ["#3", "#2.1", "#2"]
    expect(page.locator(f"{SHOWN} .number")).to_have_text(f"2 / {PICTURES}")


def test_arrows_move_a_slider_and_the_clicker_moves_on(page):
    go_to(page, DEMO)
    page.locator(f"{SHOWN} .noUi-handle").click()
    expect(page.locator(f"{SHOWN} .noUi-handle")).to_be_focused()
    assert press(page, "ArrowRight") == "#3.1"
    assert values(page) == {"k": 4}
    assert [press(page, key) for key in ("PageDown", "ArrowLeft")] == ["#4", "#3.1"]
    assert values(page) == {"k": 4}
    press(page, "r")
    assert values(page) == {"k": 3}


@pytest.mark.parametrize("size", SIZES)
def test_the_mouse_lands_where_it_points(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    go_to(page, DEMO)
    track = page.locator(f"{SHOWN} .noUi-base").bounding_box()
    page.locator(f"{SHOWN} .noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] * 7 / 8, track["y"], steps=3)
    page.mouse.up()
    assert values(page) == {"k": 7}
    press(page, "r", "PageDown")
    area = page.locator(f"{SHOWN} .area").bounding_box()
    page.locator(f"{SHOWN} .handle").hover()
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 2 / 3, area["y"] + area["height"] / 3, steps=3)
    page.mouse.up()
    assert values(page)["points"] == [pytest.approx([6, 6], abs=0.1)]
    assert press(page, "ArrowRight") == "#4"
    assert values(page)["points"][0][0] > 6.1
    assert press(page, "r", "Escape", "ArrowRight") == "#5"


def test_a_tall_slide_scrolls_first(page):
    go_to(page, POINTS)
    assert press(page, "PageDown", "PageDown") == "#5"
    assert press(page, "PageDown") == "#5"
    expect(page.get_by_text("Line 29")).to_be_in_viewport()
    assert [press(page, key) for key in ("PageDown", "PageUp", "PageUp")] == ["#6", "#5", "#5"]


def test_a_cell_that_raises_costs_only_its_own_output(page, lecture):
    go_to(page, FAILURE)
    shown = page.locator(SHOWN).inner_text()
    for text in ("ValueError: <b>bad</b>", "<i>after</i> 42", "6 * 7", "3750"):
        assert text in shown
    assert "raise" not in shown
    assert cell_errors(lecture) == ["Cell 13 raised ValueError: <b>bad</b>"]


def test_the_clicker_opens_the_answers_in_turn(page):
    go_to(page, FAILURE)
    opened = []
    for _ in range(3):
        press(page, "PageDown")
        opened.append(page.locator(f"{SHOWN} details[open] summary").all_inner_texts())
    assert opened == [[], ["Question 1?"], ["Question 2?"]]


def test_notes_list_blank_and_full_screen(page):
    go_to(page, STEPS)
    expect(page.get_by_text("Say this aloud.")).to_be_hidden()
    press(page, "n")
    expect(page.get_by_text("Say this aloud.")).to_be_visible()
    assert press(page, "n", "l", "ArrowDown", "Enter") == "#3"
    press(page, "b")
    expect(page.locator(SHOWN)).to_be_hidden()
    assert press(page, "PageDown", "f") == "#3"
    page.wait_for_function("() => document.fullscreenElement")
    press(page, "f")
    page.wait_for_function("() => !document.fullscreenElement")


def test_the_walk_finds_each_kind_of_fault_and_no_other(page, lecture):
    found = {(int(f.split()[1]), f.split(": ")[1]) for f in walk(page, SIZES[-1:])}
    assert found == {
        (TALL, "needs scrolling"),
        (FAILURE, "an error shows"),
        *((FLAWS, kind) for kind in ("cut off", "overlapping", "untypeset", "unresponsive")),
    }
    assert lecture.complaints == []


def test_nothing_is_served_without_the_token(browser, page, lecture):
    origin = lecture.url.split("/?")[0]
    assert origin.startswith("http://127.0.0.1:")
    assert "token" not in page.url
    with browser.new_context() as stranger:
        for path in ("/", "/voila/files/dot.png", "/lifeline/0"):
            reply = stranger.request.get(origin + path, max_redirects=0)
            assert reply.headers["location"].startswith("/login")
    assert len(kernels(lecture)) == 1


def test_a_page_takes_its_kernel_with_it(page, lecture):
    def count_becomes(count):
        return any(page.wait_for_timeout(100) or len(kernels(lecture)) == count for _ in range(300))

    with page.context.browser.new_page() as second:
        second.goto(lecture.url, wait_until="commit")
        expect(second.locator("#progress")).not_to_have_text("Starting…", timeout=60_000)
        assert count_becomes(2)
    assert count_becomes(1)


def test_a_reload_brings_back_a_lecture_whose_kernel_died(page, lecture):
    go_to(page, PICTURES)
    kernels(lecture)[0].kill()
    expect(page.get_by_role("alert")).to_contain_text("kernel has stopped", timeout=30_000)
    page.reload()
    wait_until_ready(page)
    assert press(page) == f"#{PICTURES}"
    go_to(page, DEMO)
    page.locator(f"{SHOWN} .noUi-handle").press("ArrowLeft")
    assert values(page) == {"k": 2}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_leaves_no_kernel(page, lecture):
    running = kernels(lecture)
    # Watchers at every phase of their polling, so that one looks just as the kernel is ended.
    page.evaluate(
        """async () => {
            const {kernelId} = JSON.parse(document.getElementById("jupyter-config-data").text);
            window.reasons = [];
            for (let count = 0; count < 25; count++) {
                const socket = new WebSocket(`ws://${location.host}/lifeline/${kernelId}`);
                reasons.push(new Promise(told => socket.onclose = ({reason}) => told(reason)));
                await new Promise(later => setTimeout(later, 20));
            }
        }"""
    )
    lecture.process.send_signal(signal.SIGINT)
    assert lecture.process.wait(30) == 0
    assert running
    assert not any(kernel.is_running() for kernel in running)
    assert "Traceback" not in lecture.log.read_text("utf-8")
    expect(page.get_by_role("alert")).to_contain_text("stopped in its terminal", timeout=30_000)
    assert "kernel" not in page.evaluate("Promise.all(reasons)")


def test_the_handout_has_a_page_a_slide_with_everything_on_it(browser, talk, tmp_path):
    pdf = tmp_path / "talk.pdf"
    subprocess.run([sys.executable, "-m", "firstfit", "lecture", talk, "--pdf", pdf], check=True)
    pages = [page.extract_text() for page in PdfReader(pdf).pages]
    assert len(pages) == PICTURES
    assert "Second" in pages[STEPS - 1]
    assert "$" not in pages[STEPS - 1]
    assert "Line 29" in pages[TALL - 1]
    assert pages[ASKING - 1].count("Answer") == 2
