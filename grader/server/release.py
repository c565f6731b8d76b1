"""When a reference solution may be shown."""

from datetime import datetime

from sqlalchemy import select

from grader.course import Course
from grader.server.storage.database import Database
from grader.server.storage.tables import extensions, people


def released_references(course: Course, now: datetime, database: Database | None = None) -> set[str]:
    """The problems that nobody can still earn marks for. Without a database, extensions are unknown."""
    assignments = {assignment.id: assignment for assignment in course.assignments}
    terms = list(course.assignments)
    if database and assignments:
        query = select(extensions.c.assignment, extensions.c.due).join(people).where(people.c.active)
        with database.read() as connection:
            granted = connection.execute(query).all()
        terms += [assignments[name].extended(due, 0) for name, due in granted if name in assignments]
    return set(course.problems) - {slug for each in terms if not each.has_closed(now) for slug in each.points}
