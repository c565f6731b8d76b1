"""An assignment's settings as the fields of its form, and back."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from grader.course.assignment_settings import (
    DEFAULT_POINTS,
    AssignmentSettings,
    Dates,
    LatePolicy,
    as_written,
)

Fields = dict[str, str]

NEW: Fields = dict.fromkeys(("hints", "find_line", "solutions"), "on")
_TIMES = ("opens", "due", "closes")
_PLAIN = ("id", "title", "attempts", "max_late_days", "exam_minutes")
_TICKS = ("published", "hints", "find_line", "solutions")


def fields_of(settings: AssignmentSettings, zone: ZoneInfo) -> Fields:
    fields = {name: str(value) for name in _PLAIN if (value := getattr(settings, name)) is not None}
    fields |= {name: "on" for name in _TICKS if getattr(settings, name)}
    if settings.hold_results != (settings.exam_minutes is not None):
        fields["hold_results"] = "yes" if settings.hold_results else "no"
    fields |= _time_fields("", settings, zone)
    for slug, worth in settings.problems.items():
        fields |= {f"use:{slug}": "on", f"points:{slug}": _number(worth)}
    fields |= {f"bonus:{slug}": "on" for slug in settings.bonus}
    if settings.late:
        fields |= {"late": "on"} | {name: _number(value) for name, value in settings.late if value}
    for place, (name, dates) in enumerate(settings.sections.items()):
        fields |= {f"section:{place}": name} | _time_fields(f":{place}", dates, zone)
    return fields


def with_sections(fields: Fields, sections: list[str]) -> Fields:
    """With a row for each section of the roster, and a blank one."""
    named = [fields[f"section:{place}"] for place in section_rows(fields)]
    known = {name.casefold() for name in named}
    more = [name for name in (*sections, "") if name.casefold() not in known]
    return fields | {f"section:{place}": name for place, name in enumerate(more, len(named))}


def section_rows(fields: Mapping[str, str]) -> list[int]:
    return list(takewhile(lambda place: f"section:{place}" in fields, count()))


def settings_of(fields: Fields, zone: ZoneInfo) -> AssignmentSettings:
    """Normalised. Raises ValueError."""
    given = {name: text.strip() for name, text in fields.items() if text.strip()}
    slugs = [name.removeprefix("use:") for name in given if name.startswith("use:")]
    if not slugs:
        raise ValueError("tick at least one problem")
    values: dict[str, Any] = {
        name: given[name] for name in (*_PLAIN, *_TIMES, "hold_results") if name in given
    }
    values |= {name: name in given for name in _TICKS}
    values["problems"] = {slug: given.get(f"points:{slug}", DEFAULT_POINTS) for slug in slugs}
    values["bonus"] = [slug for slug in slugs if f"bonus:{slug}" in given]
    late = {name: given[name] for name in LatePolicy.model_fields if name in given}
    values["late"] = late if late or "late" in given else None
    values["sections"] = {}
    for place in section_rows(fields):
        if dates := {name: given[f"{name}:{place}"] for name in _TIMES if f"{name}:{place}" in given}:
            section = given.get(f"section:{place}")
            if not section or section in values["sections"]:
                raise ValueError("each row of dates needs the name of a section, and a different one")
            values["sections"][section] = dates
    return AssignmentSettings.model_validate(values).normalised(zone)


def _time_fields(suffix: str, dates: Dates, zone: ZoneInfo) -> Fields:
    written = {name: as_written(moment, zone) for name in _TIMES if (moment := getattr(dates, name))}
    return {
        name + suffix: moment.replace(tzinfo=None).isoformat(
            timespec="seconds" if moment.second else "minutes"
        )
        for name, moment in written.items()
    }


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
