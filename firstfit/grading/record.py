"""All that is known of one student: the machine's marks, the instructor's, and what is flagged."""

from dataclasses import dataclass, field

from firstfit.grading.files import digest
from firstfit.grading.marking import Mark
from firstfit.grading.master import Master
from firstfit.grading.submissions import Submission


@dataclass
class Record:
    master: Master
    key: str  # stands for the student's id in the marks sheet, where Excel might alter the id
    student: str
    name: str = ""
    submission: Submission | None = None
    marks: dict[str, Mark] = field(default_factory=dict)  # empty if nothing could be marked
    troubles: list[str] = field(default_factory=list)
    answers: dict[str, str | None] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)
    by_hand: dict[str, float] = field(default_factory=dict)  # for questions, and for "total"
    changed: list[str] = field(default_factory=list)  # those whose answers have changed since
    comment: str = ""
    reason: str = ""  # why nothing could be marked
    flags: list[str] = field(default_factory=list)

    def points(self, question: str) -> float | None:
        mark = self.marks.get(question)
        return self.by_hand.get(question, mark.points if mark else None)

    @property
    def auto_points(self) -> float | None:
        return round(sum(mark.points for mark in self.marks.values()), 2) if self.marks else None

    @property
    def function_points(self) -> float:
        """The machine's points, after any that the instructor has overridden."""
        return sum(self.points(name) or 0 for name in self.marks)

    @property
    def total(self) -> float | None:
        parts = [points for name in self.master.points if (points := self.points(name)) is not None]
        whole = round(sum(parts), 2) if len(parts) == len(self.master.points) else None
        return self.by_hand.get("total", whole)

    @property
    def status(self) -> str:
        if self.total is not None:
            return "marked"
        if self.marks:
            return "awaiting written mark"
        return "not marked" if self.submission else "no submission"

    @property
    def notes(self) -> list[str]:
        return [*filter(None, [self.reason]), *self.flags]


def key_of(student_id: str) -> str:
    return f"k{digest(student_id)}"  # the letter keeps Excel from reading a number


def new_record(master: Master, student_id: str, name: str) -> Record:
    label = student_id if name in ("", student_id) else f"{name} ({student_id})"
    return Record(master, key_of(student_id), label, name or student_id)
