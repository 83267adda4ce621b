"""The pages: a student's feedback, the written answers, and the class report."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from firstfit.checking.result import as_html
from firstfit.grading.master import Master
from firstfit.grading.record import Record
from firstfit.grading.spreadsheet import write_number

SIGNATURE = b'<meta name="generator" content="First Fit">'
MOST_BARS = 12

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "points": write_number,
    "prose": lambda text: Markup(as_html(text)),
    "link": lambda record: f"feedback/{quote(record.submission.page)}.html",
}


@dataclass(frozen=True)
class Difficulty:
    name: str
    most: float
    mean: float
    full: int
    marked: int


def feedback(record: Record) -> bytes:
    return _render("feedback.html", master=record.master, record=record)


def written(master: Master, records: list[Record]) -> bytes:
    return _render("written.html", master=master, records=[one for one in records if one.marks])


def report(master: Master, records: list[Record], news: list[str]) -> bytes:
    # Until every total is in, those that are would give a false picture of the class.
    waiting = sum(record.status == "awaiting written mark" for record in records)
    most = sum(question.points for question in master.questions) if waiting else master.maximum
    marks = [record.auto_points if waiting else record.total for record in records]
    known = [mark for mark in marks if mark is not None]
    mistakes = Counter(
        (name, mark.kind) for one in records for name, mark in one.marks.items() if mark.kind
    )
    return _render(
        "report.html",
        master=master,
        records=records,
        news=news,
        waiting=waiting,
        most=most,
        median=statistics.median(known) if known else None,
        bars=_bars(known, most),
        questions=_hardest_first(master, records),
        mistakes=sorted(mistakes.items(), key=lambda pair: (-pair[1], pair[0]))[:12],
        flagged=[record for record in records if record.notes],
    )


def _bars(marks: list[float], most: float) -> list[tuple[float, int]]:
    """For each bar of a histogram, the least mark in it, and how many it holds."""
    steps = (step * 10**power for power in range(9) for step in (0.5, 1, 2))
    step = next(step for step in steps if most / step < MOST_BARS)
    counts = Counter(math.floor(mark / step) for mark in marks)
    return [(index * step, counts[index]) for index in range(math.floor(most / step) + 1)]


def _hardest_first(master: Master, records: list[Record]) -> list[Difficulty]:
    found = []
    for name, most in master.points.items():
        if marks := [mark for record in records if (mark := record.points(name)) is not None]:
            mean = statistics.fmean(marks)
            found.append(Difficulty(name, most, mean, marks.count(most), len(marks)))
    return sorted(found, key=lambda one: one.mean / one.most)


def _render(template: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
