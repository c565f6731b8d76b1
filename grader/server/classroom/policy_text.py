"""The policy as text: as TOML, and what differs between two versions of it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit
from pydantic import ValidationError

from grader.course.assignment_settings import AssignmentSettings, LatePolicy, as_written
from grader.course.files import findings_of
from grader.server.classroom.policy_document import COURSE, PolicyDocument, Values
from grader.server.classroom.wording import clock_time, late_policy, show_points

LABELS = {
    "max_late_days": "most late days",
    "exam_minutes": "exam's minutes",
    "hold_results": "results held",
    "find_line": "line search",
    "late": "late policy",
    "late_days": "late days",
    "timezone": "time zone",
}
_TIMES = ("opens", "due", "closes")


def as_toml(document: PolicyDocument) -> str:
    """What takes the place of `timezone`, `late_days` and the [[assignments]] of course.toml."""
    policy = document.policy()
    in_force = {assignment.key: assignment.points for assignment in policy.assignments}
    tables = tomlkit.aot()
    for key, settings in document.assignments().items():
        if points := in_force[key]:
            kept = {"problems": points, "bonus": [slug for slug in settings.bonus if slug in points]}
            tables.append(_table(settings.model_copy(update=kept), policy.zone))
    top = {"timezone": str(policy.zone), "late_days": policy.late_days}
    return tomlkit.dumps(top | ({"assignments": tables} if tables else {}))


def _table(settings: AssignmentSettings, zone: ZoneInfo) -> dict[str, Any]:
    values = settings.model_dump(exclude_defaults=True)
    if settings.hold_results == (settings.exam_minutes is not None):
        del values["hold_results"]
    first = {name: values[name] for name in ("id", "title", "problems") if name in values}
    return {name: _toml_value(value, zone) for name, value in (first | values).items()}


def _toml_value(value: Any, zone: ZoneInfo) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _toml_value(each, zone) for name, each in value.items()})
        return table
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return as_written(value, zone) if isinstance(value, datetime) else value


def summary(old: PolicyDocument, new: PolicyDocument) -> list[str]:
    """A line for each assignment that differs."""
    lines = []
    for key in dict.fromkeys([COURSE, *new.assignments(), *old.assignments()]):
        before, after = old.values(key), new.values(key)
        if key == COURSE:  # An assignment that comes or goes does not change the order of the others.
            kept = old.assignments().keys() & new.assignments().keys()
            before, after = (
                each.course_wide | {"order": [key for key in each.assignments() if key in kept]}
                for each in (old, new)
            )
        if after is None:
            lines.append(f"{title_of(old, key)}: deleted")
        elif before is None:
            stated = AssignmentSettings.model_validate(after).model_dump(mode="json", exclude_defaults=True)
            given = {name: value for name, value in stated.items() if name != "title"}
            parts = [f"{label(name)} {shown(new, name, value)}" for name, value in given.items()]
            lines.append(f"{title_of(new, key)}: new, with {'; '.join(parts)}")
        elif parts := [f"{what} {was} → {now}" for what, was, now in compared(new, before, after)]:
            lines.append(f"{title_of(new, key)}: {'; '.join(parts)}")
    return lines


def compared(document: PolicyDocument, one: Values, other: Values) -> Iterator[tuple[str, str, str]]:
    """For each key that differs: its name, and the two values."""
    for name, value in other.items():
        if one.get(name) != value:
            yield label(name), shown(document, name, one.get(name)), shown(document, name, value)


def title_of(document: PolicyDocument, key: str) -> str:
    values = document.values(key) or document.file.get(key, {})
    return "The course" if key == COURSE else str(values.get("title") or values.get("id") or key)


def label(name: str) -> str:
    return LABELS.get(name, name)


def shown(document: PolicyDocument, name: str, value: Any) -> str:
    if value is None or value in ([], {}):
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in _TIMES:
        return clock_time(datetime.fromisoformat(value), ZoneInfo(document.course_wide["timezone"]))
    if name == "late":
        return late_policy(LatePolicy(**value)).removeprefix("Late work ")
    if name == "problems":
        return ", ".join(f"{slug} ({show_points(worth)})" for slug, worth in value.items())
    if name == "sections":
        return ", ".join(f"{section} ({_dates(document, dates)})" for section, dates in value.items())
    if name == "order":
        return ", ".join(title_of(document, key) for key in value)
    return ", ".join(value) if isinstance(value, list) else str(value)


def _dates(document: PolicyDocument, dates: Values) -> str:
    return "; ".join(f"{name} {shown(document, name, dates[name])}" for name in _TIMES if dates.get(name))


def fault(error: ValueError) -> str:
    """Why settings were refused, as a sentence."""
    text = "; ".join(findings_of(error)) if isinstance(error, ValidationError) else str(error)
    return f"This cannot be saved: {text.replace('`', '')}."
