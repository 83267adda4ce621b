"""`live` in the kernel: frames are pure, and look like plain matplotlib."""

import re

import ipywidgets as widgets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstfit import Points, live
from firstfit.demos.learner import adopt
from firstfit.figures.controls import value_of
from firstfit.figures.layers import WHOLE
from firstfit.figures.reply import reply
from firstfit.problem import Problem
from tests.harness.pictures import differing_share

X = np.linspace(0.1, 1, 30)


def demo_of(move, fixed=lambda ax: ax.plot(X, X**2, lw=6, label="fixed")):
    def draw(fig):
        ax = fig.subplots()
        fixed(ax)
        ax.legend(loc="upper left")
        return lambda t: move(ax, t)

    return live(draw, t=widgets.FloatSlider(0.5, min=0.1, max=1))


def picture(demo, t):
    """The frame, less the ids that matplotlib makes at random."""
    frame = reply(demo._layers, {"t": t})
    return re.sub(r"[0-9a-f]{10}\b", "", str(frame["layers"])), frame["note"]


LAYERED = {
    "lines in the colour cycle": lambda ax, t: ax.plot(X, np.outer(X, [t, 2 * t]), lw=5),
    "a fill under the fixed line": lambda ax, t: ax.fill_between(X, 0, t),
    "a line under the legend": lambda ax, t: ax.plot([0.1, 0.3], [1, t], lw=30),
    "bars": lambda ax, t: ax.bar(X[::3], t * X[::3], width=0.05, hatch="/"),
    "a scatter": lambda ax, t: ax.scatter(X, t * X, c=X, s=300 * X, alpha=0.5),
    "crowded markers": lambda ax, t: ax.plot(X / 4 + t / 2, X / 4, "o", ms=20, mew=0, alpha=0.3),
    "an image": lambda ax, t: ax.imshow(np.outer(X, X) ** t, extent=(0, 1, 0, 1)),
    "contours": lambda ax, t: ax.contourf(X, X, np.outer(X, X) ** t),
    "a title now and then": lambda ax, t: (
        t > 0.4 and ax.set_title(f"t = {t}", color="red", size=20)
    ),
    "a formula": lambda ax, t: ax.text(0.5, t, rf"$\sigma^2 = {t}$", size=20, rotation=30),
    "an arrow": lambda ax, t: ax.annotate("here <b>", (t, t), (0.8, 0.2), arrowprops={}),
    "a heading": lambda ax, t: ax.figure.suptitle(f"t = {t}"),
}
DISTURBING = {
    "new data for a fixed line": lambda ax, t: ax.lines[0].set_ydata(t * X),
    "a change now and then": lambda ax, t: t < 0.6 and ax.lines[0].set_color("red"),
    "new limits": lambda ax, t: ax.set_xlim(0, t),
    "a new label": lambda ax, t: ax.set_xlabel(f"t = {t}"),
    "new ticks": lambda ax, t: ax.set_xticks([t]),
    "a grid": lambda ax, t: ax.grid(True, lw=9 * t),
    "a new legend": lambda ax, t: (ax.plot(X, t * X, label=f"{t}"), ax.legend()),
    "a cleared panel": lambda ax, t: (ax.clear(), ax.plot(X, t * X)),
}


@pytest.mark.parametrize("name", LAYERED | DISTURBING)
def test_a_frame_looks_like_plain_matplotlib_whatever_came_before(name, browser):
    demo = demo_of((LAYERED | DISTURBING)[name])
    first = picture(demo, 0.3)
    assert (WHOLE in first[0]) == (name in DISTURBING)
    picture(demo, 0.8)
    assert picture(demo, 0.3) == first
    assert first[1] == ""
    with browser.new_page() as page:
        assert differing_share(page, demo, {"t": 0.8}) < 0.0005


def test_a_change_by_the_first_frame_does_not_last():
    demo = demo_of(DISTURBING["a change now and then"])
    assert demo.snapshot(t=0.8).axes[0].lines[0].get_color() != "red"


@pytest.mark.parametrize(
    "fixed",
    [
        lambda ax: ax.figure.colorbar(ax.scatter(X, X, c=X, label="dots"), extend="both"),
        lambda ax: (ax.plot(X, X, label="a"), ax.twinx().plot(X, -X, "k", lw=9)),
        lambda ax: (ax.plot(X, X, label="a"), ax.set(aspect="equal", yscale="log")),
    ],
    ids=["colour bar", "twin", "equal and log"],
)
def test_unusual_panels_are_layered_rightly(fixed, browser):
    demo = demo_of(lambda ax, t: (ax.plot(X, t * X, lw=9), ax.set_title(str(t))), fixed)
    with browser.new_page() as page:
        assert differing_share(page, demo, {"t": 0.8}) < 0.0005


def test_the_comparison_of_pictures_can_fail(browser):
    calls = iter(np.linspace(0.1, 0.9, 5))
    impure = demo_of(lambda ax, t: ax.plot(X, next(calls) * X))
    with browser.new_page() as page:
        assert differing_share(page, impure, {"t": 0.8}) > 0.002


@settings(max_examples=10)
@given(st.lists(st.floats(0.1, 1), min_size=1, max_size=6))
def test_frames_leave_nothing_behind(visits):
    demo = demo_of(lambda ax, t: [move(ax, t) for move in list(LAYERED.values())[:5]])
    [ax] = demo._layers.stage.figure.axes
    before = picture(demo, 0.5), len(ax.get_children()), len(ax.containers)
    for t in visits:
        picture(demo, t)
    assert (picture(demo, 0.5), len(ax.get_children()), len(ax.containers)) == before


def test_axes_stay_still():
    demo = demo_of(lambda ax, t: ax.plot([0, 100 * t], [0, 100 * t]))
    assert demo.snapshot(t=0.1).axes[0].get_xlim() == demo.snapshot(t=1).axes[0].get_xlim()


def test_empty_axes_take_their_limits_from_the_first_frame():
    def draw(fig):
        ax = fig.subplots()
        return lambda t: ax.plot([0, 100], [0, t])

    ax = live(draw, t=widgets.IntSlider(50)).snapshot(t=3).axes[0]
    assert ax.get_ylim() == pytest.approx((-2.5, 52.5))


def test_an_error_costs_one_frame_but_gets_out_of_a_snapshot():
    demo = demo_of(lambda ax, t: (ax.plot(X, X), ax.axhline(1 / (t - 0.5))))
    good = picture(demo, 0.9)
    assert "ZeroDivisionError" in picture(demo, 0.5)[1]
    assert picture(demo, 0.9) == good
    assert "image/png" in demo._repr_mimebundle_()[0]
    with pytest.raises(ZeroDivisionError):
        demo.snapshot()


def test_a_formula_that_cannot_be_typeset_costs_one_frame():
    demo = demo_of(lambda ax, t: ax.set_title(r"$\nonsense$" if t == 0.5 else "fine"))
    assert "could not be drawn" in picture(demo, 0.5)[1]
    assert picture(demo, 0.6)[1] == ""
    assert "image/png" in demo._repr_mimebundle_()[0]


def test_what_a_frame_prints_or_warns_goes_under_the_picture():
    demo = demo_of(lambda ax, t: (print("x" * 10**6), np.log(np.float64(-t))))
    note = picture(demo, 0.5)[1]
    assert "invalid value" in note and "xxx" in note and len(note) <= 600


def raises(x):
    raise NotImplementedError


def returns_nothing(x):
    pass


@pytest.mark.parametrize("stub", [raises, returns_nothing])
def test_an_unfinished_function_is_named_and_is_no_error(stub):
    demo = demo_of(lambda ax, t: ax.plot(X, adopt(stub)(X)))
    assert f"Finish {stub.__name__} " in demo.snapshot().texts[0].get_text()
    assert not reply(demo._layers, {"t": 0.2})["failed"]


def test_later_cells_cannot_change_a_demo():
    notebook = {"__name__": "__main__", "np": np}
    source = """
y = np.array([1.0, 2.0])
def scaled(t): return t * y
def draw(fig):
    ax = fig.subplots()
    return lambda t: ax.plot(scaled(t))
"""
    exec(source, notebook)
    demo = live(notebook["draw"], t=widgets.IntSlider(1))
    exec("y *= 0\ny = 'something else'\ndef scaled(t): return [9]", notebook)
    assert list(demo.snapshot(t=3).axes[0].lines[0].get_ydata()) == [3, 6]


@pytest.mark.parametrize(
    ("control", "state", "value"),
    [
        (widgets.FloatSlider(), 2, 2.0),
        (widgets.IntRangeSlider(), [1, 5], (1, 5)),
        (widgets.Checkbox(), True, True),
        (widgets.Dropdown(options=[("one", 1.5), ("two", abs)]), 1, abs),
        (widgets.ToggleButtons(options={"a": 7, "b": 8}), 0, 7),
        (widgets.SelectMultiple(options="abc"), [0, 2], ("a", "c")),
    ],
)
def test_a_frame_gets_the_value_that_the_control_would_have(control, state, value):
    assert repr(value_of(control, state)) == repr(value)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: live(lambda fig: None, t=widgets.IntSlider()), "return frame"),
        (lambda: live(lambda fig: print, t=(0, 5)), "t must be a control"),
        (lambda: demo_of(print).snapshot(u=1), "no control u, only t"),
        (lambda: Points([1, 2, 3]), "pairs of finite numbers"),
        (lambda: Points([(0, np.nan)]), "pairs of finite numbers"),
        (lambda: Points(np.zeros((201, 2))), "at most 200"),
    ],
)
def test_misuse_is_named(attempt, words):
    with pytest.raises(Problem, match=words):
        attempt()
