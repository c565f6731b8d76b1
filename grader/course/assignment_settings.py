"""An assignment as it is written down: one [[assignments]] table of course.toml."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator

from grader.course.files import Table

DEFAULT_POINTS = 10.0
MAX_LATE_DAYS = 365
MAX_EXAM_MINUTES = 30 * 24 * 60
END_OF_DAY = time(23, 59, 59, 999_999)
Percent = Annotated[float, Field(ge=0, le=100)]
Points = Annotated[float, Field(gt=0, le=1e12)]
LateDays = Annotated[int, Field(ge=0, le=MAX_LATE_DAYS)]


class LatePolicy(Table):
    percent: Percent = 0
    percent_per_day: Percent = 0
    grace_minutes: int = Field(default=0, ge=0, le=100_000)


class Dates(Table):
    """Times without an offset are in the course's zone."""

    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None

    @field_validator("opens", "due", "closes", mode="before")
    @classmethod
    def _whole_day(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str):
            has_time = ":" in value
            value = datetime.fromisoformat(value) if has_time else date.fromisoformat(value)
        if value is None or isinstance(value, datetime):
            return value
        if not isinstance(value, date):
            raise ValueError("write a date and time, such as 2030-01-31T23:59:00")
        return datetime.combine(value, time.min if info.field_name == "opens" else time(23, 59))

    def in_utc(self, zone: ZoneInfo | None) -> Self:
        """With each time as the instant that it means. Raises ValueError if it means none."""
        instants = {
            "opens": self.opens and to_utc(self.opens, zone),
            "due": self.due and deadline(self.due, zone),
            "closes": self.closes and deadline(self.closes, zone),
        }
        return self.model_copy(update=instants)


class AssignmentSettings(Dates):
    id: str = Field(pattern=r"^[a-z0-9]+([-_][a-z0-9]+)*$")
    title: str | None = None
    problems: dict[str, Points] = Field(min_length=1)
    bonus: list[str] = Field(default=[])
    published: bool = True
    sections: dict[str, Dates] = Field(default={})
    late: LatePolicy | None = None
    max_late_days: LateDays | None = None
    attempts: int | None = Field(default=None, ge=1)
    exam_minutes: int | None = Field(default=None, ge=1, le=MAX_EXAM_MINUTES)
    hold_results: bool | None = None
    """By default, those of an exam are held."""
    hints: bool = True
    find_line: bool = True
    solutions: bool = True

    @field_validator("problems", mode="before")
    @classmethod
    def _equal_points(cls, value: Any) -> Any:
        return dict.fromkeys(map(str, value), DEFAULT_POINTS) if isinstance(value, list) else value

    @property
    def times(self) -> list[datetime | None]:
        every: list[Dates] = [self, *self.sections.values()]
        return [moment for dates in every for moment in (dates.opens, dates.due, dates.closes)]

    def in_utc(self, zone: ZoneInfo | None) -> Self:
        sections = {name: dates.in_utc(zone) for name, dates in self.sections.items()}
        return super().in_utc(zone).model_copy(update={"sections": sections})

    def normalised(self, zone: ZoneInfo | None) -> Self:
        """In UTC and with defaults filled in, so that two which mean the same are equal."""
        defaults = {
            "title": self.title or self.id,
            "bonus": sorted(set(self.bonus)),
            "hold_results": self.exam_minutes is not None if self.hold_results is None else self.hold_results,
        }
        return self.in_utc(zone).model_copy(update=defaults)


def to_utc(moment: datetime, zone: ZoneInfo | None) -> datetime:
    """Raises ValueError where a clock's reading does not name exactly one instant."""
    if moment.tzinfo is None:
        if zone is None:
            raise ValueError('the course needs a time zone, such as timezone = "America/Chicago"')
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(f"the clocks change around {moment:%Y-%m-%d %H:%M} in {zone}; pick another time")
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError(f"the year {moment.year} is too far away") from None


def deadline(moment: datetime, zone: ZoneInfo | None) -> datetime:
    """As `to_utc`, except that 23:59 means the very end of the day, as people intend it."""
    if moment.time() == time(23, 59):
        moment = datetime.combine(moment, END_OF_DAY, moment.tzinfo)
    return to_utc(moment, zone)


def as_written(moment: datetime, zone: ZoneInfo) -> datetime:
    """The reverse of `deadline`. It keeps an offset only where the clocks show that time twice."""
    local = moment.astimezone(zone)
    if local.time() == END_OF_DAY:
        local = local.replace(second=0, microsecond=0)
    is_repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return datetime.fromisoformat(local.isoformat()) if is_repeated else local.replace(tzinfo=None)
