"""What an assignment's times and limits are for one person."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from grader.course.assignments import Assignment


class Extension(NamedTuple):
    due: datetime | None
    extra_attempts: int
    extra_minutes: int
    reason: str


class Accommodation(NamedTuple):
    """Stands for every assignment."""

    extra_days: int = 0
    time_factor: float = 1
    extra_late_days: int = 0


@dataclass(slots=True)
class Circumstances:
    """All that makes one person's terms differ from the policy's. The dicts are by assignment key."""

    section: str = ""
    accommodation: Accommodation = field(default_factory=Accommodation)
    extensions: dict[str, Extension] = field(default_factory=dict)
    exam_starts: dict[str, datetime] = field(default_factory=dict)

    def terms(self, assignment: Assignment) -> Assignment:
        """Before late days, which depend on the person's results."""
        terms = self.standing_terms(assignment)
        if extension := self.extensions.get(assignment.key):
            terms = terms.extended(extension.due, extension.extra_attempts, extension.extra_minutes)
        started = self.exam_starts.get(assignment.key)
        return terms.timed(started) if started else terms

    def standing_terms(self, assignment: Assignment) -> Assignment:
        """By section and accommodation alone. Extra days do not move an exam."""
        terms = assignment.for_section(self.section)
        if terms.exam_minutes is None:
            return terms.days_later(self.accommodation.extra_days)
        return terms.extended(None, extra_minutes=terms.exam_minutes * (self.accommodation.time_factor - 1))
