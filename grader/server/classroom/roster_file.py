"""Reads a roster: a spreadsheet of ids, names and addresses, or Canvas's or Moodle's own export."""

import re
from dataclasses import dataclass

from grader.server.classroom.exports import CANVAS_COLUMNS
from grader.server.classroom.people import Role
from grader.server.classroom.spreadsheet import read_sheet
from grader.server.errors import Refusal

# Headings without case, spaces or punctuation. Where a file has several for one thing, the first here wins.
HEADINGS = {
    "id": "sisuserid studentid studentnumber studentno idnumber id orgdefinedid userid netid sid username",
    "name": "name fullname studentname student displayname",
    "first": "firstname givenname givennames forename first",
    "last": "lastname surname familyname last",
    "email": "email emailaddress studentemail mail",
    "role": "role",
    "section": "section group groups",
}
ROLES: dict[str, Role] = {
    **dict.fromkeys(["student", "learner"], "student"),
    **dict.fromkeys(["assistant", "ta", "teachingassistant", "noneditingteacher", "tutor"], "assistant"),
    **dict.fromkeys(["instructor", "teacher", "lecturer", "professor"], "instructor"),
}
MAX_CELL = 250
MAX_FINDINGS = 10
ADDRESS = re.compile(r"[^\s@<>,;]+@[^\s@<>,;]+")
# What a spreadsheet makes of an id that it takes for a number: 1.23E+08, 1234.0, 1,234,567.
REFORMATTED = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d+[.,]00?|\d{1,3}(,\d{3})+")


@dataclass(frozen=True)
class Listed:
    """A person as a file lists them. What is blank here does not change what is already stored."""

    row: int
    roster_id: str
    name: str
    email: str = ""
    role: Role | None = None
    section: str = ""
    canvas: dict[str, str] | None = None


@dataclass(frozen=True)
class RosterFile:
    people: list[Listed]
    notes: list[str]


def read_roster(data: bytes) -> RosterFile:
    """Raises a Refusal that names every faulty row, up to ten."""
    sheet = read_sheet(data, lambda cells: len(_columns(cells)))
    columns, canvas = _columns(sheet.header), _canvas_columns(sheet.header)
    _check_header(sheet.header, columns, is_canvas=bool(canvas))
    people: dict[str, Listed] = {}
    findings = []
    for number, cells in sheet.rows:
        if cells == sheet.header or (canvas and _is_canvas_extra(_pick(cells, canvas))):
            continue
        try:
            if any(cells[len(sheet.header) :]):
                raise ValueError("it has more cells than the header; put quotes round a name with a comma")
            person = listed(number, _pick(cells, columns), _pick(cells, canvas))
        except ValueError as error:
            findings.append(f"Row {number}: {error}.")
            continue
        first = people.setdefault(person.roster_id.casefold(), person)
        if first is not person:
            both = f"Row {first.row} ({first.name}) and row {number} ({person.name})"
            findings.append(f"{both} have the same id, '{person.roster_id}'.")
    refuse_rows(findings)
    if not people:
        raise Refusal("The file has a header, but lists nobody.")
    notes = (
        []
        if sheet.is_unicode
        else ["The file is not UTF-8, and was read as Windows-1252: check accented names."]
    )
    return RosterFile(list(people.values()), notes)


def listed(row: int, cells: dict[str, str], canvas: dict[str, str] | None = None) -> Listed:
    """Checks one person's cells. Raises ValueError."""
    canvas = canvas or {}
    login = canvas.get("SIS Login ID", "")
    roster_id = cells["id"] or canvas.get("ID", "")
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    email = cells.get("email", "").removeprefix("mailto:") or (login if ADDRESS.fullmatch(login) else "")
    role = cells.get("role", "")
    if any(len(cell) > MAX_CELL for cell in [*cells.values(), *canvas.values()]):
        raise ValueError(f"a cell is over {MAX_CELL} characters long")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", "".join(cells.values())):
        raise ValueError("a cell holds a control character")
    if not roster_id or not name:
        raise ValueError(f"'{roster_id or name or email}' has no {'name' if roster_id else 'id'}")
    if REFORMATTED.fullmatch(roster_id):
        raise ValueError(f"the id '{roster_id}' was saved as a number; format the id column as text")
    if email and not ADDRESS.fullmatch(email):
        raise ValueError(f"'{email}' is not an e-mail address")
    if role and _fold(role) not in ROLES:
        raise ValueError(f"the role '{role}' is not student, assistant or instructor")
    return Listed(
        row, roster_id, name, email, ROLES.get(_fold(role)), cells.get("section", ""), canvas or None
    )


def refuse_rows(findings: list[str]) -> None:
    if findings:
        more = [f"… and {len(findings) - MAX_FINDINGS} more."] if len(findings) > MAX_FINDINGS else []
        raise Refusal("\n".join([*findings[:MAX_FINDINGS], *more, "Nothing was changed."]))


def _fold(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _columns(header: list[str]) -> dict[str, int]:
    folded = [_fold(cell) for cell in header]
    return {
        meaning: places[0]
        for meaning, names in HEADINGS.items()
        if (places := [folded.index(name) for name in names.split() if name in folded])
    }


def _canvas_columns(header: list[str]) -> dict[str, int]:
    """Empty unless the file is Canvas's, which leaves out the SIS columns for some teachers."""
    folded = [_fold(cell) for cell in header]
    found = {column: folded.index(_fold(column)) for column in CANVAS_COLUMNS if _fold(column) in folded}
    return found if {"Student", "ID", "Section"} <= found.keys() else {}


def _is_canvas_extra(cells: dict[str, str]) -> bool:
    """The rows of points and of posting policy, and the student that Canvas's "Student View" makes."""
    if cells["ID"]:
        return cells["Student"] in ("Student, Test", "Test Student") and not cells.get("SIS User ID")
    return cells["Student"].casefold() in ("", "points possible") and not cells.get("SIS User ID")


def _check_header(header: list[str], columns: dict[str, int], *, is_canvas: bool) -> None:
    present = {
        "id": "id" in columns,
        "name": "name" in columns or {"first", "last"} <= columns.keys(),
        "email": "email" in columns or is_canvas,
    }
    if missing := [name for name, found in present.items() if not found]:
        seen = ", ".join(f"'{cell[:40]}'" for cell in header[:12])
        raise Refusal(
            f"The roster has no column headed {' or '.join(missing)}. It needs id, name and email; "
            f"the row that looks most like a header has {seen}."
        )
    folded = [_fold(cell) for cell in header]
    for place in columns.values():
        if folded.count(folded[place]) > 1:
            raise Refusal(f"Two columns are headed '{header[place]}'. Remove or rename one.")


def _pick(cells: list[str], columns: dict[str, int]) -> dict[str, str]:
    return {meaning: cells[place] if place < len(cells) else "" for meaning, place in columns.items()}
