"""Stores results: one current result for a submission, however often it is graded."""

import json
from datetime import timedelta

from sqlalchemy import Connection, bindparam, insert, select, update

from grader.server.classroom import groups
from grader.server.queue.grading import Graded
from grader.server.queue.jobs import Job
from grader.server.storage.columns import utc_now
from grader.server.storage.queries import awaiting_regrade
from grader.server.storage.tables import regrades, results, submissions

LONGEST_WAIT = timedelta(days=1)
FREE_VERDICTS = ("invalid", "grader_error")
"""These use no attempt, whatever a retry or a regrade makes of the submission later."""

_SETTLE = (
    update(submissions)
    .where(
        submissions.c.key == bindparam("submission"),
        submissions.c.state != "graded",
        submissions.c.state != bindparam("outcome"),
    )
    .values(state=bindparam("outcome"), uses_attempt=submissions.c.uses_attempt & bindparam("counts"))
    .returning(submissions.c.id)
)
_RETIRE = (
    update(results)
    .where(results.c.submission_id == bindparam("submission"), results.c.standing == "current")
    .values(standing="replaced")
)
_INSERT = insert(results)


def record(connection: Connection, job: Job, graded: Graded) -> str | None:
    """Returns the report's JSON if it has become the current result; None if it has not."""
    if job.regrade is not None:
        _propose(connection, job.key, job.regrade, graded)
        return None
    report = graded.report
    outcome = "faulted" if report.verdict == "grader_error" else "graded"
    settled = {"submission": job.key, "outcome": outcome, "counts": report.verdict not in FREE_VERDICTS}
    submission = connection.scalar(_SETTLE, settled)
    if outcome == "faulted":
        _back_off(connection, job.key)
    if submission is None:
        return None
    connection.execute(_RETIRE, {"submission": submission})
    return _insert(connection, submission, "current", graded)


def _back_off(connection: Connection, key: str) -> None:
    """The first retry is at the next sweep. Then the wait doubles, from a minute."""
    faulted = update(submissions).where(submissions.c.key == key, submissions.c.state == "faulted")
    count = connection.scalar(faulted.values(faults=submissions.c.faults + 1).returning(submissions.c.faults))
    if count and count > 1:
        wait = min(LONGEST_WAIT, timedelta(minutes=2 ** min(count - 2, 20)))
        connection.execute(faulted.values(retry_at=utc_now() + wait))


def _propose(connection: Connection, key: str, regrade: int, graded: Graded) -> None:
    report = graded.report
    # The lock orders this with other proposals, and with applying or discarding the regrade.
    version = select(regrades.c.problem_version).where(regrades.c.id == regrade).with_for_update()
    if report.verdict == "grader_error" or connection.scalar(version) != report.problem_version:
        return
    wanted = awaiting_regrade(regrade).with_only_columns(submissions.c.id).where(submissions.c.key == key)
    if submission := connection.scalar(wanted):
        _insert(connection, submission, "proposed", graded)


def _insert(connection: Connection, submission: int, standing: str, graded: Graded) -> str:
    report, pattern = graded
    advice = pattern and groups.advice_to(connection, report.problem, report.problem_version, pattern)
    text = groups.report_json(report.to_dict(), advice or None)
    row = {
        "submission_id": submission,
        "standing": standing,
        "graded_at": utc_now(),
        "problem_version": report.problem_version,
        "verdict": report.verdict,
        "score": report.score,
        "max_score": report.max_score,
        "mistake": report.mistake,
        "failed_tests": {t.id: t.title for t in report.tests if t.status not in ("passed", "skipped")},
        "report": text,
        "pattern": None if pattern is None else json.dumps(pattern),
    }
    connection.execute(_INSERT, row)
    return text
