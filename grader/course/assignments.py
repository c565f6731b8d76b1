"""Assignments: groups of problems with times, a late policy and a cap on attempts."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator, model_validator

from grader.course.files import Table

DEFAULT_POINTS = 10.0
Percent = Annotated[float, Field(ge=0, le=100)]
Points = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class LatePolicy(Table):
    percent: Percent = 0
    percent_per_day: Percent = 0
    grace_minutes: int = Field(default=0, ge=0, le=100_000)


class AssignmentSettings(Table):
    """One [[assignments]] table of course.toml. Times without an offset are in the course's zone."""

    id: str = Field(pattern=r"^[a-z0-9]+([-_][a-z0-9]+)*$")
    title: str | None = None
    problems: dict[str, Points] = Field(min_length=1)
    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None
    late: LatePolicy | None = None
    attempts: int | None = Field(default=None, ge=1)

    @field_validator("problems", mode="before")
    @classmethod
    def _equal_points(cls, value: Any) -> Any:
        return dict.fromkeys(map(str, value), DEFAULT_POINTS) if isinstance(value, list) else value

    @field_validator("opens", "due", "closes", mode="before")
    @classmethod
    def _whole_day(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str):
            has_time = ":" in value
            value = datetime.fromisoformat(value) if has_time else date.fromisoformat(value)
        if not isinstance(value, date):
            raise ValueError("write a date and time, such as 2030-01-31T23:59:00")
        if isinstance(value, datetime):
            return value
        return datetime.combine(value, time.min if info.field_name == "opens" else time(23, 59))

    @model_validator(mode="after")
    def _late_needs_due(self) -> Self:
        if self.late and not self.due:
            raise ValueError("a late policy needs a `due` time")
        return self


@dataclass(frozen=True)
class Assignment:
    """An assignment with its defaults filled in, and its times in UTC."""

    id: str
    title: str
    points: dict[str, float]
    """What each problem is worth, by slug."""
    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None
    late: LatePolicy | None = None
    attempts: int | None = None
    zone: tzinfo = UTC
    """Days are counted on this zone's clocks, so one can have 23 or 25 hours."""

    @property
    def total(self) -> float:
        return sum(self.points.values())

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now

    def has_closed(self, now: datetime) -> bool:
        return self.closes is not None and self.closes < now

    def is_late(self, received: datetime) -> bool:
        grace = timedelta(minutes=self.late.grace_minutes if self.late else 0)
        return self.due is not None and received > self.due + grace

    def penalty(self, received: datetime) -> float:
        """The percentage lost by work received then. A day that has begun counts in full."""
        if not (self.due and self.late and self.is_late(received)):
            return 0
        days = max(1, math.ceil(self._by_the_clock(self.due, received) / timedelta(days=1)))
        return min(100, self.late.percent + days * self.late.percent_per_day)

    def extended(self, due: datetime | None, extra_attempts: int) -> Self:
        """The terms for someone with an extension. The closing time moves as far as the due time."""
        terms = replace(self, attempts=self.attempts and self.attempts + extra_attempts)
        if not (due and self.due and due > self.due):
            return terms
        closes = self.closes and self.closes.astimezone(self.zone) + self._by_the_clock(self.due, due)
        return replace(terms, due=due, closes=closes and max(closes.astimezone(UTC), due))

    def _by_the_clock(self, start: datetime, end: datetime) -> timedelta:
        return end.astimezone(self.zone) - start.astimezone(self.zone)


def to_utc(moment: datetime, zone: ZoneInfo | None) -> datetime:
    """Raises ValueError where a clock's reading does not name exactly one instant."""
    if moment.tzinfo is None:
        if zone is None:
            raise ValueError('the course needs a time zone, such as timezone = "America/Chicago"')
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(f"the clocks change around {moment:%Y-%m-%d %H:%M} in {zone}; pick another time")
    return moment.astimezone(UTC)


def deadline(moment: datetime, zone: ZoneInfo | None) -> datetime:
    """As `to_utc`, except that 23:59 means the very end of the day, as people intend it."""
    if moment.time() == time(23, 59):
        moment = moment.replace(second=59, microsecond=999_999)
    return to_utc(moment, zone)


def resolve(settings: AssignmentSettings, zone: ZoneInfo | None) -> Assignment:
    opens = settings.opens and to_utc(settings.opens, zone)
    due = settings.due and deadline(settings.due, zone)
    closes = settings.closes and deadline(settings.closes, zone)
    times = [moment for moment in (opens, due, closes) if moment]
    if times != sorted(times):
        raise ValueError("`opens`, `due` and `closes` must be in that order")
    return Assignment(
        id=settings.id,
        title=settings.title or settings.id,
        points=settings.problems,
        opens=opens,
        due=due or closes,
        closes=closes or (None if settings.late else due),
        late=settings.late,
        attempts=settings.attempts,
        zone=zone or UTC,
    )
