"""Which cells go on which slide, from Jupyter's own `slideshow` metadata."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

_FENCE_OR_HEADING = re.compile(r"^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1|^(#{1,6}[ \t])", re.M | re.S)


@dataclass(frozen=True)
class Part:
    """A cell, or the piece of a Markdown cell that lies under one heading."""

    index: int
    cell: NotebookNode
    source: str

    @property
    def shows_code(self) -> bool:
        return "show-code" in self.cell.metadata.get("tags", [])


@dataclass(frozen=True)
class Slide:
    steps: list[list[Part]] = field(
        default_factory=lambda: [[]]
    )  # a click reveals each but the first
    notes: list[Part] = field(default_factory=list)


def slides_of(notebook: NotebookNode) -> list[Slide]:
    """A notebook in which no cell starts a slide breaks at its headings."""
    by_heading = not any(_kind(cell) in ("slide", "subslide") for cell in notebook.cells)
    slides = [Slide()]
    for index, cell in enumerate(notebook.cells):
        kind = _kind(cell)
        if kind == "skip" or cell.cell_type == "raw" or not cell.source.strip():
            if kind in ("slide", "subslide"):
                slides.append(Slide())
            continue
        if kind == "notes":
            slides[-1].notes.append(Part(index, cell, cell.source))
            continue
        if kind in ("slide", "subslide"):
            slides.append(Slide())
        elif kind == "fragment":
            slides[-1].steps.append([])
        split = by_heading and cell.cell_type == "markdown"
        for is_new, source in _sections(cell.source) if split else [(False, cell.source)]:
            if is_new:
                slides.append(Slide())
            slides[-1].steps[-1].append(Part(index, cell, source))
    return _without_empty(slides)


def _kind(cell: NotebookNode) -> str | None:
    return (cell.metadata.get("slideshow") or {}).get("slide_type")


def _sections(text: str) -> Iterator[tuple[bool, str]]:
    """The text above the first heading, then each heading with what follows it."""
    starts = [match.start() for match in _FENCE_OR_HEADING.finditer(text) if match[2]]
    for number, (start, stop) in enumerate(zip([0, *starts], [*starts, None], strict=True)):
        if text[start:stop].strip():
            yield number > 0, text[start:stop]


def _without_empty(slides: list[Slide]) -> list[Slide]:
    """The notes of an empty slide pass to the next."""
    kept, notes = [], []
    for slide in slides:
        notes += slide.notes
        if steps := [step for step in slide.steps if step]:
            kept.append(Slide(steps, notes))
            notes = []
    return kept
