"""Finds a written answer in a student's notebook: by its cell's tag, or else by its heading."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from firstfit.grading.master import PLACEHOLDER, Master, Prompt
from firstfit.grading.notebook import HEADING, Cell, Notebook

LONGEST = 20_000
_PLACEHOLDER = re.compile(rf"\*?{re.escape(PLACEHOLDER.strip('*'))}\*?")
_TITLE = re.compile(r"^(?:#{1,6} +|\*\*)(.*\S)", re.MULTILINE)
# In a code cell: a comment, a string, something printed, or a sentence that was never Python.
_PROSE = re.compile(r"[#\"']|\bprint\(|^(?!import |from \S+ import )\w+,? \w+,? \w", re.MULTILINE)


def find_answer(notebook: Notebook, prompt: Prompt, master: Master) -> str | None:
    """The student's own words, which may be none, or None if the question itself is gone."""
    given = _given_lines(master)
    headings = {_words(line) for line in given if HEADING.match(line)}
    headings -= {_words(prompt.heading), _words(master.title)}

    def section(cells: Sequence[Cell], start: int = 0) -> str:
        """What is new in these cells, from a place in the first to another question's heading."""
        later = (cell.source for cell in cells[1:] if _has_words(cell, given, master))
        lines = "\n\n".join([cells[0].source[start:], *later]).split("\n")
        within = takewhile(lambda x: not (HEADING.match(x) and _words(x) in headings), lines)
        return _own(within, given)

    cells, found = notebook.cells, []
    for index, cell in enumerate(cells):
        if prompt.tag in cell.tags:
            found.append(section(cells[index:]))
            break
    for index, cell in enumerate(cells):
        for heading in _TITLE.finditer(cell.source):
            if _words(heading[1]) == _words(prompt.heading):
                found.append(section(cells[index:], heading.end()))
    # An answer that began above the tagged cell is whole only in the heading's section.
    whole = [text for text in found if text and next(filter(None, found)) in text]
    return max(whole, key=len) if whole else ("" if found else None)


def stray_words(notebook: Notebook, master: Master) -> str:
    """What the student wrote in text cells, other than under a written question."""
    answers = (find_answer(notebook, prompt, master) or "" for prompt in master.prompts)
    known = _given_lines(master) | _lines(answers)
    cells = (c for c in notebook.cells if c.kind != "code" and _has_words(c, known, master))
    return _own("\n\n".join(cell.source for cell in cells).split("\n"), known)


def _given_lines(master: Master) -> set[str]:
    return _lines(cell.source for cell in master.blank.cells)


def _lines(texts: Iterable[str]) -> set[str]:
    return {line.strip() for text in texts for line in text.split("\n")} - {"", "$$"}


def _has_words(cell: Cell, given: set[str], master: Master) -> bool:
    """Whether a cell could hold part of a written answer, or the heading that ends one."""
    if "check_examples" in cell.source:  # the handout's own instructions and checks
        return False
    own = _own(cell.source.split("\n"), given)
    if cell.kind != "code":
        return bool(own.strip("$\n") or HEADING.search(cell.source))
    alone = Notebook((cell,))
    return bool(_PROSE.search(own)) and not any(alone.defining(q.name) for q in master.questions)


def _own(lines: Iterable[str], given: set[str]) -> str:
    own = [_PLACEHOLDER.sub("", line) for line in lines if line.strip() not in given]
    text = re.sub(r"\n\s*\n", "\n\n", "\n".join(own)).strip()
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}… (cut short here)"


def _words(heading: str) -> str:
    """A heading, less its marks of emphasis, its letter case and its points."""
    return re.sub(
        r"( \d+){1,2} (point|mark)s?$", "", " ".join(re.findall(r"\w+", heading.casefold()))
    )
