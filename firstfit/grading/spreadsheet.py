"""Numbers and text as they stand in a spreadsheet."""

import re
import unicodedata


def read_number(text: str) -> float | None:
    """A mark, written with a point or a comma. No mark is large enough to group its digits."""
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace(",", ".")
    return float(text) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) else None


def write_number(number: float | None) -> str:
    return "" if number is None else f"{number:.2f}".rstrip("0").removesuffix(".")


def as_text(text: str) -> str:
    """Text that no spreadsheet will take for a formula, even if it splits cells at semicolons."""
    printable = "".join(filter(str.isprintable, " ".join(text.split())))
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", printable)
