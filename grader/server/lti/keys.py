"""Our signing keys. Three are published: the last, the one in use, and the next.

An LMS keeps a copy of the set, so a key is published for a whole turn before it signs.
"""

from datetime import timedelta
from typing import Any

from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration
from sqlalchemy import Connection, delete, func, insert, select

from grader.server.storage.columns import utc_now
from grader.server.storage.tables import lti_keys

TURN = timedelta(days=90)
_NEWEST_FIRST = select(lti_keys).order_by(lti_keys.c.id.desc())


def ensure(connection: Connection) -> None:
    """Use it in `write_alone`."""
    while is_due(connection):
        rotate(connection)


def is_due(connection: Connection) -> bool:
    count, newest = connection.execute(select(func.count(), func.max(lti_keys.c.at))).one()
    return bool(count < 2 or utc_now() - newest > TURN)


def rotate(connection: Connection) -> None:
    private, public = generate_key_pair(2048)
    connection.execute(insert(lti_keys), {"at": utc_now(), "private": private, "public": public})
    retired = [key.id for key in connection.execute(_NEWEST_FIRST)][3:]
    connection.execute(delete(lti_keys).where(lti_keys.c.id.in_(retired)))


def in_use(connection: Connection) -> tuple[str, str]:
    """The private key and the public one."""
    key = connection.execute(_NEWEST_FIRST.offset(1).limit(1)).one()
    return key.private, key.public


def published(connection: Connection) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(key.public) for key in connection.execute(_NEWEST_FIRST)]}
