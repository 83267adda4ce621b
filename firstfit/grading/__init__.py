"""Graded assignments: from an instructor's master to a marked class.

These are the names that a master's `grading` cells use, and the check in a student's notebook.
"""

from firstfit.checking import Exercise, Mistake, close, mistake
from firstfit.grading.declarations import Assignment, Question, Written
from firstfit.grading.examples import check_examples

__all__ = [
    "Assignment",
    "Exercise",
    "Mistake",
    "Question",
    "Written",
    "check_examples",
    "close",
    "mistake",
]
