"""Takes a submission in, or refuses it before anything is stored."""

from datetime import timedelta

from sqlalchemy import Connection, bindparam, func, insert, select

from grader.server.classroom import gradebook, people, policies
from grader.server.classroom.outlook import outlook
from grader.server.errors import Refusal
from grader.server.queue.jobs import IS_PENDING, Handin, Job, lane_of
from grader.server.storage.tables import submissions

MAX_QUEUE = 2000
MAX_PENDING_EACH = 5
MAX_HOURLY_EACH = 600

# Built once: making a statement costs more than running it.
_DEPTH = select(func.count()).where(IS_PENDING)
_OWN = select(
    func.count().filter(IS_PENDING), func.count().filter(submissions.c.received_at > bindparam("since"))
).where(submissions.c.person_id == bindparam("person"))
_INSERT = insert(submissions)


def accept(connection: Connection, handin: Handin, max_queue: int) -> Job:
    person = handin.person
    pending = 0 if person.is_local else _check_share(connection, handin)
    is_practice = not _counts(connection, handin, pending)
    if connection.execute(_DEPTH).scalar_one() >= max_queue:
        raise Refusal("The grading queue is full. Submit again in a moment.", 429, retry_after=5)
    row = {"key": handin.key, "person_id": person.id, "problem": handin.problem, "code": handin.code}
    receipt = {"received_at": handin.received, "idempotency_key": handin.idempotency_key}
    standing = {"state": "queued", "uses_attempt": True, "is_practice": is_practice}
    connection.execute(_INSERT, row | receipt | standing)
    return Job(handin.key, lane_of(handin.key, person.key, local=person.is_local))


def _check_share(connection: Connection, handin: Handin) -> int:
    """Returns how many of the person's submissions are waiting for a result."""
    # One person's submissions take turns here, so that two at once cannot both use the last attempt.
    people.lock(connection, handin.person)
    last_hour = {"person": handin.person.id, "since": handin.received - timedelta(hours=1)}
    pending, recent = connection.execute(_OWN, last_hour).one()
    if pending >= MAX_PENDING_EACH:
        message = f"You have {pending} submissions waiting. Submit again when one has been graded."
        raise Refusal(message, 429, retry_after=2)
    if recent >= MAX_HOURLY_EACH:
        raise Refusal(f"You have submitted {recent} times within an hour, the limit.", 429, retry_after=60)
    return int(pending)


def _counts(connection: Connection, handin: Handin, pending: int) -> bool:
    """Whether an assignment is open to the submission. Raises a Refusal if its attempts are used up."""
    policy = policies.current(connection)
    if handin.person.is_staff or policy.assignment_of(handin.problem) is None:
        return False
    row = gradebook.row_for(connection, policy, handin.person)
    entry = row.entry(handin.problem)
    if entry is None or not (ahead := outlook(row, entry, handin.received)).counts:
        return False
    if ahead.attempts_left(handin.problem) == 0:
        message = f"You have no attempts left at this problem: the limit is {ahead.terms.attempts}."
        if pending:
            message += " A submission that is still waiting gives its attempt back if it does not load."
        raise Refusal(message, 403)
    return True
