"""Marks are never stored. They follow from the results, the current policy, extensions and overrides."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, select, true

from grader.course import Course
from grader.course.assignments import DEFAULT_POINTS, Assignment
from grader.server.classroom import people
from grader.server.classroom.people import Person
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import extensions, overrides, results, submissions

Standing = Literal["counts", "waiting", "closed", "over the cap"]


class Attempt(NamedTuple):
    received: datetime
    key: str
    uses_attempt: bool
    verdict: str | None
    score: float | None
    max_score: float | None


class Assessed(NamedTuple):
    attempt: Attempt
    standing: Standing
    points: float | None = None
    penalty: float = 0


class Override(NamedTuple):
    points: float
    reason: str


@dataclass(frozen=True, slots=True)
class Mark:
    """One person's mark for one problem."""

    attempts: list[Assessed]
    override: Override | None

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
        return sum(
            each.attempt.uses_attempt for each in self.attempts if each.standing in ("counts", "waiting")
        )

    @property
    def waiting(self) -> int:
        return sum(each.standing == "waiting" for each in self.attempts)


@dataclass(frozen=True, slots=True)
class Entry:
    """One person's marks for one assignment."""

    terms: Assignment
    extension_reason: str | None
    marks: dict[str, Mark]

    @property
    def points(self) -> float | None:
        return _total([mark.points for mark in self.marks.values()])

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

    @property
    def points(self) -> float | None:
        return _total([entry.points for entry in self.entries])

    def mark(self, slug: str) -> Mark | None:
        return next((entry.marks[slug] for entry in self.entries if slug in entry.marks), None)

    def assessed(self, slug: str, key: str) -> Assessed | None:
        """What one submission earns. None if its problem carries no marks."""
        mark = self.mark(slug)
        return next((each for each in mark.attempts if each.attempt.key == key), None) if mark else None


@dataclass(frozen=True)
class Gradebook:
    assignments: list[Assignment]
    rows: list[Row]

    @property
    def waiting(self) -> int:
        return sum(entry.waiting for row in self.rows for entry in row.entries)


def marked_assignments(course: Course) -> list[Assignment]:
    """In a course with no assignments, each problem is one."""
    return course.assignments or [
        Assignment(slug, problem.title, {slug: DEFAULT_POINTS}) for slug, problem in course.problems.items()
    ]


def assess(attempts: list[Attempt], terms: Assignment, slug: str) -> Iterator[Assessed]:
    """What each attempt earns, oldest first."""
    used = 0
    for attempt in sorted(attempts):
        if terms.has_closed(attempt.received):
            yield Assessed(attempt, "closed")
        elif terms.attempts is not None and used >= terms.attempts:
            yield Assessed(attempt, "over the cap")
        elif attempt.score is None:
            yield Assessed(attempt, "waiting")
        else:
            penalty = terms.penalty(attempt.received)
            share = attempt.score / attempt.max_score if attempt.max_score else attempt.verdict == "passed"
            points = round(terms.points[slug] * share * (100 - penalty) / 100, 2)
            yield Assessed(attempt, "counts", points, penalty)
        used += attempt.uses_attempt


def gradebook(
    connection: Connection, course: Course, *, only: Person | None = None, regraded: str | None = None
) -> Gradebook:
    """Every student's marks, or one person's. `regraded` names a problem whose proposed results to use."""
    attempts = _attempts(connection, only, regraded)
    granted = {
        (row.person_id, row.assignment): row
        for row in connection.execute(select(extensions).where(_belongs(extensions, only)))
    }
    overridden = {
        (row.person_id, row.problem): Override(row.points, row.reason)
        for row in connection.execute(select(overrides).where(_belongs(overrides, only)))
    }

    def entry(person: Person, assignment: Assignment) -> Entry:
        extension = granted.get((person.id, assignment.id))
        terms = assignment.extended(extension.due, extension.extra_attempts) if extension else assignment
        marks = {}
        for slug in terms.points:
            assessed = list(assess(attempts.get((person.id, slug), []), terms, slug))
            marks[slug] = Mark(assessed, overridden.get((person.id, slug)))
        return Entry(terms, extension.reason if extension else None, marks)

    assignments = marked_assignments(course)
    persons = [only] if only else people.students(connection)
    return Gradebook(assignments, [Row(one, [entry(one, each) for each in assignments]) for one in persons])


def _attempts(
    connection: Connection, only: Person | None, regraded: str | None
) -> dict[tuple[int, str], list[Attempt]]:
    outcome = results.c["verdict", "score", "max_score"]
    proposals = {}
    if regraded:
        proposed = select(submissions.c.key, *outcome).join(results).where(results.c.standing == "proposed")
        proposals = {
            key: rest for key, *rest in connection.execute(proposed.where(submissions.c.problem == regraded))
        }
    query = select(*submissions.c["person_id", "problem", "received_at", "key", "uses_attempt"], *outcome)
    found = defaultdict(list)
    for person, slug, *fields in connection.execute(
        query.outerjoin(results, CURRENT_RESULT).where(_belongs(submissions, only))
    ):
        attempt = Attempt(*fields)
        if proposal := proposals.get(attempt.key):
            uses_attempt = attempt.uses_attempt and proposal[0] != "invalid"
            attempt = Attempt(attempt.received, attempt.key, uses_attempt, *proposal)
        found[person, slug].append(attempt)
    return found


def _belongs(table: Table, person: Person | None) -> ColumnElement[bool]:
    return table.c.person_id == person.id if person else true()


def _total(parts: list[float | None]) -> float | None:
    """None, not zero, if nothing has a mark."""
    marked = [part for part in parts if part is not None]
    return round(sum(marked), 2) if marked else None


def show_points(points: float | None, blank: str = "") -> str:
    return blank if points is None else f"{points:.2f}".rstrip("0").rstrip(".")
