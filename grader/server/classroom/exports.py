"""Marks and links as CSV. A blank cell means no mark."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from grader.csv_cells import escape_formula
from grader.server.classroom.gradebook import Gradebook
from grader.server.classroom.marks import Row
from grader.server.classroom.people import Person
from grader.server.classroom.wording import show_points
from grader.server.errors import Refusal

Format = Literal["plain", "canvas", "moodle"]
CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
CANVAS_IGNORES = (
    *(f"{when} {what}" for when in ("Current", "Final") for what in ("Score", "Points", "Grade")),
    *("Override Score", "Override Grade", "Override Status"),
)
"""Its import leaves out a column whose heading contains one of these."""


def one_assignment(book: Gradebook, assignment_id: str, format: Format) -> Gradebook:
    """For an LMS, students with no mark are left out, since a blank cell could erase a mark that is there."""
    place = next((place for place, each in enumerate(book.assignments) if each.id == assignment_id), None)
    if place is None:
        known = ", ".join(each.id for each in book.assignments)
        raise Refusal(f"There is no published assignment '{assignment_id[:100]}'. There are: {known}.", 404)
    rows = [replace(row, entries=[row.entries[place]]) for row in book.rows]
    return Gradebook(
        [book.assignments[place]], [row for row in rows if format == "plain" or row.points is not None]
    )


def warnings(book: Gradebook, format: Format) -> list[str]:
    """What importing this file into the LMS could do that was not meant."""
    if format == "plain":
        return []
    found = []
    if blanks := sum(entry.points is None for row in book.rows for entry in row.entries):
        found.append(
            f"Blank cells: {blanks}. Importing one can erase a mark that is already in the LMS. "
            "An export of one assignment has none."
        )
    for each in book.assignments:
        if each.hold_results or not all(rubric.released for rubric in each.rubrics.values()):
            found.append(f"{each.title} has marks that are not released. The LMS may show them to students.")
        if format == "canvas" and (phrase := next((p for p in CANVAS_IGNORES if p in each.title), None)):
            found.append(
                f"Canvas will ignore the column '{each.title}', as it contains '{phrase}'. Rename it."
            )
    return found


def marks_csv(book: Gradebook, format: Format) -> str:
    return _csv({"plain": _plain, "canvas": _canvas, "moodle": _moodle}[format](book))


def links_csv(people: list[Person], links: list[str]) -> str:
    rows = [[p.roster_id or "", p.name, p.email, link] for p, link in zip(people, links, strict=True)]
    return _csv([["id", "name", "email", "link"], *rows])


def _plain(book: Gradebook) -> Iterator[list[str]]:
    yield ["id", "name", "email", "section", *(each.id for each in book.assignments), "total"]
    for row in book.rows:
        person = row.person
        identity = [person.roster_id or "", person.name, person.email, person.section]
        yield [*identity, *_cells(row), show_points(row.points)]


def _canvas(book: Gradebook) -> Iterator[list[str]]:
    yield [*CANVAS_COLUMNS, *(each.title for each in book.assignments)]
    yield ["Points Possible", "", "", "", "", *(show_points(each.total) for each in book.assignments)]
    for row in book.rows:
        person = row.person
        ours = [person.name, "", person.roster_id or "", person.email, person.section]
        theirs = [person.canvas.get(column, "") for column in CANVAS_COLUMNS]
        yield [*(theirs if person.canvas else ours), *_cells(row)]


def _moodle(book: Gradebook) -> Iterator[list[str]]:
    """Every Moodle account has an address, and not every one an ID number, so addresses come first."""
    by_email = len({row.person.email.casefold() for row in book.rows} - {""}) == len(book.rows)
    yield ["Email address" if by_email else "ID number", *(each.title for each in book.assignments)]
    for row in book.rows:
        yield [row.person.email if by_email else row.person.roster_id or "", *_cells(row)]


def _cells(row: Row) -> list[str]:
    return [show_points(entry.points) for entry in row.entries]


def _csv(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(escape_formula, row) for row in rows)
    return text.getvalue()
