"""Whose each file is, from the way in which Canvas, Moodle or a person has named it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

from firstfit.grading.archive import File
from firstfit.grading.files import digest
from firstfit.problem import Problem

MAX_STUDENTS = 20_000
_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+(?:_|$)")
_CANVAS_TAIL = r"(?P<id>{id})_(?:(?P<attachment>\d+)_|(?:text|link)\.html$)"
_ANONYMOUS = re.compile(r"(?P<name>)(?P<late>LATE_)?" + _CANVAS_TAIL.format(id="anon_[^_]+"))
_CANVAS = re.compile(r"_(?P<late>LATE_)?" + _CANVAS_TAIL.format(id=r"\d+"))


@dataclass(frozen=True)
class Submission:
    site: str  # "Canvas", "Moodle", or "" for a plain folder
    id: str
    name: str
    page: str  # the feedback page's file name, less ".html", as the site's bulk upload wants it
    late: bool | None
    files: list[File]  # under the names that the student gave them


def sort_by_student(files: list[File], known_ids: Collection[str] = ()) -> list[Submission]:
    """One submission for each student. A file that fits no site's pattern goes by its own name."""
    owners = [_moodle(file) for file in files]
    if not any(owners):
        owners = [_canvas(file, known_ids) for file in files]
        named = {(owner.id, owner.name) for owner in owners if owner}
        # Names such as ann_2025_01_lines.ipynb only look like Canvas's.
        if len(named) > len(dict(named)) or owners.count(None) > len(files) / 2:
            owners = [None] * len(files)
    depth = _wrapping(files)
    found: dict[str, Submission] = {}
    for file, owner in zip(files, owners, strict=True):
        owner = owner or _plain(file, depth)
        found.setdefault(owner.id, replace(owner, files=[])).files.extend(owner.files)
    if len(found) > MAX_STUDENTS:
        raise Problem(f"There are {len(found):,} submissions, and the limit is {MAX_STUDENTS:,}.")
    return _with_safe_pages(list(found.values()))


def _moodle(file: File) -> Submission | None:
    for part in file.parts:
        if found := _MOODLE.match(part):
            # Moodle's upload splits at underscores, and expects the id in second place.
            name, number = found[1].replace("_", " "), found[2]
            page = f"{name[:40]}_{number}_assignsubmission_file_feedback"
            own = file.name[found.end() :] if part == file.name else file.name
            return Submission("Moodle", number, name, page, None, [replace(file, parts=(own,))])
    return None


def _canvas(file: File, known_ids: Collection[str]) -> Submission | None:
    # A name such as team_7 can be read in two ways, and only the gradebook can tell which.
    starts = (index for index, letter in enumerate(file.name) if letter == "_")
    readings = [_ANONYMOUS.match(file.name), *(_CANVAS.match(file.name, i) for i in starts)]
    found = max(filter(None, readings), key=lambda one: one["id"] in known_ids, default=None)
    if not found:
        return None
    name, late = file.name[: found.start()], found["late"]
    # Canvas's upload takes the first two numbers for the student and the attachment.
    start = f"{name.replace('_', '')[:40]}_" if name and not name.isdigit() else ""
    page = f"{start}{late or ''}{found['id']}_{found['attachment'] or 'text'}_feedback"
    own = replace(file, parts=(file.name[found.end() :] or file.name,))
    return Submission("Canvas", found["id"], name, page, bool(late), [own])


def _plain(file: File, depth: int) -> Submission:
    parts = file.parts[depth:]
    name = parts[0] if len(parts) > 1 else re.sub(r"(\.ipynb)?\.\w{1,5}$", "", parts[0])
    return Submission("", name, name, name[:50], None, [file])


def _wrapping(files: list[File]) -> int:
    """How many folders hold the whole class, as when someone has zipped a folder."""
    depth = 0
    while len(files) > 1 and len({file.parts[: depth + 1] for file in files}) == 1:
        below = [file.parts[depth + 1 :] for file in files]
        work = {one[0] for one in below if one and one[-1].casefold().endswith((".ipynb", ".zip"))}
        if not all(below) or (len(work) < 2 and any(len(one) == 1 for one in below)):
            break  # this is one student's folder
        depth += 1
    return depth


def _with_safe_pages(submissions: list[Submission]) -> list[Submission]:
    """Page names that every system allows, and that differ in more than letter case."""
    pages = [re.sub(r'[<>:"/\\|?*\x00-\x1f]|^[.~ ]', "-", one.page) for one in submissions]
    counts = Counter(map(str.casefold, pages))
    counts.update(["con", "prn", "aux", "nul"])
    return [
        replace(one, page=page if counts[page.casefold()] == 1 else f"{page}-{digest(one.id)}")
        for one, page in zip(submissions, pages, strict=True)
    ]
