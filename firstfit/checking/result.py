"""What the learner sees: a result, a hint or a solution, in a notebook or as plain text."""

import html
import re
import sys
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, Self

Status = Literal["passed", "failed", "not attempted"]

# Each has a sign and a heading as well as a colour. The colours suit light and dark pages alike.
LOOKS = {
    "passed": ("✓", "Correct.", "#009e73"),
    "failed": ("✗", "Not yet.", "#d55e00"),
    "not attempted": ("○", "Not attempted.", "#888888"),
}
HINT_COLOUR = "#3b8fd0"


@dataclass(frozen=True, repr=False)
class Shown:
    """Something that appears once in the cell that made it, whether or not on its last line."""

    _cells: set[int] = field(default_factory=set, init=False, compare=False)

    def rich(self) -> dict[str, str]:
        """Its forms other than plain text, by MIME type."""
        raise NotImplementedError

    def show(self) -> Self:
        if shell := _shell():
            self._cells.add(shell.execution_count)
            shell.display_pub.publish({"text/plain": repr(self), **self.rich()})
        return self

    def _ipython_display_(self) -> None:
        if _shell().execution_count not in self._cells:
            self.show()


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """How a check went. In the message, `backticks` and indented lines mark code."""

    status: Status
    message: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][1]} {self.message}"

    def rich(self) -> dict[str, str]:
        sign, heading, colour = LOOKS[self.status]
        return {"text/html": _box(colour, f"<b>{sign} {heading}</b> {as_html(self.message)}")}


@dataclass(frozen=True, repr=False)
class Hints(Shown):
    """The hints given so far, out of `total`."""

    name: str
    given: tuple[str, ...]
    total: int

    def _lines(self) -> list[tuple[str, str]]:
        lines = [(f"Hint {n} of {self.total}.", text) for n, text in enumerate(self.given, start=1)]
        if len(self.given) < self.total:
            return [*lines, ("More?", f"Run `hint({self.name})` again.")]
        return [*lines, ("Still stuck?", f"`show_solution({self.name})` shows one way to do it.")]

    def __repr__(self) -> str:
        return "\n".join(f"{heading} {text}" for heading, text in self._lines())

    def rich(self) -> dict[str, str]:
        lines = (f"<b>{heading}</b> {as_html(text)}" for heading, text in self._lines())
        return {"text/html": _box(HINT_COLOUR, "<br>".join(lines))}


@dataclass(frozen=True, repr=False)
class Solution(Shown):
    """Code that runs when it is pasted into a notebook."""

    source: str

    def __repr__(self) -> str:
        return self.source

    def rich(self) -> dict[str, str]:
        return {"text/markdown": f"```python\n{self.source}```"}


def as_html(message: str) -> str:
    """Feedback as HTML, with everything in it escaped."""
    blocks = []
    lines = html.escape(message).split("\n")
    for indented, group in groupby(lines, key=lambda line: line.startswith("    ")):
        if indented:
            code = "\n".join(line[4:] for line in group)
            blocks.append(f'<pre style="margin: 0.2em 1.5em; white-space: pre-wrap">{code}</pre>')
        else:
            blocks.append("<br>".join(re.sub("`([^`]+)`", r"<code>\1</code>", x) for x in group))
    return "".join(blocks)


def _box(colour: str, content: str) -> str:
    # The class keeps MathJax from typesetting whatever lies between two dollar signs.
    return (
        f'<div class="mathjax_ignore" style="border-left: 4px solid {colour}; '
        f'padding: 0.4em 0.8em; line-height: 1.6; overflow-wrap: anywhere">{content}</div>'
    )


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()
