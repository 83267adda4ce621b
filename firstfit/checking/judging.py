"""Judges outcomes against an exercise's solution and known mistakes. It never sees the answer."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firstfit.checking import wording
from firstfit.checking.comparison import magnitude, same
from firstfit.checking.exercise import Case, Exercise, Function, Mistake
from firstfit.checking.outcome import Outcome, call
from firstfit.checking.plain import plain, with_arrays
from firstfit.problem import Problem


@dataclass(frozen=True)
class Verdict:
    """Which cases were right, and what to say about the first that was not."""

    right: tuple[bool, ...]
    mistake: Mistake | None = None
    reason: str = ""  # the mistake's sentence, or the kind of fault
    example: str = ""  # the case's inputs, with the right result and the one given

    @property
    def passed(self) -> bool:
        return all(self.right)


@dataclass(frozen=True)
class AnswerKey:
    """An exercise's cases and their right results, worked out once for any number of answers."""

    exercise: Exercise

    @cached_property
    def cases(self) -> list[Case]:
        cases = list(self.exercise.cases(np.random.default_rng(0)))
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise Problem(
                f"The cases of {self.exercise.name} must be one or more tuples of arguments. "
                "For a single argument, write `yield (x,)`."
            )
        return cases

    @cached_property
    def expected(self) -> list[Any]:
        outcomes = self.outcomes(self.exercise.solution)
        for number, outcome in enumerate(outcomes, start=1):
            if not outcome.returned:
                raise Problem(
                    f"The solution of {self.exercise.name} fails on case {number}: "
                    f"{outcome.error or outcome.stopped}"
                )
        return [outcome.value for outcome in outcomes]

    def outcomes(self, function: Function) -> list[Outcome]:
        """What a trusted function gives on each case."""
        return [call(function, case) for case in self.cases]

    def judge(self, outcomes: Sequence[Outcome]) -> Verdict:
        """Judge one outcome for each case, in the order of `cases`."""
        rulings = self._rulings(outcomes)
        right = tuple(ruling is True for ruling in rulings)
        if all(right):
            return self._judge_changes(outcomes)
        first = right.index(False)
        outcome, expected, ruling = outcomes[first], self.expected[first], rulings[first]
        known = self._recognise(outcomes, right, first)
        if known:
            reason = known.sentence
        elif isinstance(ruling, str) and ruling:
            reason = ruling
        else:
            reason = wording.fault(outcome, expected, right)
        example = wording.example(self.exercise, self.cases[first], expected, outcome)
        return Verdict(right, known, reason, example)

    @cached_property
    def _units(self) -> list[float]:
        """For each case, the size against which a result counts as zero."""
        return [min(1.0, magnitude(plain(case))) or 1.0 for case in self.cases]

    @cached_property
    def _mistaken(self) -> list[tuple[Mistake, list[Outcome], list[bool]]]:
        tried = [(known, self.outcomes(known.wrong)) for known in self.exercise.mistakes]
        return [
            (known, outcomes, [ruling is True for ruling in self._rulings(outcomes)])
            for known, outcomes in tried
        ]

    def _rulings(self, outcomes: Sequence[Outcome]) -> list[bool | str]:
        numbered = zip(range(len(self.cases)), outcomes, strict=True)
        return [
            outcome.returned and self._rule(index, outcome.value) for index, outcome in numbered
        ]

    def _rule(self, index: int, value: Any) -> bool | str:
        expected, judge = self.expected[index], self.exercise.judge
        if self._same(index, value, expected):
            return True
        if judge is not None and value is not None:
            # A judge is written for sensible answers. Whatever trips it up is a wrong one.
            with suppress(Exception), np.errstate(all="ignore"):
                pair = with_arrays(value, expected), with_arrays(expected, expected)
                ruling = judge(*pair, *deepcopy(self.cases[index]))
                return ruling if isinstance(ruling, str) else bool(ruling)
        return False

    def _same(self, index: int, actual: Any, expected: Any) -> bool:
        return same(actual, expected, self.exercise.tolerance, self._units[index])

    def _alike(self, index: int, given: Outcome, known: Outcome) -> bool:
        if given.returned and known.returned:
            return self._same(index, given.value, known.value)
        return bool(known.error) and given.error == known.error

    def _recognise(
        self, outcomes: Sequence[Outcome], right: Sequence[bool], first: int
    ) -> Mistake | None:
        """The known mistake that goes wrong where the answer does, and in the same way."""
        wrong = [index for index, is_right in enumerate(right) if not is_right]
        likeness = []
        for known, theirs, their_right in self._mistaken:
            alike = [index for index in wrong if self._alike(index, outcomes[index], theirs[index])]
            # Two spellings of one mistake may break differently on an edge case.
            explained = all(index in alike or theirs[index].error for index in wrong)
            if their_right == list(right) and first in alike and explained:
                likeness.append((len(alike), known))
        return max(likeness, key=lambda pair: pair[0])[1] if likeness else None

    def _judge_changes(self, outcomes: Sequence[Outcome]) -> Verdict:
        """Changing an argument is a fault only where a known mistake does that and no more."""
        kept = tuple(not outcome.changed for outcome in outcomes)
        if not all(kept):
            for known, theirs, their_right in self._mistaken:
                if all(their_right) and any(outcome.changed for outcome in theirs):
                    example = "Your result is right, but your function changed an argument."
                    return Verdict(kept, known, known.sentence, example)
        return Verdict((True,) * len(outcomes))
