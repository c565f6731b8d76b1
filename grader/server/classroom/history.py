"""Reads submissions back, with their current results."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, func, select

from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.storage.queries import CURRENT_RESULT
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


def by_idempotency_key(connection: Connection, person: Person, idempotency_key: str) -> Entry | None:
    theirs = (submissions.c.person_id == person.id, submissions.c.idempotency_key == idempotency_key)
    return connection.execute(_WHOLE.where(*theirs)).first()


def recent(
    connection: Connection,
    person: Person,
    problem: str | None = None,
    *,
    verdict: str | None = None,
    held: Collection[str] = (),
    whole: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> Sequence[Entry]:
    """Newest first. Only `whole` entries have the code and the report. `verdict` skips what is `held`."""
    query = (_WHOLE if whole else _SUMMARY).where(submissions.c.person_id == person.id)
    if problem is not None:
        query = query.where(submissions.c.problem == problem)
    if verdict is not None:
        query = query.where(results.c.verdict == verdict, submissions.c.problem.not_in(held))
    return connection.execute(
        query.order_by(submissions.c.received_at.desc()).offset(offset).limit(limit)
    ).all()


def latest(connection: Connection, person: Person) -> dict[str, Entry]:
    """The person's newest submission to each problem: its key, and its result's time and version."""
    theirs = submissions.c.person_id == person.id
    newest = select(func.max(submissions.c.received_at)).where(theirs).group_by(submissions.c.problem)
    query = (
        select(*submissions.c["problem", "key"], *results.c["graded_at", "problem_version"])
        .outerjoin(results, CURRENT_RESULT)
        .where(theirs, submissions.c.received_at.in_(newest.correlate(None)))
    )
    return {entry.problem: entry for entry in connection.execute(query.order_by(submissions.c.received_at))}


def passes(connection: Connection, person: Person) -> dict[str, dict[str, datetime]]:
    """By problem, then by the version that graded it, when the person's newest pass was received."""
    group = (submissions.c.problem, results.c.problem_version)
    query = select(*group, func.max(submissions.c.received_at)).join(results, CURRENT_RESULT)
    passed = query.where(submissions.c.person_id == person.id, results.c.verdict == "passed")
    found: dict[str, dict[str, datetime]] = {}
    for slug, version, received in connection.execute(passed.group_by(*group)):
        found.setdefault(slug, {})[version] = received
    return found


def progress(connection: Connection, person: Person) -> dict[str, bool]:
    """For each problem that the person has a result on, whether one has passed."""
    query = select(submissions.c.problem, results.c.verdict).join(results, CURRENT_RESULT).distinct()
    verdicts = {tuple(row) for row in connection.execute(query.where(submissions.c.person_id == person.id))}
    return {slug: (slug, "passed") in verdicts for slug, _ in verdicts}
