"""Reads a table as spreadsheets save it: a workbook or any usual separator, under title rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes

from grader.server.classroom.workbook import sheets_of
from grader.server.errors import Refusal

MAX_BYTES = 2 * 2**20
MAX_TITLE_ROWS = 50
SEPARATORS = (",", ";", "\t", "|")
SAVE_AS = 'Save it from the spreadsheet as "CSV UTF-8".'
WORKBOOK, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKUP = re.compile(r"\s*<(!doctype|\?xml|html|head|meta|table)\b", re.IGNORECASE)
INVISIBLE = re.compile("[\u200b\u2060\ufeff\u200e\u200f\u202a-\u202e\x1a]")
# How spreadsheets, and our own exports, mark a cell as text: ="007", '007 and '=1+1.
MARKED_AS_TEXT = re.compile(r"""="([^"]*)"|'([-=+@\d].*)""")


Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Row]
    """Those that are not blank, with their numbers as a spreadsheet shows them."""
    is_unicode: bool


def read_sheet(data: bytes, likeness: Callable[[list[str]], int]) -> Sheet:
    """The header is the row that `likeness` scores highest; of equals, the fullest and then the first."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is over {MAX_BYTES // 2**20} MiB, the limit for a roster.", 413)
    if data.startswith(OLD_WORKBOOK):
        raise Refusal(f"This is a workbook in the old .xls format, or one with a password. {SAVE_AS}")
    if data.startswith(WORKBOOK):
        sheets = [list(_cleaned(enumerate(rows, 1))) for rows in sheets_of(data)]
        place, number, header = _header(sheets, likeness)
        # Cells that no heading stands over are the instructor's own notes.
        return Sheet(header, [(n, cells[: len(header)]) for n, cells in sheets[place] if n > number], True)
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, steps=1).best()
    if decoded is None or "\0" in str(decoded):
        raise Refusal(f"The file's encoding is not UTF-8, UTF-16 or Windows-1252. {SAVE_AS}")
    text = str(decoded)
    if MARKUP.match(text):
        raise Refusal(f"This is HTML or XML, which some systems export under the name .xls. {SAVE_AS}")
    place, number, header = _header([_rows(text, separator) for separator in SEPARATORS], likeness)
    rows = [(n, cells) for n, cells in _rows(text, SEPARATORS[place], checked=True) if n > number]
    return Sheet(header, rows, is_unicode=decoded.encoding != "cp1252")


def _header(
    readings: Iterable[Iterable[Row]], likeness: Callable[[list[str]], int]
) -> tuple[int, int, list[str]]:
    """Which of the readings has it, in which row, and its cells."""
    candidates = [
        (likeness(cells), sum(map(bool, cells)), -number, -place, cells)
        for place, rows in enumerate(readings)
        for number, cells in islice(rows, MAX_TITLE_ROWS)
    ]
    if not candidates:
        raise Refusal("The file is empty.")
    _, _, negated_number, negated_place, header = max(candidates)
    return -negated_place, -negated_number, header


def _cleaned(rows: Iterable[Row]) -> Iterator[Row]:
    return ((number, cleaned) for number, cells in rows if any(cleaned := [clean(cell) for cell in cells]))


def _rows(text: str, separator: str, *, checked: bool = False) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if checked and any(_holds_rows(cell, separator) for cell in cells):
                raise Refusal(f"Row {number} opens a quotation mark that does not close in that row.")
            yield from _cleaned([(number, cells)])
    except csv.Error as error:
        if checked:
            raise Refusal(
                f"Row {number + 1} cannot be read: {error}. Is a quotation mark left open?"
            ) from None


def _holds_rows(cell: str, separator: str) -> bool:
    """A stray quotation mark makes one cell of the rows that follow it, and those people would be lost."""
    return any(line.count(separator) >= 2 for line in cell.splitlines()[1:])


def clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())
    marked = MARKED_AS_TEXT.fullmatch(text)
    return marked[marked.lastindex or 0] if marked else text
