"""Extensions and overrides. Each needs a reason, and goes in the log."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert

from grader.course import Course
from grader.course.assignments import Assignment, deadline
from grader.server.classroom import audit, marks
from grader.server.classroom.people import Person
from grader.server.classroom.terms import clock_time
from grader.server.errors import Refusal
from grader.server.storage.tables import extensions, overrides

MAX_REASON = 1000
MAX_EXTENSION_DAYS = 3660


def extend(
    connection: Connection,
    course: Course,
    actor: Person,
    person: Person,
    assignment_id: str,
    *,
    due: datetime | None,
    extra_attempts: int,
    reason: str,
) -> None:
    """Replaces the person's extension. With no due time and no attempts, withdraws it."""
    assignment = next((each for each in course.assignments if each.id == assignment_id), None)
    if assignment is None:
        raise Refusal("The course has no such assignment.", 404)
    reason = _reason(reason)
    granted = []
    if due:
        due = _new_due(course, assignment, due)
        granted.append(f"due {clock_time(due, course)}")
    if extra_attempts:
        if assignment.attempts is None:
            raise Refusal(f"{assignment.title} has no cap on attempts.")
        granted.append(f"extra attempts: {extra_attempts}")
    whose = {"person_id": person.id, "assignment": assignment.id}
    withdrawn = connection.execute(delete(extensions).filter_by(**whose)).rowcount
    if granted:
        terms = {"due": due, "extra_attempts": extra_attempts, "reason": reason}
        connection.execute(insert(extensions), whose | terms)
    elif not withdrawn:
        raise Refusal("Give a new due time, or extra attempts.")
    detail = f"{assignment.title}: {', '.join(granted) or 'withdrawn'}. Reason: {reason}"
    audit.record(connection, actor, person, "Extension", detail)


def override(
    connection: Connection,
    course: Course,
    actor: Person,
    person: Person,
    slug: str,
    *,
    points: float | None,
    reason: str,
) -> None:
    """Sets a mark that no result or penalty changes. With no points, goes back to the graded mark."""
    worth = next(
        (each.points[slug] for each in marks.marked_assignments(course) if slug in each.points), None
    )
    if worth is None:
        raise Refusal("That problem carries no marks.", 404)
    if points is not None and not 0 <= points <= worth:
        raise Refusal(f"The mark must be from 0 to {marks.show_points(worth)}.")
    reason = _reason(reason)
    before = _mark(connection, course, person, slug)
    whose = {"person_id": person.id, "problem": slug}
    withdrawn = connection.execute(delete(overrides).filter_by(**whose)).rowcount
    if points is not None:
        connection.execute(insert(overrides), whose | {"points": abs(round(points, 2)), "reason": reason})
    elif not withdrawn:
        raise Refusal("Give the points.")
    action = "Override withdrawn" if points is None else "Override"
    after = _mark(connection, course, person, slug)
    audit.record(connection, actor, person, action, f"{slug}: {before} → {after}. Reason: {reason}")


def _mark(connection: Connection, course: Course, person: Person, slug: str) -> str:
    mark = marks.gradebook(connection, course, only=person).rows[0].mark(slug)
    return marks.show_points(mark.points if mark else None, "no mark")


def _new_due(course: Course, assignment: Assignment, due: datetime) -> datetime:
    if assignment.due is None:
        raise Refusal(f"{assignment.title} has no due time to extend.")
    try:
        due = deadline(due, course.zone)
    except (ValueError, OverflowError) as error:
        raise Refusal(f"That due time cannot be used: {error}.") from None
    if due <= assignment.due or (due - assignment.due).days > MAX_EXTENSION_DAYS:
        raise Refusal(f"An extension must end after {clock_time(assignment.due, course)}, within ten years.")
    return due


def _reason(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_REASON:
        raise Refusal(f"Give a reason, of at most {MAX_REASON} characters. The student sees it.")
    return text.strip()
