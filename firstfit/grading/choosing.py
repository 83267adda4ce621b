"""Which of a student's files is the notebook to mark. Where that is in doubt, none is."""

from collections.abc import Iterator, Sequence
from itertools import islice

from firstfit.grading.archive import File, inside
from firstfit.grading.master import Master
from firstfit.grading.notebook import MAX_BYTES, MAX_SOURCE, Notebook, parse_notebook
from firstfit.grading.scripts import module_name, parse_script
from firstfit.grading.written import find_answer
from firstfit.problem import Problem

MAX_FILES = 1_000
MAX_DEPTH = 3


def choose(handed_in: Sequence[File], master: Master) -> tuple[Notebook, dict[str, bytes]]:
    """The notebook, and any modules handed in with it. The Problem says why there is none."""
    faults: list[str] = []
    files = list(islice(_unpacked(handed_in, faults), MAX_FILES + 1))
    notebooks = [file for file in files if _could_be_notebook(file, faults)]
    scripts = [file for file in files if file.name.endswith(".py") and file.size < MAX_SOURCE][:20]
    if len(files) > MAX_FILES or sum(min(f.size, MAX_BYTES) for f in notebooks) > 3 * MAX_BYTES:
        raise Problem(f"It is past the limit of {MAX_FILES:,} files or {3 * MAX_BYTES / 1e6:g} MB.")
    versions: dict[tuple[object, ...], tuple[str, Notebook]] = {}
    for file in notebooks or scripts:
        try:
            notebook = _of_this_assignment(file, master)
        except Problem as problem:
            faults.append(str(problem))
            continue
        code = [source.strip() for _, source in notebook.code if source.strip()]
        words = [find_answer(notebook, prompt, master) for prompt in master.prompts]
        versions.setdefault((*code, *words), (file.name, notebook))
    attempts = [version for version in versions.values() if is_attempted(version[1], master)]
    if len(attempts) > 1:
        names = " and ".join(name for name, _ in attempts[:5])
        raise Problem(f"{len(attempts)} notebooks could each be the answer: {names}.")
    if not attempts and (faults or not versions):  # a blank copy must not stand in for a lost one
        others = [f"{file.name} is not a notebook." for file in files]
        raise Problem(" ".join((faults or others)[:3]) or "There is no file.")
    chosen = (attempts or list(versions.values()))[0][1]
    return chosen, {name: file.read() for file in scripts if (name := module_name(file.name))}


def is_attempted(notebook: Notebook, master: Master) -> bool:
    given = {source.strip() for _, source in master.blank.code}
    cells = (cell for question in master.questions for cell in notebook.defining(question.name))
    return any(cell.strip() not in given for cell in cells) or any(
        find_answer(notebook, prompt, master) for prompt in master.prompts
    )


def _unpacked(files: Sequence[File], faults: list[str], depth: int = 0) -> Iterator[File]:
    for file in files:
        yield file
        if file.name.casefold().endswith(".zip") and depth < MAX_DEPTH:
            try:
                yield from _unpacked(inside(file), faults, depth + 1)
            except Problem as problem:
                faults.append(str(problem))


def _could_be_notebook(file: File, faults: list[str]) -> bool:
    """By its name or, as browsers add .txt and .json, by how it starts."""
    try:
        return ".ipynb" in file.name.casefold() or b'"cells"' in file.read(200)
    except Problem as problem:
        faults.append(str(problem))
        return False


def _of_this_assignment(file: File, master: Master) -> Notebook:
    content = file.read()
    is_script = file.name.endswith(".py") and not content.lstrip().startswith(b"{")
    notebook = (parse_script if is_script else parse_notebook)(content, file.name)
    found = sum(bool(notebook.defining(question.name)) for question in master.questions)
    if notebook.assignment not in ("", master.title) and found <= len(master.questions) / 2:
        raise Problem(f"{file.name} is the wrong assignment: {notebook.assignment[:100]}.")
    if not found:
        raise Problem(f"{file.name} has none of the functions. Is it the wrong assignment?")
    return notebook
