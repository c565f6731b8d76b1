"""The log of decisions: who changed whose mark or access, when and why."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from grader.server.classroom.gradebook import MarkChange
from grader.server.classroom.people import Person
from grader.server.classroom.wording import from_to
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import events, people

ABOUT_MARKING = ("Marked", "Comment deleted")
"""The student may not see these until the marking is released."""
MARK_CHANGED = "Mark changed"
"""One change of policy makes many of these, so they are listed only with the person whom they are about."""
ABOUT_MARKS = (
    *("Extension", "Accommodation", "Override", "Override withdrawn", "Regraded", MARK_CHANGED),
    *("Exam started", "Exam reset"),
)


def record(
    connection: Connection,
    actor: Person | None,
    about: Person | None,
    action: str,
    detail: str = "",
    *,
    problem: str | None = None,
) -> None:
    """No actor means the command line. `detail` names nobody, so that erasing a person leaves no name.

    `problem` is the one whose mark `detail` gives.
    """
    connection.execute(insert(events), _row(actor, about, action, detail, problem))


def record_mark_changes(
    connection: Connection, actor: Person | None, changes: list[MarkChange], cause: str
) -> None:
    details = [
        (
            each.person,
            next(iter(each.terms.points), None),
            f"{each.terms.title}: {from_to(each.before, each.after)}. {cause}.",
        )
        for each in changes
    ]
    record_each(connection, actor, MARK_CHANGED, details)


def record_each(
    connection: Connection,
    actor: Person | None,
    action: str,
    details: Sequence[tuple[Person, str | None, str]],
) -> None:
    """Each is a person, a problem and a text."""
    if rows := [_row(actor, person, action, detail, problem) for person, problem, detail in details]:
        connection.execute(insert(events), rows)


def entries(
    connection: Connection, about: Person | None = None, *, offset: int = 0, limit: int | None = None
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Newest first, with `actor`, `person` and `person_key`."""
    actors = people.alias()
    names = [actors.c.name.label("actor"), people.c.name.label("person"), people.c.key.label("person_key")]
    query = (
        select(*events.c["at", "action", "detail", "problem"], *names)
        .outerjoin(actors, actors.c.id == events.c.actor_id)
        .outerjoin(people, people.c.id == events.c.person_id)
        .where(events.c.person_id == about.id if about else events.c.action != MARK_CHANGED)
        .order_by(events.c.id.desc())
    )
    return connection.execute(query.offset(offset).limit(limit)).all()


def _row(
    actor: Person | None, about: Person | None, action: str, detail: str, problem: str | None
) -> dict[str, Any]:
    who = {"actor_id": actor and actor.id, "person_id": about and about.id}
    return who | {"at": utc_now(), "action": action, "detail": detail, "problem": problem}
