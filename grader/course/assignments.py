"""An assignment's terms, and how a section, an extension, late days and an exam's clock change them."""

import math
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, Self
from zoneinfo import ZoneInfo

from grader.course.assignment_settings import AssignmentSettings, Dates, LatePolicy

State = Literal["draft", "upcoming", "ready", "open", "late", "closed"]
"""`ready` is an exam that can be started."""

_DAY = timedelta(days=1)
_FAR_FUTURE = datetime(9999, 1, 1, tzinfo=UTC)
_BETWEEN_SECTIONS = re.compile(r"[,;]\s*(?:and\s+)?|\s+and\s+")


@dataclass(frozen=True)
class Rubric:
    """How staff mark one problem. With no points, they only comment."""

    points: float = 0
    from_full: bool = False
    """Whether a mark starts at `points`, for items that take away."""
    anonymous: bool = False
    released: bool = False

    def mark(self, sum_of_items: float) -> float:
        return min(self.points, max(0, self.points * self.from_full + sum_of_items))


@dataclass(frozen=True)
class Assignment:
    """An assignment with its defaults filled in, and its times in UTC."""

    key: str
    """What extensions and exam clocks are stored under. It stays when the id changes."""
    id: str
    title: str
    points: dict[str, float]
    """What each problem is worth, by slug."""
    bonus: frozenset[str] = frozenset()
    rubrics: dict[str, Rubric] = field(default_factory=dict)
    published: bool = True
    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None
    closes_at_due: bool = False
    """No closing time was given, so late days may move it."""
    sections: dict[str, Dates] = field(default_factory=dict)
    late: LatePolicy | None = None
    max_late_days: int | None = None
    attempts: int | None = None
    exam_minutes: float | None = None
    started: datetime | None = None
    """When one person started the exam."""
    hold_results: bool = False
    hints: bool = True
    find_line: bool = True
    solutions: bool = True
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    """Days are counted on this zone's clocks, so one can have 23 or 25 hours."""

    @classmethod
    def of(cls, key: str, settings: AssignmentSettings, zone: ZoneInfo) -> Self:
        """From normalised settings."""
        same = ("id", "published", "opens", "sections", "late", "max_late_days", "attempts", "exam_minutes")
        return cls(
            key=key,
            title=settings.title or settings.id,
            points=settings.problems,
            bonus=frozenset(settings.bonus),
            due=settings.due or settings.closes,
            closes=settings.closes or (None if settings.late else settings.due),
            closes_at_due=not (settings.closes or settings.late),
            hold_results=bool(settings.hold_results),
            zone=zone,
            **{name: getattr(settings, name) for name in (*same, "hints", "find_line", "solutions")},
        )

    @property
    def total(self) -> float:
        """Bonus problems add to a mark, and not to what it is out of."""
        worths = [*self.points.items(), *((slug, rubric.points) for slug, rubric in self.rubrics.items())]
        return sum(worth for slug, worth in worths if slug not in self.bonus)

    @property
    def is_exam(self) -> bool:
        return self.exam_minutes is not None

    def has_opened(self, now: datetime) -> bool:
        return self.published and (self.opens is None or self.opens <= now)

    def has_closed(self, now: datetime) -> bool:
        return self.closes is not None and self.closes < now

    def is_late(self, received: datetime) -> bool:
        grace = timedelta(minutes=self.late.grace_minutes if self.late else 0)
        return self.due is not None and received - grace > self.due

    def state(self, now: datetime) -> State:
        if not self.has_opened(now):
            return "upcoming" if self.published else "draft"
        if self.has_closed(now):
            return "closed"
        if self.is_exam and not self.started:
            return "ready"
        return "late" if self.is_late(now) else "open"

    def days_late(self, received: datetime) -> int:
        """A day that has begun counts in full."""
        if not (self.due and self.is_late(received)):
            return 0
        return max(1, math.ceil(self._by_the_clock(self.due, received) / _DAY))

    def penalty(self, received: datetime) -> float:
        """The percentage lost by work received then."""
        if not (self.late and (days := self.days_late(received))):
            return 0
        return min(100, self.late.percent + days * self.late.percent_per_day)

    def for_section(self, section: str) -> Self:
        """Someone in several sections, as Canvas lists them, has the dates of the one that is due last."""
        if not self.sections:
            return self
        found = [
            self.with_dates(each) for name, each in self.sections.items() if is_in_section(section, name)
        ]
        return max(found, key=lambda terms: terms.due or _FAR_FUTURE, default=self)

    def with_dates(self, dates: Dates) -> Self:
        """A time that is not given stays, except that the closing time moves as far as the due time."""
        terms = replace(self, opens=dates.opens or self.opens)
        follows_closes = self.due is None or self.is_exam
        if due := dates.due or (dates.closes if follows_closes else None):
            terms = terms._due_at(due)
        return replace(terms, closes=dates.closes, closes_at_due=False) if dates.closes else terms

    def extended(self, due: datetime | None, extra_attempts: int = 0, extra_minutes: float = 0) -> Self:
        """The closing time moves as far as the due time. More minutes also keep an exam open that long."""
        terms = replace(self, attempts=self.attempts and self.attempts + extra_attempts)
        if self.exam_minutes and extra_minutes:
            closes = self.closes and min(self.closes, _FAR_FUTURE) + timedelta(minutes=extra_minutes)
            terms = replace(terms, exam_minutes=self.exam_minutes + extra_minutes, due=closes, closes=closes)
        return terms._due_at(due) if due and terms.due and due > terms.due else terms

    def days_later(self, days: int) -> Self:
        return self._due_at(self._later(self.due, days * _DAY)) if self.due and days else self

    def with_late_days(self, days: int) -> Self:
        """Unlike an extension, they do not reach past a closing time that was given."""
        terms = self.days_later(days)
        if self.closes_at_due or not (self.closes and terms.due):
            return terms
        return replace(self, due=min(terms.due, self.closes))

    def timed(self, started: datetime) -> Self:
        """The exam ends when its minutes are up, or when it closes if that is sooner."""
        if self.exam_minutes is None:
            return self
        end = min(started + timedelta(minutes=self.exam_minutes), self.closes or _FAR_FUTURE)
        return replace(self, started=started, due=end, closes=end)

    def _due_at(self, due: datetime) -> Self:
        if self.closes_at_due:
            return replace(self, due=due, closes=due)
        closes = self.closes and self.due and self._later(self.closes, self._by_the_clock(self.due, due))
        return replace(self, due=due, closes=closes and max(closes, due))

    def _later(self, moment: datetime, span: timedelta) -> datetime:
        if span > _FAR_FUTURE - moment:
            return max(moment, _FAR_FUTURE)
        return (moment.astimezone(self.zone) + span).astimezone(UTC)

    def _by_the_clock(self, start: datetime, end: datetime) -> timedelta:
        return end.astimezone(self.zone) - start.astimezone(self.zone)


def listed_sections(cell: str) -> list[str]:
    """The sections that one cell of a roster names."""
    return [name.strip() for name in _BETWEEN_SECTIONS.split(cell) if name.strip()]


def is_in_section(cell: str, name: str) -> bool:
    return _plain(name) in map(_plain, (cell, *listed_sections(cell)))


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
