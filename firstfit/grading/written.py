"""Finds a written answer in a student's notebook: by its cell's tag, or else by its heading."""

import re
from collections.abc import Sequence
from itertools import takewhile

from firstfit.grading.master import PLACEHOLDER, Master, Prompt
from firstfit.grading.notebook import HEADING, Cell, Notebook

LONGEST = 20_000
_PLACEHOLDER = re.compile(rf"\*?{re.escape(PLACEHOLDER.strip('*'))}\*?")


def find_answer(notebook: Notebook, prompt: Prompt, master: Master) -> str | None:
    """The student's own words, which may be none, or None if the question itself is gone."""
    given = {cell.source.strip() for cell in master.blank.cells}
    asked = {line.strip() for line in prompt.text.split("\n")} - {"", "$$"}
    headings = {_words(one) for source in given for one in HEADING.findall(source)}
    headings.remove(_words(prompt.heading))

    def is_answer(cell: Cell) -> bool:
        """Words, or a comment or bare text in a code cell, but no code."""
        code = re.search(r"^(def|import|from) |^[\w.]+ ?[=(]", cell.source, re.MULTILINE)
        is_new = cell.source.strip() not in given or HEADING.search(cell.source) is not None
        return is_new and (cell.kind != "code" or not code)

    def section(cells: Sequence[Cell], start: int = 0) -> str:
        """What is new in these cells, from a place in the first to another question's heading."""
        texts = [cells[0].source[start:], *(cell.source for cell in filter(is_answer, cells[1:]))]
        lines = "\n\n".join(texts).split("\n")
        within = takewhile(lambda x: not (HEADING.match(x) and _words(x) in headings), lines)
        own = [_PLACEHOLDER.sub("", x) for x in within if x.strip() not in asked]
        text = re.sub(r"\n\s*\n", "\n\n", "\n".join(own)).strip()
        return text if len(text) <= LONGEST else f"{text[:LONGEST]}… (cut short here)"

    cells, found = notebook.cells, []
    for index, cell in enumerate(cells):
        if prompt.tag in cell.tags:
            found.append(section(cells[index:]))
            break
    for index, cell in enumerate(cells):
        for heading in HEADING.finditer(cell.source):
            if _words(heading[1]) == _words(prompt.heading):
                found.append(section(cells[index:], heading.end()))
    # An answer that began above the tagged cell is whole only in the heading's section.
    whole = [text for text in found if text and next(filter(None, found)) in text]
    return max(whole, key=len) if whole else ("" if found else None)


def _words(heading: str) -> str:
    return " ".join(re.findall(r"\w+", heading.casefold()))
