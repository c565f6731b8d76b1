"""When a reference solution may be shown."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection

from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom import gradebook, people
from grader.server.classroom.marks import late_days_allowed
from grader.server.classroom.terms import Circumstances


def released_references(policy: Policy, now: datetime, connection: Connection | None = None) -> set[str]:
    """The problems that nobody can still earn marks for. Without a database, extensions are unknown."""
    known = gradebook.circumstances(connection, people.students(connection)) if connection else {}
    withheld = [each for each in policy.assignments if not _is_over(policy, each, known.values(), now)]
    return set(policy.problems) - {slug for assignment in withheld for slug in assignment.points}


def _is_over(policy: Policy, assignment: Assignment, known: Collection[Circumstances], now: datetime) -> bool:
    """Late days are taken to be unspent."""
    if not assignment.published or not assignment.solutions or assignment.hold_results:
        return False
    for theirs in [*map(Circumstances, ["", *assignment.sections]), *known]:
        terms = theirs.terms(assignment)
        days = late_days_allowed(terms, policy.late_days + theirs.accommodation.extra_late_days)
        if not terms.with_late_days(days).has_closed(now):
            return False
    return True
