"""Personal links, sessions and API tokens. Each is 256 random bits, of which only a hash is stored."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, delete, insert, or_, select, update

from grader.server.classroom import audit
from grader.server.classroom.people import PEOPLE, Person
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import credentials, lti_users, people

Kind = Literal["link", "session", "token"]
SESSION_LIFE = timedelta(days=30)
MAX_SESSIONS = 20
MAX_TOKENS = 20

_HOLDER = PEOPLE.join(credentials).where(
    credentials.c.digest == bindparam("digest"),
    credentials.c.kind == bindparam("kind"),
    or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")),
    people.c.active,
)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def holder(connection: Connection, kind: Kind, secret: str) -> Person | None:
    row = connection.execute(_HOLDER, {"digest": digest(secret), "kind": kind, "now": utc_now()}).first()
    return Person(*row) if row else None


def held(connection: Connection, person: Person, kind: Kind) -> Sequence[Row[*tuple[Any, ...]]]:
    """Newest first."""
    query = select(credentials).where(credentials.c.person_id == person.id, credentials.c.kind == kind)
    return connection.execute(query.order_by(credentials.c.created_at.desc())).all()


def with_links(connection: Connection) -> set[int]:
    return set(connection.scalars(select(credentials.c.person_id).where(credentials.c.kind == "link")))


def new_links(
    connection: Connection, actor: Person | None, owners: list[Person], url: str, seed: str | None = None
) -> list[str]:
    """A new link for each. Earlier ones still work, so exporting twice locks nobody out."""
    _check_active(owners)
    if len(owners) == 1:
        audit.record(connection, actor, owners[0], "Link made")
    elif owners:
        audit.record(connection, actor, None, "Links made", f"for {len(owners)} people")
    return [link_to(url, _issue(connection, person, "link", seed=seed)) for person in owners]


def link_to(url: str, secret: str) -> str:
    return f"{url}/class/link/{secret}"


def issued_with(connection: Connection, seed: str, persons: list[Person]) -> list[tuple[Person, str]]:
    """The secrets that were made from this seed and still work, for a form that is sent a second time."""
    stored = set(connection.scalars(select(credentials.c.digest).where(credentials.c.kind != "session")))
    return [(person, secret) for person in persons if digest(secret := _derived(seed, person)) in stored]


def new_session(connection: Connection, person: Person) -> str:
    for session in held(connection, person, "session")[MAX_SESSIONS - 1 :]:
        withdraw(connection, person, session.digest)
    return _issue(connection, person, "session")


def new_token(
    connection: Connection, actor: Person | None, person: Person, label: str, seed: str | None = None
) -> str:
    _check_active([person])
    if len(held(connection, person, "token")) >= MAX_TOKENS:
        raise Refusal(f"A person may hold {MAX_TOKENS} API tokens. Revoke one first.", 409)
    audit.record(connection, actor, person, "API token made", label)
    return _issue(connection, person, "token", label, seed)


def withdraw(connection: Connection, person: Person, its_digest: str) -> None:
    theirs = credentials.c.person_id == person.id
    connection.execute(delete(credentials).where(theirs, credentials.c.digest == its_digest))


def revoke(connection: Connection, actor: Person | None, person: Person) -> None:
    """End everything that a leaked link could have led to, and untie the university and LMS accounts."""
    connection.execute(delete(credentials).where(credentials.c.person_id == person.id))
    connection.execute(update(people).where(people.c.id == person.id).values(oidc_subject=None))
    connection.execute(delete(lti_users).where(lti_users.c.person_id == person.id))
    audit.record(connection, actor, person, "Links, sessions and tokens revoked")


def _check_active(persons: list[Person]) -> None:
    for person in persons:
        if not person.active:
            raise Refusal(
                f"{person.name} has been dropped, and cannot sign in. Put them back in the class first.", 409
            )


def _derived(seed: str, person: Person) -> str:
    return hmac.new(seed.encode(), person.key.encode(), "sha256").hexdigest()


def _issue(
    connection: Connection, person: Person, kind: Kind, label: str = "", seed: str | None = None
) -> str:
    secret, now = _derived(seed, person) if seed else secrets.token_hex(32), utc_now()
    row = {"digest": digest(secret), "person_id": person.id, "kind": kind, "label": label, "created_at": now}
    expiry = now + SESSION_LIFE if kind == "session" else None
    connection.execute(insert(credentials), row | {"expires_at": expiry})
    return secret
