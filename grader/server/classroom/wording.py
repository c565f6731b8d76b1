"""Times, marks and terms in words, for the pages and the log."""

from datetime import datetime, tzinfo

from grader.course.assignment_settings import LatePolicy
from grader.server.classroom.marks import round_points
from grader.server.classroom.terms import Accommodation, Extension


def clock_time(moment: datetime, zone: tzinfo, *, seconds: bool = False) -> str:
    """A time as the course's clocks show it."""
    return moment.astimezone(zone).strftime(f"%a %d %b %Y, %H:%M{':%S' if seconds else ''} %Z")


def show_points(points: float | None, blank: str = "") -> str:
    return blank if points is None else f"{round_points(points):.2f}".rstrip("0").rstrip(".")


def from_to(before: float | None, after: float | None) -> str:
    return f"{show_points(before, 'no mark')} → {show_points(after, 'no mark')}"


def counted(number: float, noun: str) -> str:
    return f"{show_points(number)} {noun}{'' if number == 1 else 's'}"


def late_policy(late: LatePolicy | None) -> str:
    if late is None:
        return ""
    parts = [f"{show_points(late.percent)}%"] * bool(late.percent)
    parts += [f"{show_points(late.percent_per_day)}% for each day begun"] * bool(late.percent_per_day)
    grace = f", after {counted(late.grace_minutes, 'minute')} of grace" * bool(late.grace_minutes and parts)
    return f"Late work loses {' plus '.join(parts) or 'nothing'}{grace}"


def extension_terms(extension: Extension, zone: tzinfo) -> str:
    parts = [f"due {clock_time(extension.due, zone)}"] if extension.due else []
    parts += [f"extra attempts: {extension.extra_attempts}"] * bool(extension.extra_attempts)
    parts += [f"extra minutes: {extension.extra_minutes}"] * bool(extension.extra_minutes)
    return ", ".join(parts)


def accommodation_terms(accommodation: Accommodation) -> str:
    days, factor, late_days = accommodation
    parts = [f"{counted(days, 'extra day')} for each assignment"] * bool(days)
    parts += [f"{factor:g} times as long in exams"] * (factor != 1)
    parts += [counted(late_days, "extra late day")] * bool(late_days)
    return ", ".join(parts)
