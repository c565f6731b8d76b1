"""Single values about the whole installation."""

import secrets
from typing import Literal

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects import postgresql, sqlite

from grader.server.storage.database import Database
from grader.server.storage.tables import facts

Name = Literal[
    "classroom",
    "course_loaded",
    "course_root",
    "course_version",
    "last_health_check",
    "lti_sender",
    "signing_key",
    "url",
]

_VALUE = select(facts.c.value).where(facts.c.name == bindparam("name"))


def get(connection: Connection, name: Name) -> str | None:
    value: str | None = connection.scalar(_VALUE, {"name": name})
    return value


def put(connection: Connection, name: Name, value: str) -> None:
    dialect = postgresql if connection.dialect.name == "postgresql" else sqlite
    row = dialect.insert(facts).values(name=name, value=value)
    connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def signing_key(database: Database) -> str:
    """Signs forms in progress, for every web process alike. It cannot sign anybody in."""
    with database.write_alone() as connection:
        key = get(connection, "signing_key") or secrets.token_urlsafe()
        put(connection, "signing_key", key)
    return key
