"""Changes to the policy: what each would do to marks, and making it."""

from dataclasses import dataclass
from typing import Literal
from zoneinfo import available_timezones

from pydantic import BaseModel
from sqlalchemy import Connection

from grader.course import Course
from grader.course.assignment_settings import AssignmentSettings, LateDays
from grader.course.policy import check_assignment
from grader.server.classroom import audit, gradebook, people, policies, policy_text, policy_warnings
from grader.server.classroom.gradebook import MarkChange
from grader.server.classroom.people import Person
from grader.server.classroom.policy_document import COURSE, PolicyDocument, Values
from grader.server.errors import Refusal


class Change(BaseModel):
    """What an instructor asks for. It travels from the preview to Apply in a form."""

    kind: Literal["create", "edit", "delete", "use file", "keep page"]
    key: str = COURSE
    values: Values = {}
    seen: Values = {}
    """What was in force for the keys of `values`, when the instructor began."""


class _CourseWide(BaseModel):
    timezone: str
    late_days: LateDays
    order: list[str]


@dataclass(frozen=True)
class Preview:
    summary: list[str]
    marks: list[MarkChange]
    warnings: list[str]


def changed(document: PolicyDocument, change: Change) -> PolicyDocument:
    """Raises a Refusal if the result would be no valid policy."""
    key = document.new_key(str(change.values.get("id"))) if change.kind == "create" else change.key
    current = document.values(key)
    if change.kind in ("use file", "keep page"):
        return document.settled(key, use_file=change.kind == "use file")
    if change.kind != "create" and current is None:
        raise Refusal("That assignment has been deleted.", 404)
    if change.kind == "delete" and key != COURSE:
        return document.without(key)
    if any((current or {}).get(name) != value for name, value in change.seen.items()):
        raise Refusal(
            "Someone has changed this since you opened it. Open it again, to see their change.", 409
        )
    try:
        checked = _checked(document, key, (current or {}) | change.values)
    except ValueError as error:
        raise Refusal(policy_text.fault(error)) from None
    return document.edited(key, checked)


def preview(connection: Connection, new: PolicyDocument) -> Preview:
    old = policies.document(connection)
    known = policy_warnings.warnings(connection, old)
    warnings = [warning for warning in policy_warnings.warnings(connection, new) if warning not in known]
    return Preview(policy_text.summary(old, new), _marks(connection, old, new), warnings)


def apply(connection: Connection, actor: Person | None, new: PolicyDocument, action: str) -> None:
    """Use it in `write_alone`, within `mark_changes.logged`."""
    old = policies.document(connection)
    if new.model_dump_json() == old.model_dump_json():
        return
    if policies.is_stored(connection):
        for line in policy_text.summary(old, new):
            audit.record(connection, actor, None, action, line)
    policies.store(connection, new)


def adopt(connection: Connection, actor: Person | None, course: Course) -> None:
    """Takes in a course's course.toml. Use it in `write_alone`."""
    apply(connection, actor, policies.document(connection).with_file(course), "Read from course.toml")


def _checked(document: PolicyDocument, key: str, values: Values) -> Values:
    """In the form in which they are stored. Raises ValueError."""
    assignments = document.assignments()
    if key == COURSE:
        if str(values["timezone"]) not in available_timezones():
            raise ValueError(f"'{values['timezone']}' is not a time zone, such as America/Chicago")
        return _CourseWide.model_validate(values).model_dump()
    settings = AssignmentSettings.model_validate(values)
    if any(moment and moment.tzinfo is None for moment in settings.times):
        raise ValueError("a time has no zone")
    # Problems that have left the course keep their marks, and so may stay.
    slugs = document.problems.keys() | (assignments.pop(key).problems.keys() if key in assignments else set())
    check_assignment(settings, assignments.values(), slugs)
    return settings.model_dump(mode="json")


def _marks(connection: Connection, old: PolicyDocument, new: PolicyDocument) -> list[MarkChange]:
    """As students see them."""
    before, after = old.policy().for_students, new.policy().for_students
    if before == after:
        return []
    students = people.students(connection)
    records = gradebook.records(connection, students)
    return gradebook.differences(*(gradebook.worked_out(each, students, records) for each in (before, after)))
