"""Holds every bundled master to the same standard."""

import ast
import inspect
import json
import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

import helpers
from firstfit.checking import Outcome, call
from firstfit.exercises import all_exercises
from firstfit.grading.marking import Marker, score
from firstfit.grading.release import release
from firstfit.grading.runner.policy import make_policy
from firstfit.grading.runner.process import Launcher

ROOT = Path(__file__).parents[2]
MASTERS = sorted((ROOT / "assignments").glob("*.ipynb"))


@pytest.fixture(scope="module", params=MASTERS, ids=lambda path: path.stem)
def released(request, tmp_path_factory):
    return release(request.param, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def master(released):
    return released[0]


@pytest.fixture(scope="module")
def launcher():
    with Launcher(make_policy("if possible", MASTERS)) as started:
        yield started


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs cells in a real kernel, with its names wiped, and gives the text that they show."""
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("student"))

    def run_cells(sources):
        messages = []
        for source in ["%reset -f", *sources]:
            reply = client.execute_interactive(source, output_hook=messages.append, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
        outputs = [message["content"] for message in messages]
        assert [output for output in outputs if output.get("name") == "stderr"] == []
        return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)

    yield run_cells
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def mark(question, function):
    return score(question, question.key.outcomes(function))


def test_lessons_one_to_seven_each_have_a_master():
    lessons = sorted((ROOT / "notebooks").glob("0[1-7]_*.ipynb"))
    assert [path.name for path in MASTERS] == [path.name for path in lessons]


def test_four_questions_and_a_written_one_are_worth_what_their_headings_say(master):
    assert (len(master.questions), len(master.prompts)) == (4, 1)
    text = "\n".join(cell.source for cell in master.blank.cells)
    stated = re.findall(r"^## .* \((\d+) points\)$", text, re.MULTILINE)
    assert list(map(int, stated)) == list(master.points.values())
    assert len(master.prompts[0].written.rubric) >= 3


def test_without_its_grading_cells_it_earns_every_machine_point(master, launcher):
    marked = Marker(master).mark(launcher, master.solved)
    assert marked.troubles == []
    assert {name: mark.points for name, mark in marked.marks.items()} == {
        question.name: question.points for question in master.questions
    }


def test_another_correct_formula_earns_every_point(master):
    for question in master.questions:
        assert question.exercise.alternative not in (None, question.exercise.solution)
        assert mark(question, question.exercise.alternative).points == question.points


def test_each_known_mistake_loses_points_with_its_own_sentence(master):
    for question in master.questions:
        known = question.exercise.mistakes
        marks = [mark(question, one.wrong) for one in known]
        assert len({one.sentence for one in known}) >= 3
        assert [given.reason for given in marks] == [one.sentence for one in known]
        assert 0 < max(given.points for given in marks) < question.points


def test_reciting_the_examples_earns_nothing(master):
    for question in master.questions:
        shown = question.key.expected[: question.examples]
        hidden = len(question.key.cases) - len(shown)
        assert hidden >= 5
        assert score(question, [*map(Outcome, shown + shown[-1:] * hidden)]).points == 0


def test_no_helper_and_no_practice_solution_answers_a_question(master):
    ready_made = {value for value in vars(helpers).values() if inspect.isfunction(value)}
    ready_made |= {exercise.solution for exercise in all_exercises()}
    for question in master.questions:
        key = question.key
        rest = [Outcome()] * (len(key.cases) - question.examples)
        for function in ready_made:
            outcomes = [call(function, case) for case in key.cases[: question.examples]]
            right = key.judge(outcomes + rest).right[: question.examples]
            assert not all(right), f"{function.__name__} answers {question.name}"


def test_the_released_notebook_leaks_nothing(released):
    master, path = released
    notebook = json.loads(path.read_text(encoding="utf-8"))
    text = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
    secrets = [*master.prompts[0].model_answer.splitlines(), *master.prompts[0].written.rubric]
    for question in master.questions:
        exercise = question.exercise
        [definition] = ast.parse(inspect.getsource(exercise.solution)).body
        secrets += [ast.unparse(statement) for statement in definition.body[1:]]
        secrets += [exercise.cases.__name__, *(known.sentence for known in exercise.mistakes)]
    assert [secret for secret in secrets if len(secret) > 12 and secret in text] == []
    assert "SOLUTION" not in text
    assert text.count("gives=") == sum(question.examples for question in master.questions)
    assert not any(cell.get("outputs") for cell in notebook["cells"])


def code_of(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def test_the_released_notebook_runs_and_prints_what_the_model_answer_quotes(released, run):
    master, path = released
    shown = run(code_of(path))
    assert shown.count("Not attempted.") == 4
    # A model answer puts in backticks the numbers that it takes from the notebook's output.
    quoted = set(re.findall(r"`(-?[\d.]+)`", master.prompts[0].model_answer))
    assert quoted
    assert quoted <= set(re.findall(r"-?\d+(?:\.\d+)?", shown)), shown


def test_with_the_solutions_filled_in_a_students_own_checks_pass(released, run):
    master, path = released
    pairs = zip(master.blank.cells, master.solved.cells, strict=True)
    solved = {blank.source: cell.source for blank, cell in pairs}
    assert run(solved.get(source, source) for source in code_of(path)).count("Correct.") == 4
