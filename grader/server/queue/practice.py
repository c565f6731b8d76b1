"""Practice runs: the hidden tests, run on the server for a problem that a browser cannot run.

They have a table of their own, which no mark, attempt or insight is made from, and are soon deleted.
"""

import math
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from sqlalchemy import Connection, delete, func, insert, select, update

from grader.course import Course
from grader.server.classroom import groups, people
from grader.server.errors import Refusal
from grader.server.queue import grading
from grader.server.queue.jobs import Handin, Job
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database
from grader.server.storage.tables import practice_runs as runs

if TYPE_CHECKING:
    from grader.runtimes.native.pool import JudgePool

MAX_EACH_MINUTE = 20
MAX_WAITING = 200
KEPT = timedelta(minutes=10)
_MINUTE = timedelta(minutes=1)


def accept(connection: Connection, handin: Handin, *, is_limited: bool) -> Job | None:
    """Stores the run, or raises a Refusal. None if it is stored already."""
    people.lock(connection, handin.person)
    if connection.scalar(select(runs.c.key).where(runs.c.key == handin.key)):
        return None
    if is_limited:
        _check_share(connection, handin)
    if connection.execute(select(func.count()).where(runs.c.report.is_(None))).scalar_one() >= MAX_WAITING:
        raise Refusal("The server has too many practice runs waiting.", 429, retry_after=10)
    row = {"key": handin.key, "person_id": handin.person.id, "problem": handin.problem, "code": handin.code}
    connection.execute(insert(runs), row | {"received_at": handin.received})
    return Job(handin.key, None, is_practice=True)


def _check_share(connection: Connection, handin: Handin) -> None:
    own = runs.c.person_id == handin.person.id
    recent = select(runs.c.received_at).where(own, runs.c.received_at > handin.received - _MINUTE)
    times = connection.scalars(recent.order_by(runs.c.received_at)).all()
    if len(times) >= MAX_EACH_MINUTE:
        seconds = math.ceil((times[0] + _MINUTE - handin.received).total_seconds())
        message = f"You have run the tests {len(times)} times within a minute, the limit."
        raise Refusal(message, 429, retry_after=seconds)
    if connection.scalar(select(runs.c.key).where(own, runs.c.report.is_(None))):
        raise Refusal("Your last practice run has not finished.", 429, retry_after=1)


def outstanding(connection: Connection, course: Course) -> Iterator[Job]:
    waiting = select(runs.c.key).where(runs.c.report.is_(None), runs.c.problem.in_(course.problems))
    for key in connection.scalars(waiting.order_by(runs.c.received_at)).all():
        yield Job(key, None, is_practice=True)


def run(database: Database, pool: "JudgePool", course: Course, job: Job) -> None:
    """Stores the report. A fault of the grader is not tried again, as the student can do that."""
    unfinished = runs.c.key == job.key, runs.c.report.is_(None)
    with database.read() as connection:
        work = connection.execute(select(runs.c.problem, runs.c.code).where(*unfinished)).first()
    if work and work.problem in course.problems:
        report, pattern = grading.grade(pool, course.problems[work.problem], work.code, job)
        with database.write(flush=False) as connection:
            advice = pattern and groups.advice_to(connection, report.problem, report.problem_version, pattern)
            connection.execute(
                update(runs)
                .where(*unfinished)
                .values(report=groups.report_json(report.to_dict(), advice or None))
            )


def report_of(connection: Connection, key: str) -> str | None:
    """As JSON. None until the run has finished."""
    report: str | None = connection.scalar(select(runs.c.report).where(runs.c.key == key))
    return report


def delete_old(database: Database) -> None:
    is_old = runs.c.received_at < utc_now() - KEPT
    with database.read() as connection:
        found = connection.scalar(select(runs.c.key).where(is_old).limit(1))
    if found:  # Most sweeps find none, and need not wait for their turn to write.
        with database.write(flush=False) as connection:
            connection.execute(delete(runs).where(is_old))
