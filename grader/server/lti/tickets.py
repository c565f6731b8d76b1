"""Secrets that stand for a step under way. They need no cookie, which a framed page may not have."""

import secrets
from datetime import timedelta
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select

from grader.server.classroom.credentials import digest
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import lti_tickets

Kind = Literal["invitation", "used login", "entry", "deep link"]
LIFE: dict[Kind, timedelta] = {
    "invitation": timedelta(days=7),
    "used login": timedelta(hours=1),
    "entry": timedelta(minutes=30),
    "deep link": timedelta(hours=1),
}


def issue(connection: Connection, kind: Kind, data: dict[str, Any], secret: str | None = None) -> str:
    secret, now = secret or secrets.token_hex(32), utc_now()
    connection.execute(delete(lti_tickets).where(lti_tickets.c.expires_at < now))
    row = {"digest": digest(secret), "kind": kind, "data": data, "expires_at": now + LIFE[kind]}
    connection.execute(insert(lti_tickets), row)
    return secret


def read(connection: Connection, kind: Kind, secret: str) -> dict[str, Any] | None:
    query = select(lti_tickets.c.data).filter_by(digest=digest(secret), kind=kind)
    data: dict[str, Any] | None = connection.scalar(query.where(lti_tickets.c.expires_at > utc_now()))
    return data


def use(connection: Connection, kind: Kind, secret: str) -> dict[str, Any] | None:
    """Use it in `write_alone`."""
    data = read(connection, kind, secret)
    connection.execute(delete(lti_tickets).filter_by(digest=digest(secret), kind=kind))
    return data
