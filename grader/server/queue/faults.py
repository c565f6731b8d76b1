"""Submissions that cannot be graded: the grader fails on them, or their problem has left the course."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from grader.course import Course
from grader.judge.report import Report
from grader.server.classroom import audit
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.queue import results
from grader.server.queue.grading import Graded
from grader.server.queue.jobs import IS_PENDING, Job
from grader.server.storage.database import Database
from grader.server.storage.tables import drafts, overrides, people, submissions

GONE_MESSAGE = (
    "This problem is no longer in the course, so your code was not graded. It uses no attempt. "
    "It is stored with its time of receipt, and will be graded if the problem comes back."
)


def settle_stranded(database: Database, course: Course) -> list[str]:
    """Tells those who wait for a problem that is gone. Returns the submissions' keys."""
    is_gone = submissions.c.problem.not_in([*course.problems, *course.broken])
    with database.read() as connection:
        stranded = connection.execute(
            select(*submissions.c["key", "problem"]).where(IS_PENDING, is_gone)
        ).all()
    for key, slug in stranded:
        with database.write() as connection:
            results.record(
                connection, Job(key, None), Graded(Report.grader_error(slug, "", "native", GONE_MESSAGE))
            )
    return [key for key, _ in stranded]


def faulted(connection: Connection, limit: int) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(*submissions.c["key", "problem", "received_at", "faults", "retry_at"], people.c.name)
    return connection.execute(
        query.join(people).where(submissions.c.state == "faulted").order_by(submissions.c.id).limit(limit)
    ).all()


def retry_now(connection: Connection) -> None:
    connection.execute(update(submissions).where(submissions.c.state == "faulted").values(retry_at=None))


def gone_problems(connection: Connection, course: Course) -> dict[str, int]:
    """How many submissions each has."""
    query = select(submissions.c.problem, func.count()).group_by(submissions.c.problem)
    return {slug: count for slug, count in connection.execute(query) if slug not in course.problems}


def move_work(connection: Connection, actor: Person, course: Course, old: str, new: str) -> None:
    """For a renamed problem. An override or a draft moves unless the person has one for the new name."""
    if old not in gone_problems(connection, course) or new not in course.problems:
        raise Refusal("Work moves only from a problem that has left the course, to one that is in it.", 409)
    moved = connection.execute(
        update(submissions).filter_by(problem=old).values(problem=new, retry_at=None)
    ).rowcount
    for table in (overrides, drafts):
        have_one = select(table.c.person_id).filter_by(problem=new)
        connection.execute(
            update(table).filter_by(problem=old).where(table.c.person_id.not_in(have_one)).values(problem=new)
        )
    audit.record(connection, actor, None, "Submissions moved", f"{moved}, from {old} to {new}")
