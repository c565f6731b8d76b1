"""The policy that is in force. Each request asks the database, so a change is everywhere at once."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from grader.course import Course
from grader.course.policy import Policy
from grader.server.classroom import gradebook, people
from grader.server.classroom.policy_document import PolicyDocument
from grader.server.storage.tables import policies, submissions

_KEY = select(policies.c.key).order_by(policies.c.id.desc()).limit(1)
_WHOLE = _KEY.add_columns(policies.c.document)


class _Parsed(NamedTuple):
    key: str | None
    document: PolicyDocument
    policy: Policy


_NONE = _Parsed(None, PolicyDocument(), Policy())
_last_parsed = [_NONE]


def current(connection: Connection) -> Policy:
    return _parsed(connection).policy


def document(connection: Connection) -> PolicyDocument:
    return _parsed(connection).document


def is_stored(connection: Connection) -> bool:
    """False for data that no server of this version has used yet."""
    return connection.scalar(_KEY) is not None


def store(connection: Connection, new: PolicyDocument) -> None:
    """Use it in `write_alone`."""
    is_first = not is_stored(connection)
    connection.execute(delete(policies))
    connection.execute(insert(policies), {"key": secrets.token_hex(12), "document": new.model_dump_json()})
    if is_first:
        _flag_earlier_practice(connection, new.policy())


def with_course(connection: Connection, course: Course) -> Policy:
    """The policy that would be in force if this course were loaded."""
    return document(connection).with_file(course).policy()


def _parsed(connection: Connection) -> _Parsed:
    known = _last_parsed[0]
    if connection.scalar(_KEY) != known.key:
        known = _NONE
        if row := connection.execute(_WHOLE).first():
            stored = PolicyDocument.model_validate_json(row.document)
            known = _Parsed(row.key, stored, stored.policy())
        _last_parsed[0] = known
    return known


def _flag_earlier_practice(connection: Connection, policy: Policy) -> None:
    """The first release did not note which submissions were practice. Its policy is the best evidence."""
    keys = []
    for record in gradebook.records(connection, people.fetch(connection, people.PEOPLE)).values():
        for slug, attempts in record.attempts.items():
            assignment = policy.assignment_of(slug)
            terms = assignment and record.circumstances.terms(assignment)
            keys += [{"found": each.key} for each in attempts if not terms or terms.has_closed(each.received)]
    if keys:
        flag = update(submissions).where(submissions.c.key == bindparam("found")).values(is_practice=True)
        connection.execute(flag, keys)
