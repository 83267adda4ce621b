"""What a learner is told, for answers typed as they would be in a cell."""

import json
import sys
from dataclasses import asdict, replace
from textwrap import indent

import numpy as np
import pytest

import helpers
from firstfit import exercises
from firstfit.checking import (
    AnswerKey,
    Exercise,
    Mistake,
    Outcome,
    attempt,
    call,
    mistake,
    solution_source,
)
from firstfit.exercises import check, hint, show_solution
from firstfit.problem import Problem
from tests.checking.cells import run_cell

FLOOR = 0.5


def pairs(rng):
    yield np.array([1.0, 2.0]), np.array([2.0, 5.0])
    yield rng.normal(size=40), rng.normal(size=40)
    yield np.array([3.0]), np.array([3.0])


@mistake("You changed y.")
def in_place(y, y_predicted):
    y -= y_predicted
    return np.mean(y**2)


@mistake("The bug is still there.")
def faulty(y, y_predicted):
    return np.mean(y - y_predicted) ** 2


def floored(value: float) -> float:
    return max(value, FLOOR)


def floored_error(
    y: np.ndarray,  # a comment: with a colon
    y_predicted: "np.ndarray",
    power: int = 1,
) -> float:
    """The error of ŷ, or the floor."""
    error: float = helpers.mse(y, y_predicted)  # ŷ is given
    return floored(error) ** power


def ties(rng):
    yield ([1.0, 1.0, 2.0],)
    yield ([3.0, 0.0],)


ERROR = Exercise(
    "mean_squared_error",
    helpers.mse,
    pairs,
    [
        Mistake(lambda y, p: np.sum((y - p) ** 2), "That is the sum."),
        Mistake(lambda y, p: np.mean((y - p) ^ 2), "A power is `**`."),
        in_place,
    ],
    ["First.", "Second <b>."],
)
HUNT = Exercise("hunted", helpers.mse, pairs, [faulty], starter=faulty.wrong)
FLOORED = Exercise("capped", floored_error, pairs)
LOWEST = Exercise(
    "lowest",
    lambda values: np.argmin(values),
    ties,
    judge=lambda actual, expected, values: values[actual] == min(values) or "Not the lowest.",
)


@pytest.fixture(autouse=True)
def course(monkeypatch):
    monkeypatch.setattr(exercises, "all_exercises", lambda: iter([ERROR, HUNT, FLOORED, LOWEST]))
    monkeypatch.setattr(exercises, "_hints_given", exercises.Counter())


def answer(body, before="", name="mean_squared_error"):
    return run_cell(f"{before}\ndef {name}(y, y_predicted):\n{indent(body, '    ')}\n")[name]


RIGHT = "return np.mean((y - y_predicted) ** 2)"


@pytest.mark.parametrize(
    "body",
    [
        RIGHT,
        "return sum((a - b) ** 2 for a, b in zip(y, y_predicted)) / len(y)",
        "return np.float32((y - y_predicted) ** 2).mean()",
        "return np.mean(helpers.residuals(y, y_predicted) ** 2)",
        f"np.log(0)\n{RIGHT}\nraise NotImplementedError",
    ],
)
def test_right_answers_pass(body):
    assert repr(check(answer(body))) == "Correct. `mean_squared_error` is right on all 3 cases."


@pytest.mark.parametrize(
    "body",
    [
        '"""Doc."""\nraise NotImplementedError',
        'raise NotImplementedError("to do")',
        "...",
        "pass",
        '"""Doc."""',
        "residual = y - y_predicted\nraise NotImplementedError",
    ],
)
def test_stubs_are_not_attempted(body):
    assert check(answer(body)).status == "not attempted"


def test_a_known_mistake_gets_its_sentence_and_the_tiny_case():
    assert repr(check(answer("r = y - y_predicted\nreturn r @ r"))) == (
        "Not yet. That is the sum.\n"
        "For y = [1, 2], y_predicted = [2, 5] it should be 5. Yours is 10."
    )


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return ((y_predicted - y) ^ 2).mean()", "A power is `**`."),
        ("y_predicted -= y\nreturn np.mean(y_predicted**2)", "You changed y."),
        ("return 10.0", "the wrong value"),  # the sum's value, on the first case only
        ("return y + None", "TypeError"),  # the same kind of error as `^`, for another reason
        ("return 5.0", "right on 1 of the 3 cases"),
        ("return 5.0002", "Yours is 5.0002."),
        ("return (y - y_predicted) ** 2", "shape (2,), and it should be a single number"),
        ("return np.log(-1.0)", "NaN"),
        ("return np.log(0.0)", "infinity"),
        ("np.mean(y)", "returns None"),
        ("print(np.mean(y))", "prints, but returns None"),
        ("x = 1\nreturn np.linalg.inv(y)", "this line:\n    return np.linalg.inv(y)"),
        ("import sys\nsys.exit(2)", "SystemExit"),
        ("raise GeneratorExit", "GeneratorExit"),
        ("raise KeyboardInterrupt", "interrupted"),
        ("return mean_squared_error(y, y_predicted)", "RecursionError"),
        ("import itertools\nreturn itertools.count()", "far larger"),
        ("return helpers.mse(y, y_predicted)", "hands the work to `helpers.mse`"),
        ("return helpers.mean_squared_error(y, y_predicted)", "hands the work"),
    ],
)
def test_each_kind_of_fault_is_named(body, said):
    result = check(answer(body))
    assert result.status == "failed"
    assert said in result.message


@pytest.mark.parametrize(
    "body", ["while True: pass", "while True:\n  try: print(y)\n  except Exception: pass"]
)
def test_an_endless_loop_is_stopped(body, monkeypatch, capsys):
    monkeypatch.setattr(attempt, "SECONDS", 0.3)
    tracer = sys.gettrace()
    result = check(answer(body))
    assert "still running" in result.message
    assert len(result.message) < 1000
    assert capsys.readouterr().out == ""
    assert sys.gettrace() is tracer


def test_a_wrong_signature_is_named():
    function = run_cell("def mean_squared_error(y): return 1")["mean_squared_error"]
    assert "takes (y), and it is called with 2 arguments" in check(function).message


@pytest.mark.parametrize("stub", ["pass", "raise NotImplementedError"])
def test_an_unwritten_function_further_down_is_named(stub):
    before = f"def inner(y): {stub}\ndef outer(y): return [inner(v) for v in y]"
    result = check(answer("return np.mean(outer(y))", before))
    assert (result.status, "calls `inner`" in result.message) == ("failed", True)


def test_a_wrong_earlier_exercise_is_named():
    before = "def mean_squared_error(y, p): return np.sum((y - p) ** 2)"
    function = answer("return max(0.5, mean_squared_error(y, y_predicted))", before, "capped")
    assert "check(mean_squared_error)" in check(function).message


def test_an_imported_function_is_no_answer():
    for function in (helpers.mse, helpers.mean_squared_error):
        assert check(function).status == "not attempted"
        assert "imported from `helpers`" in check(function).message


def test_a_bug_hunt_is_attempted_once_its_code_changes():
    relaid = '"""Doc."""\nreturn np.mean(\n  y-y_predicted  # hm\n)**2'
    assert check(answer(relaid, name="hunted")).status == "not attempted"
    rewritten = "mean = np.mean(y - y_predicted)\nreturn mean * mean"
    assert "still there" in check(answer(rewritten, name="hunted")).message
    assert check(answer(RIGHT, name="hunted")).status == "passed"


def test_changing_an_argument_is_no_fault_unless_a_mistake_says_so():
    assert check(answer("y -= y_predicted\nreturn np.mean(y**2)", name="hunted"))


def test_a_judge_admits_other_ties_and_nothing_else():
    def lowest(formula):
        return check(run_cell(f"lowest = lambda v: {formula}")["lowest"])

    assert lowest("len(v) - 1 - np.argmin(v[::-1])")
    assert lowest("np.argmax(v)").message.startswith("Not the lowest.")
    assert not lowest("99")
    assert not lowest("'text'")


@pytest.mark.parametrize("command", [check, hint, show_solution])
@pytest.mark.parametrize(
    ("given", "said"),
    [
        (3, "type `int`"),
        (None, "type `NoneType`"),
        (np.zeros(3), "type `ndarray`"),
        (answer(RIGHT, name="mean_square_error"), "Did you mean `mean_squared_error`?"),
        (print, "No exercise is called `print`"),
        (lambda: 1, "No exercise"),
    ],
)
def test_what_is_no_exercise_gets_advice(command, given, said):
    assert said in command(given).message


def test_a_name_in_quotes_gets_advice():
    assert "without quotes" in check("hunted").message


def test_each_hint_adds_to_the_last():
    function = answer("pass")
    shown = [repr(hint(function)) for _ in range(3)]
    assert "First." in shown[0] and "Second" not in shown[0]
    assert "Hint 2 of 2. Second" in shown[1] and "show_solution" in shown[1]
    assert shown[2] == shown[1]


def test_html_is_escaped():
    page = check(answer("print('<img src=x>')\nraise ValueError('<script>')")).rich()["text/html"]
    assert "&lt;script&gt;" in page and "&lt;img" in page
    assert "<script" not in page and "<img" not in page


def test_a_solution_is_shown_with_all_that_it_needs_and_no_annotations():
    source = repr(show_solution("capped"))
    assert source == (
        "import helpers\n\n\nFLOOR = 0.5\n\n\n"
        "def floored(value):\n    return max(value, FLOOR)\n\n\n"
        "def capped(y, y_predicted, power=1):\n"
        '    """The error of ŷ, or the floor."""\n'
        "    error = helpers.mse(y, y_predicted)  # ŷ is given\n"
        "    return floored(error) ** power\n"
    )
    assert check(run_cell(source, {})["capped"])


def test_a_solution_imports_the_steps_that_it_calls():
    source = solution_source(Exercise("gradient", helpers.mse_gradient, pairs))
    assert "helpers.predict(" in source and "from helpers" not in source
    arguments = np.eye(2), np.ones(2), np.zeros(2), 0.0
    assert run_cell(source, {})["gradient"](*arguments)[1] == -2


def test_outcomes_are_judged_alike_after_a_trip_through_json():
    key = AnswerKey(ERROR)
    for known in ERROR.mistakes:
        sent = json.dumps([asdict(call(known.wrong, case)) for case in key.cases])
        assert key.judge([Outcome(**fields) for fields in json.loads(sent)]).mistake is known


def test_functions_as_arguments_and_long_results_are_shown_briefly():
    def cases(rng):
        yield (lambda v: v + 1), np.arange(100.0)

    key = AnswerKey(Exercise("apply", lambda f, x: f(x), cases))
    example = key.judge(key.outcomes(lambda f, x: np.minimum(f(x), 99))).example
    assert "f = (lambda v: v + 1), x = [0, 1, 2, …] (shape (100,))" in example
    assert "differ most at [99], where yours has 99 for 100" in example


def test_an_author_is_told_of_bad_cases_and_a_failing_solution():
    with pytest.raises(Problem, match="tuples of arguments"):
        AnswerKey(replace(ERROR, cases=lambda rng: [np.zeros(2)])).judge([])
    with pytest.raises(Problem, match="fails on case 1: ZeroDivisionError"):
        AnswerKey(replace(ERROR, solution=lambda y, p: 1 / 0)).judge([Outcome(1)] * 3)
