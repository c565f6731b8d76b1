"""Single values about the whole installation."""

import secrets
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, select

from grader.server.storage.database import Database
from grader.server.storage.tables import facts

Name = Literal[
    "classroom", "course_loaded", "course_root", "course_version", "lti_sender", "signing_key", "url"
]

_VALUE = select(facts.c.value).where(facts.c.name == bindparam("name"))


def get(connection: Connection, name: Name) -> str | None:
    value: str | None = connection.scalar(_VALUE, {"name": name})
    return value


def put(connection: Connection, name: Name, value: str) -> None:
    connection.execute(delete(facts).where(facts.c.name == name))
    connection.execute(insert(facts).values(name=name, value=value))


def signing_key(database: Database) -> str:
    """Signs forms in progress, for every web process alike. It cannot sign anybody in."""
    with database.write_alone() as connection:
        key = get(connection, "signing_key") or secrets.token_urlsafe()
        put(connection, "signing_key", key)
    return key
