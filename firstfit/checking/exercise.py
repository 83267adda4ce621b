"""What an author declares: an exercise, and the mistakes that people make in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firstfit.checking.comparison import TOLERANCE

Function = Callable[..., Any]
Case = tuple[Any, ...]


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, and what to tell someone whose function behaves like it.

    It may return a wrong value, raise, or return the right value but change its arguments.
    """

    wrong: Function
    sentence: str


def mistake(sentence: str) -> Callable[[Function], Mistake]:
    """Declare a mistake that is too long for a lambda: `@mistake("…")` above its def."""
    return lambda wrong: Mistake(wrong, sentence)


@dataclass(frozen=True)
class Exercise:
    """A function to write.

    `cases(rng)` yields tuples of arguments, the tiny one first. `alternative` is another correct
    formula, with which tests prove the cases fair. `starter` is a bug hunt's faulty code.
    `judge(actual, expected, *arguments)` is asked about an answer that differs from the solution's,
    and returns True if it is right as well, and otherwise False or a sentence that says why not.
    `steps` are functions that the solution calls and that are shown with it.
    """

    name: str
    solution: Function
    cases: Callable[[np.random.Generator], Iterable[Case]]
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    alternative: Function | None = None
    starter: Function | None = None
    judge: Callable[..., bool | np.bool_ | str] | None = None
    tolerance: float = TOLERANCE
    steps: Sequence[Function] = ()
