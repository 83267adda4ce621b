"""Lesson 8 and the course's demos, on tables that they were not tuned to."""

import inspect
import re
import warnings
from html import escape

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.text import Text

from firstfit import demos, read_table
from firstfit.datasets.preparing import indicators, prepare, strongest
from firstfit.figures import Live, style
from firstfit.problem import Problem
from tests.harness.lessons import clashes, run_lesson, trial_values
from tests.harness.own_data import LESSON, write_lesson

# As formulas, the text between these dollar signs would fail to typeset.
WIDTH, PRICE, KIND, SOLD = "width <b>(m)</b>", r"price $\x{ in $", "kind $^$", "sold"
KINDS = ["$^^$ low", "<b>mid</b>", "_top"]


def awkward(n):
    """Nanometres, dollars and years, with an id, a constant, and classes that overlap."""
    rng = np.random.default_rng(0)
    place = np.arange(n) % 3
    z = rng.normal(size=n) + place
    return pd.DataFrame(
        {
            "id": 1000 + rng.permutation(n),
            "name": [f"Item {row}" for row in range(n)],
            WIDTH: 5e-7 + 4e-9 * z,
            "year": rng.integers(1990, 2025, n) + 3 * place,
            "site": "north",
            KIND: np.array(KINDS)[place],
            SOLD: (np.argsort(np.argsort(z + 2 * rng.normal(size=n))) < n / 2).astype(int),
            PRICE: (3e7 + 2e6 * z + 1e6 * rng.normal(size=n)).round(2),
        }
    )


def saved(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


def run(table, folder, *settings):
    folder.mkdir(exist_ok=True)
    file = saved(table, folder)
    before = file.read_bytes()
    lesson = run_lesson.__wrapped__(write_lesson(file, *settings))
    assert file.read_bytes() == before
    return lesson


def every_demo_was_shown(lesson):
    return lesson.demos.keys() == run_lesson(LESSON).demos.keys()


# Preparing a table


def test_every_row_and_column_is_used_or_accounted_for(tmp_path):
    table = awkward(60).astype({"year": object})
    table.loc[[3, 4], WIDTH] = table.loc[[4, 9], PRICE] = table.loc[7, KIND] = np.nan
    table.loc[5, "year"], table["sparse"] = "<i>unknown", np.where(table.index < 9, 1.5, np.nan)
    data = prepare(read_table(saved(table, tmp_path)), PRICE)

    assert list(data.X) == [WIDTH, KIND, SOLD] and data.X.loc[7, KIND] == "(missing)"
    assert sorted([*data.X.index, *data.left_out.index]) == list(range(60))
    for words in [
        f"2: no value for {PRICE} (lines 6, 11)",
        f"1: no value for {WIDTH} (line 5)",
        "id: looks like an id",
        "name: text with 60 different values",
        "'<i>unknown' in line 7",
        "site: the same in every row",
        "sparse: missing in 51 rows",
        "57 of 60",
    ]:
        assert words in repr(data) and escape(words) in data._repr_html_()
    assert "<b>" not in data._repr_html_() and "<i>" not in data._repr_html_()


def test_the_target_and_the_codes_decide_the_task():
    table = awkward(60).assign(grade=np.arange(60) % 4)
    tasks = [prepare(table, target).task for target in (PRICE, "grade", KIND, SOLD, None)]
    assert tasks == ["regression"] * 2 + ["classification"] * 2 + ["clustering"]
    assert "list it in codes" in repr(prepare(table, "grade"))
    assert set(prepare(table, "grade", codes=["grade"]).y) == set("0123")
    assert prepare(table, PRICE, ["id", "grade"], ["grade"]).numeric == ["id"]


def test_a_run_of_years_is_no_id():
    table = awkward(40).assign(year=range(1980, 2020), row=range(40))
    assert {"year", "row"} & set(prepare(table, PRICE).X) == {"year"}


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        (60, ["Sold"], "Did you mean 'sold'"),
        (60, [SOLD, ["yeer"]], "Did you mean 'year'"),
        (60, [SOLD, None, ["yeer"]], "Did you mean 'year'"),
        (60, [SOLD, [SOLD, "year"]], "cannot be a feature too"),
        (60, ["name"], "60 different values"),
        (60, ["site"], "always 'north'"),
        (60, [SOLD, ["name", "site"]], "No column is left"),
        (60, ["mass"], "'heavy' in row 2"),
        (60, [SOLD, ["mass"]], "'heavy' in row 2"),
        (9, [PRICE], "Only 9 of the 9 rows"),
        (12, [KIND], "fewer than 5 rows"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_its_cause(rows, settings, words):
    table = awkward(rows).assign(mass=["1.5", "2.5", "heavy"] * (rows // 3))
    with pytest.raises(Problem, match=words):
        prepare(table, *settings)


def test_too_many_indicator_columns_are_refused():
    table = pd.DataFrame({f"q{j}": list("abcdefghijklmnopqrst") * 2 for j in range(60)})
    with pytest.raises(Problem, match="1,140 columns"):
        prepare(table.assign(y=np.arange(40.0)), "y")


@settings(derandomize=True, max_examples=30, deadline=None)
@given(*[st.lists(st.sampled_from("abcd"), min_size=1, max_size=12)] * 2)
def test_indicators_follow_the_training_rows_alone(training, later):
    like, new = (pd.DataFrame({"c": values, "x": 1.0}) for values in (training, later))
    own, made = indicators(like, like=like), indicators(new, like=like)
    assert list(made) == list(own) and made.shape == (len(later), len(set(training)))
    assert np.linalg.matrix_rank(own) == own.shape[1]  # Even beside x, a column of ones.
    for name in made.columns[1:]:
        assert made[name].tolist() == [name == f"c = {value}" for value in later]


def test_the_strongest_column_is_found_in_any_units():
    data = prepare(awkward(300), PRICE, [SOLD, "year", WIDTH])
    assert list(strongest(data.X, data.y, 3)) == [WIDTH, "year", SOLD]


# The lesson


def test_what_the_lesson_says_of_the_cars():
    names = run_lesson(LESSON).names
    errors, w = (
        names["errors"],
        dict(zip(names["r_train"].X, names["regressor"].model.w, strict=True)),
    )
    assert errors.mean().min() < errors["baseline"].mean() / 2
    assert np.ptp(errors.mean().iloc[1:4]) < np.ptp(errors.iloc[:, 1]) / 5
    assert w["weight (lb)"] < 0 < min(w["year"], w["displacement (cu in)"])
    assert names["accuracies"]["baseline"].mean() > 0.6
    origins = pd.DataFrame(names["weights"].w, names["outcomes"], names["c_train"].X.columns)
    assert origins.stack().idxmax() == ("USA", "displacement (cu in)")
    assert origins.loc["Europe"].idxmax() == "weight (lb)"
    assert names["k"] == 2
    assert names["r_contest"].mean().idxmin() == "neural network"
    rivals = names["c_contest"].drop(columns="baseline")
    assert np.ptp(rivals.mean()) < np.ptp(rivals, axis=0).min()


def test_a_number_is_predicted_and_the_test_rows_change_nothing_but_the_test(tmp_path):
    table = awkward(200)
    table.loc[::17, WIDTH] = np.nan
    lesson = run(table, tmp_path / "first", PRICE)
    first = lesson.names
    assert every_demo_was_shown(lesson)
    assert first["pair"].columns[0] == first["x"].name == WIDTH
    assert first["miss"] == pytest.approx(1e6, rel=0.25)  # The noise that was put in.

    test = first["r_test"].y.index
    table.loc[test, [WIDTH, PRICE]] *= 3
    table.loc[test, KIND] = "never seen"
    second = run(table, tmp_path / "second", PRICE).names
    assert second["errors"].equals(first["errors"])
    assert second["r_contest"].equals(first["r_contest"])
    assert np.array_equal(second["regressor"].model.w, first["regressor"].model.w)
    assert second["miss"] > 10 * first["miss"]


def test_many_rows_of_many_classes_with_a_rare_one(tmp_path):
    table = awkward(5_000)
    table.loc[:4, KIND], table.loc[5:6, KIND] = "rare", "too rare"
    lesson = run(table, tmp_path, KIND)
    names = lesson.names
    assert every_demo_was_shown(lesson)
    assert {names["x"].name, names["y"].name} == {WIDTH, PRICE}
    assert list(names["mine"].left_out.index) == [5, 6]
    assert list(names["outcomes"]) == sorted([*KINDS, "rare"]) == list(names["confusion"].index)
    assert names["accuracy"] > names["to_beat"] + 0.15
    assert len(names["sample"]) == 2_000 and names["groups"].size().sum() == 4_998


def test_ten_rows_of_two_classes_and_one_text_feature(tmp_path):
    names = run(awkward(10), tmp_path, SOLD, [KIND]).names
    assert len(names["c_train"].y) == 8 and sorted(names["c_test"].y) == ["0", "1"]
    assert list(names["outcomes"]) == ["1"] and "LDA" not in names["accuracies"]


def test_with_no_target_the_planted_groups_are_found(tmp_path):
    table = awkward(90)
    table[WIDTH] += 1e-7 * (table.index % 3)
    names = run(table, tmp_path, None, [WIDTH, KIND]).names
    assert names["groups"].size().tolist() == [30, 30, 30]
    assert names["silhouettes"].loc[3].diff().iloc[1] < -0.2


# The demos

NEEDS_ITS_OWN_KIND_OF_DATA = {"mean_images", "three_tasks", "compare_scores", "largest_weights"}


def arguments_for(name, table):
    """The columns that a demo takes, going by its lesson and the names of its parameters."""
    demo = getattr(demos, name)
    parameters = inspect.signature(demo).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    lesson = int(demo.__module__.rpartition("lesson")[2][0])
    y = table[SOLD].map(dict(enumerate(KINDS))) if lesson in (3, 5, 6) else table[PRICE]
    columns = {"x": table[WIDTH], "X": table[[WIDTH, "year"]], "y": y, "k": 3}
    columns |= {"x_held_out": columns["x"][::2], "y_held_out": y[::2], "y_predicted": y[::-1]}
    return [columns[parameter] for parameter in needed]


TAKE_DATA = [
    name
    for name in dir(demos)
    if name not in NEEDS_ITS_OWN_KIND_OF_DATA and arguments_for(name, awkward(12))
]


@pytest.mark.parametrize("rows", [12, 5_000])
@pytest.mark.parametrize("name", TAKE_DATA)
def test_a_demo_draws_a_strangers_columns(name, rows):
    with style.applied(), warnings.catch_warnings(action="error"):
        demo = getattr(demos, name)(*arguments_for(name, awkward(rows)))
        if not isinstance(demo, Live):
            demo.figure.draw_without_rendering()
            return
        for end in 0, -1:
            values = {key: trial_values(control)[end] for key, control in demo.controls.items()}
            _, words = demo._layers.frame(values)
            assert not {"nan", "inf"} & set(words.replace(".", " ").split()), (values, words)
            with demo._layers.playing(values) as figure:
                dots = [line for ax in figure.axes for line in ax.lines if line.get_ls() == "None"]
                texts = " ".join(text.get_text() for text in figure.findobj(Text))
        assert all(len(line.get_xdata()) <= 1_000 for line in dots)
        if rows > 1_000 and sum(len(line.get_xdata()) for line in dots) > 300:
            assert re.search(r"\d of (the )?\d,\d{3}", texts), (
                "It draws a sample, and should say so."
            )


def test_squares_starts_with_its_line_among_points_that_are_far_from_zero():
    table = awkward(30)
    panel = demos.squares(table["year"], table[PRICE]).snapshot().axes[0]
    assert panel.get_xlabel() == "year − mean"
    assert panel.viewLim.containsy(np.mean(panel.lines[-1].get_ydata()))


def test_a_legend_keeps_clear_of_the_note_on_sampling():
    table = awkward(100_000)
    dearest = table[PRICE].rank(ascending=False) <= 4
    with style.applied():
        figure = demos.threshold_trade(
            table[[WIDTH, "year"]], dearest.map({False: KINDS[0], True: KINDS[1]})
        ).snapshot()
        assert clashes(figure) == []
