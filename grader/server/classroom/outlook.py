"""What a submission would earn, if it were received now."""

from dataclasses import dataclass
from datetime import datetime

from grader.course.assignments import Assignment, State
from grader.server.classroom.marks import NEVER, Entry, Row, earned, late_days_allowed


@dataclass(frozen=True)
class Outlook:
    entry: Entry
    terms: Assignment
    """With the late days that such a submission would use."""
    state: State
    late_days: int
    """Those that it would use, beyond those that the assignment has used."""
    penalty: float
    is_capped: bool

    @property
    def counts(self) -> bool:
        return self.state in ("open", "late")

    def attempts_left(self, slug: str) -> int | None:
        """None if there is no cap. There is none for staff, nor for practice after the closing time."""
        if self.terms.attempts is None or self.state == "closed" or not self.is_capped:
            return None
        return max(0, self.terms.attempts - self.entry.marks[slug].used - self._spent_in_vain(slug))

    def _spent_in_vain(self, slug: str) -> int:
        """Late attempts that raised no mark got no late day, and so stand as closed. They were attempts."""
        closed = (each.attempt for each in self.entry.marks[slug].attempts if each.standing == "closed")
        return sum(each.uses_attempt and not each.is_practice for each in closed)

    def earns(self, slug: str) -> float:
        """At most: for right code."""
        if not self.counts or self.attempts_left(slug) == 0:
            return 0
        return earned(self.terms.points[slug], self.penalty)


def outlook(row: Row, entry: Entry, now: datetime) -> Outlook:
    """It counts only on late days that no other assignment is using."""
    own = entry.own_terms
    allowed = late_days_allowed(own, row.late_days_left + entry.late_days)
    days = min(own.days_late(now), allowed)
    terms = own.with_late_days(days)
    if terms.has_closed(now) or (not own.has_closed(now) and terms.penalty(now) == own.penalty(now)):
        days, terms = 0, own
    state = "late" if days else terms.state(now)
    more_days = max(0, days - entry.late_days)
    return Outlook(entry, terms, state, more_days, terms.penalty(now), is_capped=not row.person.is_staff)


def by_date(row: Row, now: datetime) -> list[Outlook]:
    return [
        outlook(row, entry, now)
        for entry in sorted(row.entries, key=lambda each: each.own_terms.due or NEVER)
    ]
