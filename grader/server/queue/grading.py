"""Grades one job. Both queues use this."""

import time
from typing import NamedTuple

from sqlalchemy import bindparam, select

from grader.course import Course, Problem
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.feedback.patterns import Pattern, pattern_of
from grader.judge.report import Report
from grader.runtimes.native.pool import JudgePool, TooSlow
from grader.server import metrics
from grader.server.logs import log
from grader.server.queue.jobs import Job
from grader.server.storage.database import Database
from grader.server.storage.tables import submissions

TRIES = 3
"""After this many faults in a row the student is told, and the submission is tried again later."""
FAULT_MESSAGE = (
    "The grader failed, which is no fault of yours. This uses no attempt. "
    "Your code is stored with its time of receipt, and will be graded again."
)
PRACTICE_FAULT_MESSAGE = "The grader failed, which is no fault of yours."

_WORK = select(submissions.c.problem, submissions.c.state, submissions.c.code).where(
    submissions.c.key == bindparam("key")
)


class Graded(NamedTuple):
    report: Report
    pattern: Pattern | None = None
    """How it fails the hidden tests, if its verdict is `failed`."""


def grade_stored(
    database: Database, pool: JudgePool, course: Course, job: Job, patience: float | None
) -> Graded | None:
    """None if there is nothing to do: the submission has its result, is gone, or is not of this course."""
    with database.read() as connection:
        work = connection.execute(_WORK, {"key": job.key}).first()
    if not work or work.problem not in course.problems or (work.state == "graded" and job.regrade is None):
        return None
    return grade(pool, course.problems[work.problem], work.code, job, patience)


def grade(pool: JudgePool, problem: Problem, code: str, job: Job, patience: float | None = None) -> Graded:
    """Raises TooSlow, if there is a `patience`."""
    started, seen = time.perf_counter(), list[Behaviour]()
    try:
        report = pool.grade(
            problem, code, secret=not job.is_practice, patience=patience, on_behaviour=seen.append
        )
    except TooSlow:
        metrics.POSTPONED.inc()
        raise
    except Exception as error:
        report = Report.grader_error(problem.slug, problem.version, "native", repr(error))
    kind = "practice" if job.is_practice else "submission"
    about = {kind: job.key, "problem": problem.slug, "regrade": job.regrade is not None}
    metrics.GRADING.labels("regrade" if job.regrade else kind, report.verdict).observe(
        time.perf_counter() - started
    )
    if report.verdict == "grader_error":
        # The cause can quote a secret test, so it goes to the log alone.
        log.error("grader fault", cause=report.message, **about)
        report.message = PRACTICE_FAULT_MESSAGE if job.is_practice else FAULT_MESSAGE
    else:
        log.info(
            "graded", verdict=report.verdict, ms=round((time.perf_counter() - started) * 1000, 1), **about
        )
    return Graded(report, pattern_of(seen[0]) if report.verdict == "failed" else None)
