"""Marks are never stored. They are a pure function of the policy and of one person's record."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Circumstances, Extension

Standing = Literal["counts", "waiting", "not loaded", "before the start", "closed", "over the cap"]
NEVER = datetime.max.replace(tzinfo=UTC)


class Attempt(NamedTuple):
    received: datetime
    key: str
    uses_attempt: bool
    verdict: str | None
    score: float | None
    max_score: float | None
    is_practice: bool = False
    """No assignment was open to it when it was received."""


class Assessed(NamedTuple):
    attempt: Attempt
    standing: Standing
    points: float | None = None
    penalty: float = 0
    used_attempt: bool = False


class Override(NamedTuple):
    points: float
    reason: str


@dataclass(slots=True)
class Record:
    """All that is stored about one person and decides their marks. The dicts are by problem."""

    circumstances: Circumstances = field(default_factory=Circumstances)
    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    overrides: dict[str, Override] = field(default_factory=dict)
    rubric_sums: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Mark:
    """One person's mark for one problem."""

    attempts: list[Assessed]
    override: Override | None
    rubric: float | None = None
    """Beside `points`, which are the tests'. Lateness does not lower it."""

    @property
    def best(self) -> Assessed | None:
        """The earliest of the attempts that earn most."""
        counting = (each for each in self.attempts if each.standing == "counts")
        return max(counting, key=lambda each: each.points or 0, default=None)

    @property
    def points(self) -> float | None:
        decisive = self.override or self.best
        return decisive.points if decisive else None

    @property
    def used(self) -> int:
        return sum(each.used_attempt for each in self.attempts)

    @property
    def waiting(self) -> int:
        return sum(each.standing == "waiting" for each in self.attempts)


@dataclass(frozen=True, slots=True)
class Entry:
    """One person's marks for one assignment."""

    own_terms: Assignment
    terms: Assignment
    """The same, with the late days that it uses."""
    extension: Extension | None
    marks: dict[str, Mark]
    late_days: int = 0

    @property
    def points(self) -> float | None:
        return total(part for mark in self.marks.values() for part in (mark.points, mark.rubric))

    @property
    def late(self) -> bool:
        return any(not mark.override and mark.best and mark.best.penalty for mark in self.marks.values())

    @property
    def overridden(self) -> bool:
        return any(mark.override for mark in self.marks.values())

    @property
    def waiting(self) -> int:
        return sum(mark.waiting for mark in self.marks.values())


@dataclass(frozen=True, slots=True)
class Row:
    person: Person
    entries: list[Entry]
    circumstances: Circumstances
    late_day_budget: int

    @property
    def points(self) -> float | None:
        return total(entry.points for entry in self.entries)

    @property
    def late_days_left(self) -> int:
        return self.late_day_budget - sum(entry.late_days for entry in self.entries)

    def entry(self, slug: str) -> Entry | None:
        return next((entry for entry in self.entries if slug in entry.marks), None)

    def mark(self, slug: str) -> Mark | None:
        entry = self.entry(slug)
        return entry.marks[slug] if entry else None

    def assessed(self, slug: str, key: str) -> Assessed | None:
        """What one submission earns. None if its problem carries no marks."""
        mark = self.mark(slug)
        return next((each for each in mark.attempts if each.attempt.key == key), None) if mark else None


def row_of(policy: Policy, person: Person, record: Record) -> Row:
    """Late days go to assignments in the order in which they are due."""
    circumstances = record.circumstances
    left = budget = policy.late_days + circumstances.accommodation.extra_late_days
    own = [circumstances.terms(assignment) for assignment in policy.marked]
    entries = {}
    for terms in sorted(own, key=lambda terms: terms.due or NEVER):
        entries[terms.key] = entry = _best_entry(terms, record, late_days_allowed(terms, left))
        left -= entry.late_days
    return Row(person, [entries[terms.key] for terms in own], circumstances, budget)


def late_days_allowed(terms: Assignment, left: int) -> int:
    if terms.is_exam or terms.due is None:
        return 0
    return left if terms.max_late_days is None else min(left, terms.max_late_days)


def _best_entry(terms: Assignment, record: Record, allowed: int) -> Entry:
    """Uses the fewest late days that give the best mark."""
    best = _entry(terms, record, 0)
    if not allowed:
        return best
    lateness = [
        terms.days_late(each.received) for slug in terms.points for each in record.attempts.get(slug, ())
    ]
    for days in range(1, min(allowed, max(lateness, default=0)) + 1):
        entry = _entry(terms, record, days)
        if _merit(entry) > _merit(best):
            best = entry
    return best


def _merit(entry: Entry) -> float:
    """While results are held, any work counts as right: the use of a late day must not give a score away."""
    if not entry.terms.hold_results:
        return entry.points or 0
    attempts = (each for mark in entry.marks.values() for each in mark.attempts)
    return sum(100 - each.penalty for each in attempts if each.standing == "counts")


def _entry(own: Assignment, record: Record, late_days: int) -> Entry:
    terms = own.with_late_days(late_days) if late_days else own
    marks = {
        slug: Mark(
            list(assess(record.attempts.get(slug, []), terms, slug)),
            record.overrides.get(slug),
            _rubric_mark(terms, record, slug),
        )
        for slug in terms.points
    }
    return Entry(own, terms, record.circumstances.extensions.get(terms.key), marks, late_days)


def _rubric_mark(terms: Assignment, record: Record, slug: str) -> float | None:
    is_marked = slug in terms.rubrics and slug in record.rubric_sums
    return round_points(terms.rubrics[slug].mark(record.rubric_sums[slug])) if is_marked else None


def assess(attempts: list[Attempt], terms: Assignment, slug: str) -> Iterator[Assessed]:
    """What each attempt earns, oldest first.

    Practice uses no attempt. It earns marks once an assignment or an extension covers it, but no more of it
    does than the cap allows.
    """
    used = practised = 0
    for attempt in sorted(attempts):
        is_practice = attempt.is_practice or not terms.has_opened(attempt.received)
        if terms.is_exam and (terms.started is None or attempt.received < terms.started):
            yield Assessed(attempt, "before the start")
        elif terms.has_closed(attempt.received):
            yield Assessed(attempt, "closed")
        elif attempt.verdict == "invalid":
            yield Assessed(attempt, "not loaded")
        elif terms.attempts is not None and used + practised * is_practice >= terms.attempts:
            yield Assessed(attempt, "over the cap")
        else:
            uses = attempt.uses_attempt and not is_practice
            used, practised = used + uses, practised + (attempt.uses_attempt and is_practice)
            if attempt.score is None:
                yield Assessed(attempt, "waiting", used_attempt=uses)
            else:
                share = (
                    attempt.score / attempt.max_score if attempt.max_score else attempt.verdict == "passed"
                )
                penalty = terms.penalty(attempt.received)
                yield Assessed(attempt, "counts", earned(terms.points[slug] * share, penalty), penalty, uses)


def earned(points: float, penalty: float) -> float:
    return round_points(points * (100 - penalty) / 100)


def round_points(points: float) -> float:
    """To two decimals, and halves go up. The small term is for a half that binary puts just below."""
    return math.floor(points * 100 + 0.5 + 1e-7) / 100


def total(parts: Iterable[float | None]) -> float | None:
    """None, not zero, if nothing has a mark."""
    marked = [part for part in parts if part is not None]
    return round_points(sum(marked)) if marked else None
