"""A notebook's cells, from a file of any age, whether or not it would pass validation."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from firstfit.problem import Problem

MAX_BYTES = 100_000_000
MAX_SOURCE = 2_000_000  # characters in all the cells, leaving out their outputs
MAX_CELLS = 5_000
HEADING = re.compile(r"^#{1,6} +(.*\S)", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting every cell
    kind: str  # "code", "markdown" or "raw"
    source: str
    tags: tuple[str, ...] = ()
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    assignment: str = ""  # the title of the master that it was released from, if it says

    @property
    def code(self) -> list[tuple[int, str]]:
        return [(cell.number, cell.source) for cell in self.cells if cell.kind == "code"]

    def defining(self, name: str) -> list[str]:
        """The code cells that appear to define a name, even if they would not run."""
        word = re.escape(name)
        pattern = re.compile(rf"\bdef +{word}\b|^{word} *=|^from .*\b{word}\b", re.MULTILINE)
        return [source for _, source in self.code if pattern.search(source)]


def parse_notebook(content: bytes, name: str) -> Notebook:
    """Read a notebook of format 2, 3 or 4. The Problem says what the file is instead."""
    if not content.strip():
        raise Problem(f"{name} is empty.")
    try:
        document = json.loads(content)
        sheets = document.get("worksheets") or [document]
        found = [cell for sheet in sheets for cell in sheet["cells"]]
        cells = tuple(_cell(n, cell) for n, cell in enumerate(found[: MAX_CELLS + 1], start=1))
        ours = (document.get("metadata") or {}).get("firstfit") or {}
        assignment = str(ours.get("assignment", ""))
    except (ValueError, RecursionError):
        if content.lstrip().startswith(b"{"):
            raise Problem(f"{name} is cut short or damaged.") from None
        raise Problem(f"{name} is not a notebook.") from None
    except (AttributeError, KeyError, TypeError):
        raise Problem(f"{name} is not a notebook.") from None
    return Notebook(within_limits(cells, name), assignment)


def within_limits(cells: Sequence[Cell], name: str) -> tuple[Cell, ...]:
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_SOURCE:
        raise Problem(
            f"{name} is past the limit of {MAX_CELLS:,} cells or {MAX_SOURCE:,} characters."
        )
    return tuple(cells)


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    source = re.sub(r"\r\n?", "\n", "".join(cell.get("source") or cell.get("input") or ""))
    kind = str(cell.get("cell_type"))
    if kind == "heading":
        kind, source = "markdown", f"## {source}"
    tags = (cell.get("metadata") or {}).get("tags") or ()
    return Cell(
        number,
        kind,
        source,
        tuple(str(tag).strip().casefold() for tag in tags),
        cell.get("attachments") or {},
    )
