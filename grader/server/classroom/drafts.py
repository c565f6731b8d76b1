"""Each person's unfinished code, so that it follows them between devices.

A save names the revisions that it replaces. If the stored draft is not one of those, two devices have
worked apart: the later edit becomes the draft, and the other is kept as a displaced draft.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, insert, select

from grader.server.classroom import people
from grader.server.classroom.people import Person
from grader.server.storage.tables import displaced_drafts, drafts

MAX_DISPLACED = 20
"""For each person and problem. The oldest make room."""


@dataclass(frozen=True)
class Draft:
    code: str
    edited_at: datetime
    revision: int
    """Chosen by the device that wrote it, so that it knows the number even if the reply is lost."""
    replaces: list[int]


_DRAFT = select(*drafts.c["code", "edited_at", "revision", "replaces"])


def current(connection: Connection, person: Person, slug: str) -> Draft | None:
    row = connection.execute(_DRAFT.where(_theirs(drafts, person, slug))).first()
    return Draft(*row) if row else None


def all_current(connection: Connection, person: Person) -> dict[str, Draft]:
    rows = connection.execute(_DRAFT.add_columns(drafts.c.problem).where(drafts.c.person_id == person.id))
    return {row.problem: Draft(*row[:-1]) for row in rows}


def displaced(connection: Connection, person: Person, slug: str) -> Sequence[Row[*tuple[Any, ...]]]:
    """The last to be displaced comes first."""
    query = select(displaced_drafts).where(_theirs(displaced_drafts, person, slug))
    return connection.execute(query.order_by(displaced_drafts.c.id.desc())).all()


def save(connection: Connection, person: Person, slug: str, new: Draft) -> tuple[Draft, bool]:
    """Returns the draft as it now stands, and whether two devices' drafts differed."""
    people.lock(connection, person)
    old = current(connection, person, slug)
    if old is None:
        return _store(connection, person, slug, new), False
    if old.revision in new.replaces:
        later = replace(new, edited_at=max(old.edited_at, new.edited_at))
        return _store(connection, person, slug, later), False
    if new.code == old.code or new.revision in old.replaces:  # a repeat, or a request that was overtaken
        return old, False
    loser, winner = sorted((old, new), key=lambda draft: draft.edited_at)
    _displace(connection, person, slug, loser)
    return _store(connection, person, slug, winner), True


def _store(connection: Connection, person: Person, slug: str, draft: Draft) -> Draft:
    connection.execute(delete(drafts).where(_theirs(drafts, person, slug)))
    connection.execute(insert(drafts), asdict(draft) | {"person_id": person.id, "problem": slug})
    return draft


def _displace(connection: Connection, person: Person, slug: str, draft: Draft) -> None:
    earlier = displaced(connection, person, slug)
    kept = [row.id for row in earlier if row.code != draft.code][: MAX_DISPLACED - 1]
    theirs = _theirs(displaced_drafts, person, slug)
    connection.execute(delete(displaced_drafts).where(theirs, displaced_drafts.c.id.not_in(kept)))
    row = {"person_id": person.id, "problem": slug, "code": draft.code, "edited_at": draft.edited_at}
    connection.execute(insert(displaced_drafts), row)


def _theirs(table: Table, person: Person, slug: str) -> ColumnElement[bool]:
    return (table.c.person_id == person.id) & (table.c.problem == slug)
