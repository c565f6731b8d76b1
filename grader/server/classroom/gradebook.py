"""Reads people's records from the database, and has their marks worked out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, Table, select

from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom import people
from grader.server.classroom.marks import Attempt, Override, Record, Row, row_of
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Accommodation, Circumstances, Extension
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import (
    accommodations,
    exam_starts,
    extensions,
    markings,
    overrides,
    results,
    rubric_items,
    submissions,
)

_MAX_NAMED = 500
"""For more people than this, a query reads everybody's rows and names nobody."""
_OUTCOME = results.c["verdict", "score", "max_score"]


@dataclass(frozen=True)
class Gradebook:
    assignments: list[Assignment]
    rows: list[Row]

    @property
    def waiting(self) -> int:
        return sum(entry.waiting for row in self.rows for entry in row.entries)


@dataclass(frozen=True)
class MarkChange:
    person: Person
    terms: Assignment
    before: float | None
    after: float | None


def gradebook(connection: Connection, policy: Policy, persons: Sequence[Person] | None = None) -> Gradebook:
    """The marks of these people, or of every student."""
    persons = people.students(connection) if persons is None else persons
    return worked_out(policy, persons, records(connection, persons))


def worked_out(policy: Policy, persons: Sequence[Person], found: dict[int, Record]) -> Gradebook:
    return Gradebook(policy.marked, [row_of(policy, person, found[person.id]) for person in persons])


def row_for(connection: Connection, policy: Policy, person: Person) -> Row:
    return gradebook(connection, policy, [person]).rows[0]


def differences(before: Gradebook, after: Gradebook) -> list[MarkChange]:
    """Between two gradebooks of the same people, by assignment."""
    changes = []
    for old_row, new_row in zip(before.rows, after.rows, strict=True):
        old, new = ({entry.terms.key: entry for entry in row.entries} for row in (old_row, new_row))
        for key, entry in (old | new).items():
            was, will_be = (side[key].points if key in side else None for side in (old, new))
            if was != will_be:
                changes.append(MarkChange(old_row.person, entry.terms, was, will_be))
    return changes


def circumstances(connection: Connection, persons: Sequence[Person]) -> dict[int, Circumstances]:
    """By person's id."""
    found = {person.id: Circumstances(person.section) for person in persons}
    for who, *fields in _rows(connection, accommodations, Accommodation._fields, found):
        found[who].accommodation = Accommodation(*fields)
    for who, key, *fields in _rows(connection, extensions, ("assignment", *Extension._fields), found):
        found[who].extensions[key] = Extension(*fields)
    for who, key, started in _rows(connection, exam_starts, ("assignment", "started_at"), found):
        found[who].exam_starts[key] = started
    return found


def records(connection: Connection, persons: Sequence[Person]) -> dict[int, Record]:
    """By person's id."""
    found = {who: Record(theirs) for who, theirs in circumstances(connection, persons).items()}
    for who, slug, *fields in _rows(connection, overrides, ("problem", *Override._fields), found):
        found[who].overrides[slug] = Override(*fields)
    for who, sums in rubric_sums(connection, found).items():
        found[who].rubric_sums = sums
    columns = submissions.c["person_id", "problem", "received_at", "key", "uses_attempt"]
    query = select(*columns, *_OUTCOME, submissions.c.is_practice).outerjoin(results, CURRENT_RESULT)
    for who, slug, *fields in _of(connection, query, submissions, found):
        found[who].attempts.setdefault(slug, []).append(Attempt(*fields))
    return found


def rubric_sums(connection: Connection, ids: dict[int, Any] | None = None) -> dict[int, dict[str, float]]:
    """By person's id and problem, the sum of the items that were ticked."""
    worths = {item.id: item.points for item in connection.execute(select(rubric_items))}
    query = select(*markings.c["person_id", "problem", "item_ids"]).where(markings.c.revision > 0)
    found: dict[int, dict[str, float]] = {}
    for who, slug, items in (
        connection.execute(query) if ids is None else _of(connection, query, markings, ids)
    ):
        found.setdefault(who, {})[slug] = sum(worths.get(item, 0) for item in items)
    return found


def use_proposed_results(connection: Connection, found: dict[int, Record], slug: str) -> None:
    """Changes the records to what they would be if the problem's regrade were applied."""
    query = select(submissions.c.key, *_OUTCOME).join(results).where(results.c.standing == "proposed")
    proposals = {key: rest for key, *rest in connection.execute(query.where(submissions.c.problem == slug))}
    for record in found.values():
        for place, attempt in enumerate(record.attempts.get(slug, ())):
            if attempt.key in proposals:
                verdict, score, max_score = proposals[attempt.key]
                uses = attempt.uses_attempt and verdict != "invalid"
                record.attempts[slug][place] = attempt._replace(
                    uses_attempt=uses, verdict=verdict, score=score, max_score=max_score
                )


def _rows(connection: Connection, table: Table, columns: Sequence[str], ids: dict[int, Any]) -> Iterator[Any]:
    return _of(connection, select(*table.c["person_id", *columns]), table, ids)


def _of(
    connection: Connection, query: Select[*tuple[Any, ...]], table: Table, ids: dict[int, Any]
) -> Iterator[Any]:
    if len(ids) <= _MAX_NAMED:
        query = query.where(table.c.person_id.in_(ids))
    return (row for row in connection.execute(query).all() if row[0] in ids)
