"""Makes a form act once, however often it is sent. Each carries a random `once` field."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, NamedTuple

from fastapi import Depends, Request
from sqlalchemy import Connection, delete, insert, select
from starlette.datastructures import FormData

from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database
from grader.server.storage.tables import form_posts
from grader.server.web.access import Member, services_of
from grader.server.web.guards import MAX_BODY

REMEMBERED = timedelta(minutes=10)
MAX_FIELDS = 20_000


class AlreadyDone(Exception):
    """Answered with the redirect that the first request got."""

    def __init__(self, location: str) -> None:
        self.location = location


class Claim(NamedTuple):
    is_repeat: bool
    seed: str | None
    """The same for a repeat. Only the browser's form and the database together know it."""


@dataclass(frozen=True)
class Post:
    database: Database
    form: FormData
    digest: str

    def claim(self, connection: Connection) -> Claim:
        """Use it in `write_alone`. A script that sends no `once` acts every time."""
        token = self.form.get("once")
        if not token:
            return Claim(False, None)
        now = utc_now()
        connection.execute(delete(form_posts).where(form_posts.c.at < now - REMEMBERED))
        known = connection.scalar(select(form_posts.c.salt).filter_by(digest=self.digest))
        salt = known or secrets.token_hex(32)
        if not known:
            connection.execute(insert(form_posts), {"digest": self.digest, "salt": salt, "at": now})
        return Claim(bool(known), ascii([token, salt]))

    @contextmanager
    def write(self, then: str) -> Iterator[Connection]:
        """A transaction for the first request. A repeat goes straight to `then`."""
        with self.database.write_alone() as connection:
            if self.claim(connection).is_repeat:
                raise AlreadyDone(then)
            yield connection


async def read_form(request: Request) -> FormData:
    """FastAPI's own reading takes too few fields for a large course, and none as long as a large roster."""
    return await request.form(max_part_size=MAX_BODY, max_fields=MAX_FIELDS)


async def _post(request: Request, person: Member) -> Post:
    form = await read_form(request)
    # With the fields, so that going back and sending the form with other values is no repeat.
    identity = ascii([person.id, request.scope["path"], form.multi_items()])
    return Post(services_of(request).database, form, hashlib.sha256(identity.encode()).hexdigest())


Once = Annotated[Post, Depends(_post)]
