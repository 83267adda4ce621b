"""One sheet of a workbook as CSV text, with a line for each of the sheet's rows."""

import csv
import io
import zipfile
from datetime import date, time
from typing import Any

from firstfit.problem import Problem

MAX_UNPACKED_BYTES = 1_500_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_as_text(content: bytes, name: str, sheet: str | None, mark: str) -> tuple[str, str]:
    """The text, with `mark` as the decimal mark of its number cells, and the sheet's name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        else:
            names = [each.name for each in sheets if _same(each.name, sheet)]
            if not names:
                raise Problem(
                    f"{name} has no sheet {sheet!r}. Its sheets are "
                    f"{', '.join(repr(each.name) for each in sheets)}."
                )
        used = [each for each in map(book.get_sheet_by_name, names) if each.start is not None]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Problem(
            f"{name} is not a workbook that can be read ({error}). If it is a zip, unpack it. "
            "If it has a password, save a copy without one."
        ) from None
    if not used:
        raise Problem(f"{name} is empty." if sheet is None else f"Sheet {sheet!r} is empty.")
    if len(used) > 1:
        raise Problem(
            f"{name} has data on {len(used)} sheets: {', '.join(repr(s.name) for s in used)}. "
            f"Choose one, as in sheet={used[0].name!r}."
        )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_spell(cell, mark) for cell in row] for row in used[0].to_python(skip_empty_area=False)
    )
    return text.getvalue(), used[0].name


def _same(name: str, wanted: str) -> bool:
    return name.strip().casefold() == str(wanted).strip().casefold()


def _check_size(content: bytes, name: str) -> None:
    if content.startswith(_ZIP):
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if size > MAX_UNPACKED_BYTES:
            raise Problem(
                f"{name} unpacks to {size / 1e6:,.0f} MB, and the limit is "
                f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save the sheet that you need as CSV."
            )


def _spell(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e15:
            return str(int(cell))
        digits = repr(cell)
        # A number cell is never in doubt, so 22.125 must not look like twenty-two thousand.
        return (digits + "0" * (digits[-4:-3] == ".")).replace(".", mark)
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, bool):
        return str(cell).upper()
    return " ".join(str(cell).splitlines())
