"""Reads submissions back, with their current results."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.queue.jobs import CURRENT_RESULT
from grader.server.storage.tables import people, results, submissions

Entry = Row[*tuple[Any, ...]]

_SUMMARY = select(
    *submissions.c["key", "person_id", "problem", "received_at", "state"],
    *results.c["verdict", "score", "max_score", "problem_version"],
).outerjoin(results, CURRENT_RESULT)
_WHOLE = _SUMMARY.add_columns(submissions.c.code, results.c.report)


def find(connection: Connection, viewer: Person, key: str) -> Entry:
    """To a student, somebody else's submission does not exist."""
    query = _WHOLE.add_columns(people.c.key.label("person_key")).join(people).where(submissions.c.key == key)
    entry = connection.execute(query).first()
    if entry is None or not (viewer.is_staff or entry.person_id == viewer.id):
        raise Refusal("There is no such submission.", 404)
    return entry


def recent(
    connection: Connection,
    person: Person,
    problem: str | None = None,
    *,
    whole: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> Sequence[Entry]:
    """Newest first. Only `whole` entries have the code and the report."""
    query = (_WHOLE if whole else _SUMMARY).where(submissions.c.person_id == person.id)
    if problem is not None:
        query = query.where(submissions.c.problem == problem)
    return connection.execute(
        query.order_by(submissions.c.received_at.desc()).offset(offset).limit(limit)
    ).all()


def progress(connection: Connection, person: Person) -> dict[str, bool]:
    """For each problem that the person has a result on, whether one has passed."""
    query = select(submissions.c.problem, results.c.verdict).join(results, CURRENT_RESULT).distinct()
    verdicts = {tuple(row) for row in connection.execute(query.where(submissions.c.person_id == person.id))}
    return {slug: (slug, "passed") in verdicts for slug, _ in verdicts}
