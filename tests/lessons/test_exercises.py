"""Holds every practice exercise, and its place in a lesson, to the same standard."""

import ast
import inspect
import json
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from firstfit.checking import AnswerKey, Outcome, is_stub, solution_source
from firstfit.exercises import all_exercises, check, hint
from tests.checking.cells import run_cell

EXERCISES = list(all_exercises())
NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)


@cache
def statements(notebook):
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    python = map(TransformerManager().transform_cell, sources)
    return [statement for source in python for statement in ast.parse(source).body]


@cache
def asked_about(notebook, commands=("check",)):
    return {
        ast.unparse(node.args[0])
        for statement in statements(notebook)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in commands
    }


def lessons_of(exercise):
    return [notebook for notebook in NOTEBOOKS if exercise.name in asked_about(notebook)]


def verdict_on(exercise, function):
    key = AnswerKey(exercise)
    return key.judge(key.outcomes(function))


def test_names_are_unique():
    names = Counter(exercise.name for exercise in EXERCISES)
    assert names
    assert [name for name, uses in names.items() if uses > 1] == []


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.stem)
def test_a_lesson_asks_only_about_exercises_that_exist(notebook):
    asked = asked_about(notebook, ("check", "hint", "show_solution"))
    assert asked <= {exercise.name for exercise in EXERCISES}


@each_exercise
def test_the_solution_passes_every_time_and_leaves_its_arguments_alone(exercise):
    key = AnswerKey(exercise)
    outcomes = key.outcomes(exercise.solution)
    assert key.judge(outcomes).passed
    assert not any(outcome.changed for outcome in outcomes)


@each_exercise
def test_the_shown_solution_passes_when_pasted_into_an_empty_notebook(exercise):
    pasted = run_cell(solution_source(exercise), {"__name__": "__main__"})[exercise.name]
    result = check(pasted)
    assert result.status == "passed", result.message
    assert not pasted.__annotations__


@each_exercise
def test_another_correct_formula_passes(exercise):
    assert exercise.alternative not in (None, exercise.solution)
    verdict = verdict_on(exercise, exercise.alternative)
    assert verdict.passed, f"{verdict.reason} {verdict.example}"


@each_exercise
def test_float32_passes_and_a_constant_does_not(exercise):
    def rounded(value):
        if isinstance(value, list | tuple):
            return [rounded(part) for part in value]
        return float(np.float32(value)) if isinstance(value, float) and abs(value) < 1e38 else value

    key = AnswerKey(exercise)
    verdict = key.judge([Outcome(rounded(value)) for value in key.expected])
    assert verdict.passed, verdict.example
    assert not key.judge([Outcome(key.expected[0])] * len(key.cases)).passed


@each_exercise
def test_each_known_mistake_fails_with_its_own_sentence(exercise):
    assert len({known.sentence for known in exercise.mistakes}) >= 3
    key = AnswerKey(exercise)
    for known in exercise.mistakes:
        verdict = key.judge(key.outcomes(known.wrong))
        assert not verdict.passed, f"No case catches: {known.sentence}"
        assert verdict.reason == known.sentence


@each_exercise
def test_hints_come_until_there_are_no_more(exercise):
    assert len(set(exercise.hints)) >= 2
    given = [hint(exercise.name).given for _ in exercise.hints]
    assert given[-1] == tuple(exercise.hints)


@each_exercise
def test_one_lesson_checks_it_and_its_code_there_is_not_attempted(exercise):
    [lesson] = lessons_of(exercise)
    [definition] = [
        statement
        for statement in statements(lesson)
        if isinstance(statement, ast.FunctionDef) and statement.name == exercise.name
    ]
    given = run_cell(ast.unparse(definition))[exercise.name]
    assert check(given).status == "not attempted"
    assert is_stub(given) == (exercise.starter is None)
    # Feedback names the arguments as the solution does.
    assert list(inspect.signature(given).parameters) == list(
        inspect.signature(exercise.solution).parameters
    )
    if exercise.starter:
        assert not verdict_on(exercise, exercise.starter).passed
