"""Viewing as a student: one session of an instructor's reads what that student would, and changes nothing."""

import secrets
from dataclasses import replace

from sqlalchemy import Connection, delete, insert

from grader.server.classroom import audit, credentials, people
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.storage.tables import student_views


def start(connection: Connection, instructor: Person, session: str, student: Person) -> str:
    """Returns the key that stands for the student's. The browser files nothing under their own."""
    if student.is_staff:
        raise Refusal(f"{student.name} is not a student.", 409)
    if credentials.holder(connection, "session", session) != instructor:
        raise Refusal("Viewing as a student needs a browser that is signed in, not an API token.")
    stop(connection, session)
    key = f"view-{secrets.token_hex(8)}"
    row = {"session": credentials.digest(session), "person_id": student.id, "key": key}
    connection.execute(insert(student_views), row)
    audit.record(connection, instructor, student, "Viewed as this student")
    return key


def stop(connection: Connection, session: str) -> None:
    connection.execute(delete(student_views).filter_by(session=credentials.digest(session)))


def viewed(connection: Connection, session: str) -> Person | None:
    query = people.PEOPLE.add_columns(student_views.c.key).join(student_views)
    row = connection.execute(query.where(student_views.c.session == credentials.digest(session))).first()
    return replace(Person(*row[:-1]), key=row[-1], role="student") if row else None
