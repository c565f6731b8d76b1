"""What an instructor decides about one person. Each decision goes in the log, which that person can read."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from grader.course.assignment_settings import MAX_EXAM_MINUTES, deadline
from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom import audit, gradebook, wording
from grader.server.classroom.marks import round_points
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Accommodation, Circumstances, Extension
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import accommodations, extensions, overrides

MAX_REASON = 1000
MAX_EXTENSION_DAYS = 3660


def assignment_named(policy: Policy, assignment_id: str) -> Assignment:
    for assignment in policy.assignments:
        if assignment.id == assignment_id:
            return assignment
    raise Refusal("The course has no such assignment.", 404)


def combined(theirs: Circumstances, assignment: Assignment, more: Extension, now: datetime) -> Extension:
    """The person's extension with `more` added: attempts and minutes add up, and the later date stands.

    Raises a Refusal if `more` would give them nothing.
    """
    reason, title = checked_reason(more.reason), assignment.title
    if not (more.due or more.extra_attempts or more.extra_minutes):
        raise Refusal("Give a new due time, extra attempts or extra minutes.")
    if more.extra_attempts and assignment.attempts is None:
        raise Refusal(f"{title} has no cap on attempts.")
    if more.extra_minutes and not assignment.is_exam:
        raise Refusal(f"{title} is not a timed exam.")
    old = theirs.extensions.get(assignment.key, Extension(None, 0, 0, ""))
    own = theirs.standing_terms(assignment).extended(old.due)
    due = _new_due(own, more) if more.due else old.due
    minutes = min(old.extra_minutes + more.extra_minutes, MAX_EXAM_MINUTES)
    reasons = (
        old.reason if reason in old.reason.split("; ") else "; ".join(filter(None, [old.reason, reason]))
    )
    new = Extension(due, old.extra_attempts + more.extra_attempts, minutes, reasons)
    _check_usable(theirs, assignment, new, now)
    return new


def extend(
    connection: Connection, actor: Person, person: Person, assignment: Assignment, more: Extension
) -> None:
    theirs = gradebook.circumstances(connection, [person])[person.id]
    new = combined(theirs, assignment, more, utc_now())
    whose = {"person_id": person.id, "assignment": assignment.key}
    connection.execute(delete(extensions).filter_by(**whose))
    connection.execute(insert(extensions), whose | new._asdict())
    granted = wording.extension_terms(new, assignment.zone)
    detail = f"{assignment.title}: {granted}. Reason: {more.reason.strip()}"
    audit.record(connection, actor, person, "Extension", detail)


def withdraw_extension(
    connection: Connection, actor: Person, person: Person, assignment: Assignment, reason: str
) -> None:
    detail = f"{assignment.title}: withdrawn. Reason: {checked_reason(reason)}"
    whose = {"person_id": person.id, "assignment": assignment.key}
    if not connection.execute(delete(extensions).filter_by(**whose)).rowcount:
        raise Refusal(
            "Give a new due time, extra attempts or extra minutes. There is no extension to withdraw."
        )
    audit.record(connection, actor, person, "Extension", detail)


def move_extensions(connection: Connection, actor: Person, old_key: str, assignment: Assignment) -> None:
    """Those of an assignment that is gone. One that the new assignment has for the same person stays."""
    have_one = select(extensions.c.person_id).where(extensions.c.assignment == assignment.key)
    stranded = update(extensions).where(
        extensions.c.assignment == old_key, extensions.c.person_id.not_in(have_one)
    )
    moved = connection.execute(stranded.values(assignment=assignment.key)).rowcount
    audit.record(
        connection, actor, None, "Extensions moved", f"{moved}, from '{old_key}' to {assignment.title}"
    )


def accommodate(connection: Connection, actor: Person, person: Person, wanted: Accommodation) -> None:
    """No reason is asked for: it is often medical, and assistants read the log."""
    connection.execute(delete(accommodations).filter_by(person_id=person.id))
    if wanted != Accommodation():
        connection.execute(insert(accommodations), {"person_id": person.id} | wanted._asdict())
    audit.record(connection, actor, person, "Accommodation", wording.accommodation_terms(wanted) or "none")


def override(
    connection: Connection,
    policy: Policy,
    actor: Person,
    person: Person,
    slug: str,
    *,
    points: float | None,
    reason: str,
) -> None:
    """Sets a mark that no result or penalty changes. With no points, goes back to the graded mark."""
    worth = next((each.points[slug] for each in policy.marked if slug in each.points), None)
    if worth is None:
        raise Refusal("That problem carries no marks.", 404)
    if points is not None and not 0 <= points <= worth:
        raise Refusal(f"The mark must be from 0 to {wording.show_points(worth)}.")
    reason = checked_reason(reason)
    before = _mark(connection, policy, person, slug)
    whose = {"person_id": person.id, "problem": slug}
    withdrawn = connection.execute(delete(overrides).filter_by(**whose)).rowcount
    if points is not None:
        connection.execute(insert(overrides), whose | {"points": round_points(points), "reason": reason})
    elif not withdrawn:
        raise Refusal("Give the points.")
    action = "Override withdrawn" if points is None else "Override"
    detail = f"{slug}: {wording.from_to(before, _mark(connection, policy, person, slug))}. Reason: {reason}"
    audit.record(connection, actor, person, action, detail, problem=slug)


def checked_reason(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_REASON:
        raise Refusal(f"Give a reason, of at most {MAX_REASON} characters. The student sees it.")
    return text.strip()


def _mark(connection: Connection, policy: Policy, person: Person, slug: str) -> float | None:
    mark = gradebook.row_for(connection, policy, person).mark(slug)
    return mark.points if mark else None


def _new_due(own: Assignment, more: Extension) -> datetime:
    if own.due is None or more.due is None:
        raise Refusal(f"{own.title} has no due time to extend.")
    try:
        due = deadline(more.due, own.zone)
    except ValueError as error:
        raise Refusal(f"That due time cannot be used: {error}.") from None
    is_all = not (more.extra_attempts or more.extra_minutes)
    if (due <= own.due and is_all) or (due - own.due).days > MAX_EXTENSION_DAYS:
        present = wording.clock_time(own.due, own.zone)
        raise Refusal(f"An extension must end after {present}, their present due time, and within ten years.")
    return max(due, own.due)


def _check_usable(theirs: Circumstances, assignment: Assignment, new: Extension, now: datetime) -> None:
    """A date may be in the past, for work that is already in. Attempts alone need time to be used in."""
    before = theirs.terms(assignment)
    after = Circumstances(theirs.section, theirs.accommodation, {assignment.key: new}, theirs.exam_starts)
    terms = after.terms(assignment)
    if terms.closes and terms.has_closed(now) and terms.closes == before.closes:
        ended = wording.clock_time(terms.closes, terms.zone)
        remedy = "Give extra minutes, or let them start again" if terms.started else "Give a new due time too"
        raise Refusal(f"{terms.title} closed for them on {ended}, so this would do nothing. {remedy}.")
