"""Compares an answer with a solution, and words the feedback. It knows no lesson.

`call` turns a function and a case into an `Outcome` of plain data. An `AnswerKey` judges outcomes
without the function, so the two can run in different processes. `check_function` does both.
"""

from firstfit.checking.attempt import check_function
from firstfit.checking.comparison import close
from firstfit.checking.exercise import Exercise, Mistake, mistake
from firstfit.checking.judging import AnswerKey, Verdict
from firstfit.checking.outcome import Outcome, call
from firstfit.checking.plain import plain
from firstfit.checking.result import Result
from firstfit.checking.source import is_stub, solution_source

__all__ = [
    "AnswerKey",
    "Exercise",
    "Mistake",
    "Outcome",
    "Result",
    "Verdict",
    "call",
    "check_function",
    "close",
    "is_stub",
    "mistake",
    "plain",
    "solution_source",
]
