"""One extension for many students: who they are, and what it would do for each."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection

from grader.course.assignments import Assignment, is_in_section
from grader.course.policy import Policy
from grader.server.classroom import decisions, gradebook, people
from grader.server.classroom.marks import Record, row_of
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Extension
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now


@dataclass(frozen=True)
class Effect:
    person: Person
    extension: Extension | None
    """All that they would have."""
    refusal: str | None
    before: float | None
    after: float | None


def chosen(connection: Connection, section: str, listed: str, *, everyone: bool) -> list[Person]:
    """`listed` holds ids or addresses, as pasted from a spreadsheet or a mail."""
    students = people.students(connection)
    names = {name.casefold(): each for each in students for name in (each.email, each.roster_id) if name}
    words = [word for line in re.split(r"[\n\r\t,;]", listed) for word in _entries(line.strip(), names)]
    if unknown := [word for word in words if word.casefold() not in names]:
        raise Refusal(f"No student in the class has the id or address {', '.join(unknown[:10])}.")
    named = {names[word.casefold()].id for word in words}
    found = [
        each
        for each in students
        if everyone or each.id in named or (section and is_in_section(each.section, section))
    ]
    if not found:
        raise Refusal("Choose a section or everyone, or list some students.")
    return found


def effects(
    connection: Connection, policy: Policy, persons: list[Person], assignment: Assignment, more: Extension
) -> list[Effect]:
    """Raises a Refusal if it would do nothing for anybody."""

    def points(person: Person, record: Record) -> float | None:
        entries = row_of(policy, person, record).entries
        return next((entry.points for entry in entries if entry.terms.key == assignment.key), None)

    records, now, found = gradebook.records(connection, persons), utc_now(), []
    for person in persons:
        record = records[person.id]
        before = points(person, record)
        try:
            extension = decisions.combined(record.circumstances, assignment, more, now)
        except Refusal as refusal:
            found.append(Effect(person, None, str(refusal), before, before))
        else:
            record.circumstances.extensions[assignment.key] = extension
            found.append(Effect(person, extension, None, before, points(person, record)))
    if all(effect.refusal for effect in found):
        raise Refusal(found[0].refusal or "")
    return found


def _entries(text: str, names: dict[str, Person]) -> list[str]:
    """An id may hold a space, and `Name <address>` is an address."""
    if text.casefold() in names:
        return [text]
    return re.findall(r"<([^<>]+)>", text) or text.split()
