"""What a master's `grading` cells declare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from firstfit.checking import AnswerKey, Exercise, Mistake
from firstfit.grading.libraries import RESTRICTED

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """Settings for the whole master. `seconds` is the CPU time that one call may take."""

    format: int
    allow: Sequence[str] = ()
    seconds: float = 5

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(
                f"this First Fit reads masters of format {FORMAT}, not {self.format!r}. Upgrade it"
            )
        if not set(self.allow) <= set(RESTRICTED):
            raise ValueError(f"`allow` must be a list of names from {list(RESTRICTED)}")
        if not self.seconds > 0:
            raise ValueError("`seconds` must be above 0")


@dataclass(frozen=True)
class Question:
    """A function that is marked by machine.

    The exercise's first `examples` cases are shown to students, and the rest share the points.
    An answer that makes a mistake listed in `credit` earns the points given there instead.
    """

    exercise: Exercise
    points: float
    examples: int = 2
    credit: Mapping[Mistake, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.points > 0:
            raise ValueError(f"{self.name} must be worth more than 0 points")
        if not 0 < self.examples < len(self.key.cases):
            raise ValueError(f"{self.name} needs at least one example and one hidden case")
        for known, points in self.credit.items():
            if known not in self.exercise.mistakes or not 0 <= points < self.points:
                raise ValueError(
                    f"`credit` must give mistakes of {self.name} less than {self.points:g} points"
                )

    @property
    def name(self) -> str:
        return self.exercise.name

    @cached_property
    def key(self) -> AnswerKey:
        return AnswerKey(self.exercise)


@dataclass(frozen=True)
class Written:
    """An answer in words, marked by the instructor. The rubric gives each criterion's points."""

    name: str
    rubric: Mapping[str, float]

    def __post_init__(self) -> None:
        if not self.name.isidentifier():
            raise ValueError(f"{self.name!r} must be one word, like a Python name")
        if not (isinstance(self.rubric, Mapping) and self.points > 0):
            raise ValueError('a rubric is a dictionary such as {"Names the cause": 1}')

    @property
    def points(self) -> float:
        return sum(self.rubric.values())
