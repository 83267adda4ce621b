"""A CSV or TSV file as rows of text, and back again in the form in which it was saved."""

import csv
import difflib
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from firstfit.problem import Problem

MAX_BYTES = 500_000_000
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_SEPARATORS = ",;\t|"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 40, 50_000


@dataclass(frozen=True)
class Form:
    """How a file was saved. The defaults suit a new file that Excel is to open."""

    encoding: str = "utf_8"
    mark: bool = True  # the byte order mark
    separator: str = ","
    line_end: str = "\r\n"
    hint: str = ""  # Excel's optional first line, such as "sep=;", with its line end
    # Rows as they were spelled, so that those left unchanged keep their own quotation marks.
    spelling: dict[tuple[str, ...], str] = field(default_factory=dict, repr=False, compare=False)


def read_rows(path: Path) -> tuple[list[list[str]], Form]:
    """Every row of a file, empty ones too, with nothing stripped or converted, and its form."""
    text, form = decode(read_bytes(path), path.name)
    lines = io.StringIO(text, newline="").readlines()
    rows = []
    for first, last, row in split_rows(lines, form, path.name):
        form.spelling[tuple(row)] = "".join(lines[first:last]).rstrip("\r\n")
        rows.append(row)
    return rows, form


def encode_rows(rows: Iterable[Sequence[str]], form: Form) -> bytes:
    """The bytes of a file that holds these rows, in the given form."""
    text = io.StringIO(newline="")
    text.write("\ufeff" * form.mark + form.hint)
    for row in rows:
        text.write((form.spelling.get(tuple(row)) or _spell(row, form.separator)) + form.line_end)
    try:
        return text.getvalue().encode(form.encoding)
    except UnicodeEncodeError as error:
        raise Problem(
            f"The file's encoding, {form.encoding}, has no way to write "
            f"{error.object[error.start : error.end]!r}. Save the file as CSV UTF-8 and try again."
        ) from None


def read_bytes(path: Path) -> bytes:
    """A file's content, or a message that says why it cannot be had."""
    try:
        if path.is_dir():
            raise Problem(f"{path} is a folder. Name a file inside it.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise Problem(
                f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is "
                f"{MAX_BYTES / 1e6:,.0f} MB. Save a part of it under another name."
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise Problem(_not_found(path)) from None
    except OSError as error:
        raise Problem(f"{path} cannot be opened: {error.strerror}.") from None


def decode(content: bytes, name: str) -> tuple[str, Form]:
    """A file's text, less its mark and hint, and the form in which it was saved."""
    from charset_normalizer import from_bytes
    from clevercsv import Detector

    # A table has too few words for the library's ranking by language, so ours comes first.
    matches = from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=math.inf)
    readable = (match for match in matches if "\0" not in str(match))
    match = min(readable, key=lambda match: _ENCODINGS[match.encoding], default=None)
    if match is None:
        raise Problem(
            f"{name} is not a table of text in UTF-8, UTF-16 or Windows-1252. "
            "Open it in the program that made it, and save it as CSV UTF-8."
        )
    text, encoding = str(match), match.encoding
    if encoding == "utf_16":  # Python would write it back in this machine's byte order
        encoding = "utf_16_be" if content.startswith(b"\xfe\xff") else "utf_16_le"
    line_end = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\r\n"
    if hint := re.match(rf'"?sep=([{_SEPARATORS}])"?(\r\n|\n|\r)', text):
        return text[hint.end() :], Form(encoding, match.bom, hint[1], line_end, hint[0])
    lines = list(islice(filter(str.strip, text[:_SAMPLE_CHARACTERS].splitlines()), _SAMPLE_LINES))
    sample = "\n".join(lines)
    # Among semicolons or tabs, the comma in "Survey, 2024" or "Doe, Ann" only misleads the library.
    if 2 * sum(bool(re.search("[;\t|]", line)) for line in lines) >= len(lines):
        sample = re.sub(r"(?<=[^\W\d]), ", " ", sample)
    dialect = Detector().detect(sample, delimiters=_SEPARATORS)
    return text, Form(encoding, match.bom, (dialect and dialect.delimiter) or ",", line_end)


def split_rows(lines: Iterable[str], form: Form, name: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each row, after the slice of the lines that it takes up: a quoted cell can span several."""
    reader = csv.reader(lines, delimiter=form.separator, strict=True)
    first = 0
    try:
        for row in reader:
            yield first, reader.line_num, row
            first = reader.line_num
    except csv.Error as error:
        raise Problem(
            f"{name}, line {first + 1 + bool(form.hint)}: a quotation mark opens a cell and does "
            f"not close at its end ({error})."
        ) from None


def _spell(row: Sequence[str], separator: str) -> str:
    line = io.StringIO(newline="")
    csv.writer(line, delimiter=separator).writerow(row)
    return line.getvalue().removesuffix("\r\n")


def _not_found(path: Path) -> str:
    folder = path.absolute().parent
    if not folder.is_dir():
        return f"There is no folder {folder}, so no file {path.name} in it."
    names = {file.name.casefold(): file.name for file in folder.iterdir()}
    near = difflib.get_close_matches(path.name.casefold(), names)
    suggestion = f" Did you mean {' or '.join(repr(names[n]) for n in near)}?" if near else ""
    return f"There is no file {path.name!r} in {folder}.{suggestion}"
