"""The work that the database says is outstanding, and what a queue must be able to do with it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from sqlalchemy import Connection, func, select

from grader.course import Course
from grader.server.classroom.people import Person
from grader.server.storage.columns import utc_now
from grader.server.storage.queries import awaiting_regrade
from grader.server.storage.tables import people, regrades, submissions

IS_PENDING = (submissions.c.state == "queued") | (submissions.c.state == "running")


@dataclass(frozen=True, slots=True)
class Job:
    key: str
    """The submission's, or the practice run's."""
    lane: str | None
    """One job of a lane runs at a time, so that nobody holds every judge.

    None for background work, which starts only when no submission is waiting for a judge.
    """
    regrade: int | None = None
    is_practice: bool = False
    is_slow: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Handin:
    key: str
    person: Person
    problem: str
    code: str
    received: datetime
    idempotency_key: str | None = None
    """A unique index stores one submission for each person and key."""


class Queue(Protocol):
    def submit(self, course: Course, handin: Handin) -> None:
        """Store a submission durably and have it graded, or raise a Refusal."""

    def practise(self, handin: Handin, *, is_limited: bool) -> None:
        """Have the hidden tests run as practice, or raise a Refusal. A key that is known starts nothing."""

    def sweep(self) -> None:
        """Take up all outstanding work that is not in hand yet."""

    def is_running(self, key: str) -> bool:
        """Whether a submission that is stored as `queued` is being graded."""

    def workers(self) -> int:
        """How many processes are grading."""

    def running(self) -> AbstractContextManager[None]:
        """Grades for as long as the block lasts."""


def lane_of(key: str, person_key: str, *, local: bool) -> str:
    """The local user has nobody to be fair to, so each of their submissions has its own lane."""
    return key if local else person_key


def outstanding(connection: Connection, course: Course) -> Iterator[Job]:
    """Oldest first: submissions with no result, those whose result is a fault of ours, then regrades."""
    is_due = (submissions.c.state == "faulted") & (
        submissions.c.retry_at.is_(None) | (submissions.c.retry_at <= utc_now())
    )
    ungraded = (
        select(submissions.c.key, submissions.c.state, people.c.key, people.c.roster_id.is_(None))
        .join(people)
        .where(IS_PENDING | is_due, submissions.c.problem.in_(course.problems))
    )
    for key, state, person_key, local in connection.execute(ungraded.order_by(submissions.c.id)).all():
        yield Job(key, None if state == "faulted" else lane_of(key, person_key, local=local))
    versions = {slug: problem.version for slug, problem in course.problems.items()}
    for regrade in connection.execute(select(regrades)).all():
        if versions.get(regrade.problem) == regrade.problem_version:
            for key in connection.scalars(awaiting_regrade(regrade.id)).all():
                yield Job(key, None, regrade.id)


def depth(connection: Connection) -> dict[str, int]:
    """How many submissions have no result yet, and how many have only a fault of ours."""
    count = select(func.count()).select_from(submissions)
    return {
        "depth": connection.execute(count.where(IS_PENDING)).scalar_one(),
        "faulted": connection.execute(count.where(submissions.c.state == "faulted")).scalar_one(),
    }
