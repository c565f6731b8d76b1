"""The marks that the LMS should have, each with whether it has arrived.

Nothing has to remember to add to it: it is compared with the gradebook, which follows from what is stored.
Only the newest mark of each student and assignment is kept, so an older one can never overtake it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from grader.course.policy import Policy
from grader.server.classroom import gradebook, policies
from grader.server.classroom.marks import Entry
from grader.server.lti.deep_links import maximum_of
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database
from grader.server.storage.tables import (
    events,
    lti_courses,
    lti_line_items,
    lti_scores,
    lti_users,
    people,
    results,
)


class Waiting(NamedTuple):
    score: Row[*tuple[Any, ...]]
    """With the student's `name`, `person_key` and `subject`."""
    title: str
    obstacle: str | None
    """Why it is not even tried."""


def signature(connection: Connection) -> tuple[Any, ...]:
    """Changes whenever a mark may have: each comes from a result, or from a decision that is logged."""
    return tuple(
        connection.execute(select(func.count(), func.max(table.c.id))).one() for table in (results, events)
    )


def refill(database: Database) -> None:
    with database.snapshot() as connection:
        stored = {(row.person_id, row.assignment): row for row in connection.execute(select(lti_scores))}
        book = gradebook.gradebook(connection, policies.current(connection).for_students)
    changes = []
    for row in book.rows:
        for entry in row.entries:
            old, new = stored.get((row.person.id, entry.terms.key)), (entry.points, maximum_of(entry.terms))
            if not entry.terms.hold_results and (
                new != (old.points, old.maximum) if old else entry.points is not None
            ):
                changes.append({"person_id": row.person.id, "assignment": entry.terms.key} | _score(entry))
    if changes:
        with database.write() as connection:
            for change in changes:
                connection.execute(
                    delete(lti_scores).filter_by(
                        person_id=change["person_id"], assignment=change["assignment"]
                    )
                )
            connection.execute(insert(lti_scores), changes)


def waiting(connection: Connection, policy: Policy) -> Iterator[Waiting]:
    """Those that have not arrived, oldest first."""
    query = (
        select(lti_scores, people.c.name, people.c.key.label("person_key"), lti_users.c.subject)
        .select_from(lti_scores)
        .join(people)
        .outerjoin(lti_users)
        .where(lti_scores.c.retry_at.is_not(None), people.c.active, people.c.role == "student")
    )
    columns = {assignment.key: assignment for assignment in policy.marked}
    for score in connection.execute(query.order_by(lti_scores.c.changed_at, lti_scores.c.person_id)).all():
        if assignment := columns.get(score.assignment):
            unknown = None if score.subject else "The LMS account is not known. Import the LMS's roster."
            yield Waiting(
                score, assignment.title, "Results are held." if assignment.hold_results else unknown
            )


def arrived(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(lti_scores.c.retry_at.is_(None))).scalar_one()


def send_again(connection: Connection, assignment: str | None = None) -> None:
    """All of one assignment's marks, or else those that have not arrived, without waiting."""
    which = lti_scores.c.assignment == assignment if assignment else lti_scores.c.retry_at.is_not(None)
    connection.execute(update(lti_scores).where(which).values(retry_at=utc_now(), tries=0))
    if assignment is None:
        connection.execute(update(lti_courses).values(retry_at=None))


def note_line_item(connection: Connection, assignment: str, url: str, *, has_link: bool) -> None:
    """The column of an activity takes the place of one that we made. A second activity's does not."""
    known = connection.execute(select(lti_line_items).filter_by(assignment=assignment)).first()
    if known and (known.has_link or not has_link):
        return
    connection.execute(delete(lti_line_items).filter_by(assignment=assignment))
    connection.execute(insert(lti_line_items), {"assignment": assignment, "url": url, "has_link": has_link})
    if not known or known.url != url:
        arrived_elsewhere = update(lti_scores).filter_by(assignment=assignment, retry_at=None)
        connection.execute(arrived_elsewhere.values(retry_at=utc_now()))


def _score(entry: Entry) -> dict[str, Any]:
    received = [mark.best.attempt.received for mark in entry.marks.values() if mark.best]
    mark = {
        "points": entry.points,
        "maximum": maximum_of(entry.terms),
        "submitted_at": max(received, default=None),
    }
    return mark | {"changed_at": utc_now(), "retry_at": utc_now(), "tries": 0, "error": ""}
