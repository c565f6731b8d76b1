"""What an assignment's times and cap are for one person, and what they have left."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from grader.course import Course
from grader.course.assignments import Assignment
from grader.server.classroom.people import Person
from grader.server.storage.tables import extensions, submissions


def terms_for(connection: Connection, assignment: Assignment, person: Person) -> Assignment:
    query = select(extensions.c.due, extensions.c.extra_attempts).where(
        extensions.c.person_id == person.id, extensions.c.assignment == assignment.id
    )
    extension = connection.execute(query).first()
    return assignment.extended(*extension) if extension else assignment


def attempts_left(
    connection: Connection, terms: Assignment, person: Person, slug: str, now: datetime
) -> int | None:
    """None if there is no cap. There is none for staff, nor for practice after the closing time."""
    if terms.attempts is None or terms.has_closed(now) or person.is_staff:
        return None
    theirs = (submissions.c.person_id == person.id, submissions.c.problem == slug)
    used = connection.execute(select(func.count()).where(*theirs, submissions.c.uses_attempt)).scalar_one()
    return max(0, terms.attempts - used)


def clock_time(moment: datetime, course: Course, *, seconds: bool = False) -> str:
    """A time as the course's clocks show it."""
    return moment.astimezone(course.zone).strftime(f"%a %d %b %Y, %H:%M{':%S' if seconds else ''} %Z")
