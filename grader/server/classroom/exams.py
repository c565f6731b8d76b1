"""The clocks of timed exams. The server keeps each as the time at which it was started."""

from sqlalchemy import Connection, delete, insert

from grader.course.assignments import Assignment
from grader.server.classroom import audit, gradebook, people
from grader.server.classroom.decisions import checked_reason
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import exam_starts


def start(connection: Connection, person: Person, exam: Assignment) -> None:
    """Starting again, as from a second device, leaves the clock as it is."""
    people.lock(connection, person)
    terms, now = gradebook.circumstances(connection, [person])[person.id].terms(exam), utc_now()
    if terms.started:
        return
    if not terms.is_exam:
        raise Refusal(f"{exam.title} is not a timed exam.", 409)
    if terms.state(now) != "ready":
        raise Refusal(f"{exam.title} has {'closed' if terms.has_closed(now) else 'not opened yet'}.", 403)
    connection.execute(
        insert(exam_starts), {"person_id": person.id, "assignment": exam.key, "started_at": now}
    )
    audit.record(connection, person, person, "Exam started", exam.title)


def reset(connection: Connection, actor: Person, person: Person, exam: Assignment, reason: str) -> None:
    """What they handed in before their next start is kept, and earns nothing."""
    detail = f"{exam.title}. Reason: {checked_reason(reason)}"
    if not connection.execute(
        delete(exam_starts).filter_by(person_id=person.id, assignment=exam.key)
    ).rowcount:
        raise Refusal(f"{person.name} has not started {exam.title}.", 409)
    audit.record(connection, actor, person, "Exam reset", detail)
