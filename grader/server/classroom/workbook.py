"""The rows of an Excel workbook, as the text that its cells show."""

import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

from grader.server.errors import Refusal

MAX_UNPACKED = 40 * 2**20
MAX_ROWS = 50_000
MAX_COLUMNS = 100
MAX_SHEETS = 10


def sheets_of(data: bytes) -> list[list[list[str]]]:
    """The visible ones. Raises a Refusal."""
    from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise Refusal(f"The workbook unpacks to over {MAX_UNPACKED // 2**20} MiB, the limit.", 413)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it leaves out
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_rows(sheet) for sheet in visible[:MAX_SHEETS]]
    except Refusal:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise Refusal('This is a workbook that cannot be read. Save it as .xlsx or as "CSV UTF-8".') from None


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs state the size wrongly.
    rows = [[_shown(cell) for cell in row[:MAX_COLUMNS]] for row in islice(sheet.iter_rows(), MAX_ROWS + 1)]
    if len(rows) > MAX_ROWS and any(rows[-1]):
        raise Refusal(f"A sheet has over {MAX_ROWS:,} rows, the limit.", 413)
    return rows


def _shown(cell: Any) -> str:
    """A whole number keeps the leading zeros that its format gives it."""
    value = cell.value
    if isinstance(value, int | float) and float(value).is_integer() and abs(value) < 1e15:
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    if isinstance(value, int | float):
        return f"{value:G}"  # Excel has dropped the last digits of so long a number.
    return "" if value is None else str(value)
