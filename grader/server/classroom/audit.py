"""The log of decisions: who changed whose mark or access, when and why."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from grader.server.classroom.people import Person
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import events, people


def record(
    connection: Connection, actor: Person | None, about: Person | None, action: str, detail: str = ""
) -> None:
    """No actor means the command line. `detail` names nobody, so that erasing a person leaves no name."""
    row = {
        "actor_id": actor and actor.id,
        "person_id": about and about.id,
        "action": action,
        "detail": detail,
    }
    connection.execute(insert(events), row | {"at": utc_now()})


def entries(
    connection: Connection, about: Person | None = None, *, offset: int = 0, limit: int | None = None
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Newest first, with `actor`, `person` and `person_key`."""
    actors = people.alias()
    names = [actors.c.name.label("actor"), people.c.name.label("person"), people.c.key.label("person_key")]
    query = (
        select(events.c.at, events.c.action, events.c.detail, *names)
        .outerjoin(actors, actors.c.id == events.c.actor_id)
        .outerjoin(people, people.c.id == events.c.person_id)
        .order_by(events.c.id.desc())
    )
    if about:
        query = query.where(events.c.person_id == about.id)
    return connection.execute(query.offset(offset).limit(limit)).all()
