"""Reads a roster: a spreadsheet of ids, names and addresses, or an LMS's own export."""

import re
from dataclasses import dataclass, replace

from grader.course.assignments import is_in_section
from grader.server.classroom.people import Role
from grader.server.classroom.roster_columns import (
    MOODLE_IDS,
    Chosen,
    Columns,
    canvas_columns,
    columns_of,
    fold,
    likeness,
)
from grader.server.classroom.spreadsheet import Sheet, read_sheet
from grader.server.errors import Refusal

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
# The login of the student that Canvas's "Student View" makes, whose name is in the teacher's language.
TEST_LOGIN = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{12,}")
# How the login of Blackboard's "Student Preview" ends.
PREVIEW_LOGIN = "_previewuser"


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
    login: str = ""


@dataclass(frozen=True)
class RosterFile:
    people: list[Listed]
    notes: list[str]


def read_roster(data: bytes, chosen: Chosen | None = None) -> RosterFile:
    """Raises a Refusal that names every faulty row, up to ten."""
    sheet = read_sheet(data, lambda cells: likeness(cells, chosen or {}))
    columns, canvas = columns_of(sheet.header, chosen or {}), canvas_columns(sheet.header)
    gives_ids = _gives_every_student_an_id(sheet, columns)
    # Brightspace writes # before an id and a username, to keep a spreadsheet from taking them for numbers.
    mark = "#" if {"orgdefinedid", "endoflineindicator"}.intersection(map(fold, sheet.header)) else ""
    people: dict[str, Listed] = {}
    findings = []
    for number, cells in sheet.rows:
        own, canvas_cells = _pick(cells, columns), _canvas_cells(_pick(cells, canvas))
        if cells == sheet.header or _is_no_person(own, canvas_cells):
            continue
        own |= {meaning: own.get(meaning, "").removeprefix(mark) for meaning in ("id", "login")}
        own["id"] = own["id"] or canvas_cells.get("ID") or _stand_in_for_id(own, gives_ids)
        try:
            if any(cells[len(sheet.header) :]):
                raise ValueError("it has more cells than the header; put quotes round a name with a comma")
            person = listed(number, own, canvas_cells)
        except ValueError as error:
            findings.append(f"Row {number}: {error}.")
            continue
        key = person.roster_id.casefold()
        first = people.setdefault(key, person)
        if _adds_a_section(first, person):
            people[key] = replace(first, section=f"{first.section}, {person.section}")
        elif first is not person:
            both = f"Row {first.row} ({first.name}) and row {number} ({person.name})"
            findings.append(f"{both} have the same id, '{person.roster_id}'.")
    refuse_rows(findings)
    if not people:
        raise Refusal("The file has a header, but lists nobody.")
    return RosterFile(list(people.values()), _notes(sheet, list(people.values())))


def listed(row: int, cells: dict[str, str], canvas: dict[str, str] | None = None) -> Listed:
    """Checks one person's cells. Raises ValueError."""
    canvas = canvas or {}
    roster_id, login = cells["id"], cells.get("login", "")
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
    if role and fold(role) not in ROLES:
        raise ValueError(f"the role '{role}' is not student, assistant or instructor")
    return Listed(
        row, roster_id, name, email, ROLES.get(fold(role)), cells.get("section", ""), canvas or None, login
    )


def refuse_rows(findings: list[str]) -> None:
    if findings:
        more = [f"… and {len(findings) - MAX_FINDINGS} more."] if len(findings) > MAX_FINDINGS else []
        raise Refusal("\n".join([*findings[:MAX_FINDINGS], *more, "Nothing was changed."]))


def _gives_every_student_an_id(sheet: Sheet, columns: Columns) -> bool:
    gives_ids = any(_pick(cells, columns).get("id") for _, cells in sheet.rows)
    return gives_ids and fold(sheet.header[columns["id"]]) not in MOODLE_IDS


def _stand_in_for_id(cells: dict[str, str], gives_ids: bool) -> str:
    """Where the other students have ids, a missing one is a slip, and an address does not stand in for it."""
    is_student = ROLES.get(fold(cells.get("role", "")), "student") == "student"
    return cells["login"] or ("" if gives_ids and is_student else cells.get("email", ""))


def _adds_a_section(first: Listed, later: Listed) -> bool:
    """A registrar's list has a row for each section that a person is in."""
    is_same_person = replace(later, row=first.row, section=first.section) == first
    is_another = bool(first.section and later.section) and not is_in_section(first.section, later.section)
    return is_same_person and is_another and len(f"{first.section}, {later.section}") <= MAX_CELL


def _canvas_cells(cells: dict[str, str]) -> dict[str, str]:
    """With the name in one cell, as the export of marks needs it."""
    if "LastName" in cells:
        cells["Student"] = ", ".join(filter(None, [cells.pop("LastName"), cells.pop("FirstName", "")]))
    return cells


def _is_no_person(own: dict[str, str], canvas: dict[str, str]) -> bool:
    return _is_canvas_extra(canvas) if canvas else own.get("login", "").casefold().endswith(PREVIEW_LOGIN)


def _is_canvas_extra(cells: dict[str, str]) -> bool:
    """The rows of points and of posting policy, and the test student."""
    login = cells.get("SIS Login ID", "")
    if cells.get("SIS User ID"):
        return False
    if not cells["ID"]:
        return not (login or cells["Section"])
    return cells.get("Student") in ("Student, Test", "Test Student") or bool(TEST_LOGIN.fullmatch(login))


def _notes(sheet: Sheet, people: list[Listed]) -> list[str]:
    notes = (
        []
        if sheet.is_unicode
        else ["The file is not UTF-8, and was read as Windows-1252: check accented names."]
    )
    if count := sum(not person.email for person in people):
        notes.append(
            f"People with no e-mail address in this file: {count}. A mail merge cannot send their links, and "
            "university sign-in finds them only by login or id, with --oidc-id-claim or --oidc-domain."
        )
    return notes


def _pick(cells: list[str], columns: dict[str, int]) -> dict[str, str]:
    return {meaning: cells[place] if place < len(cells) else "" for meaning, place in columns.items()}
