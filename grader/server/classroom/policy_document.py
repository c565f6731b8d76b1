"""The policy as it is stored: what course.toml says, and over it what has been changed in the page.

Neither is dropped for the other. The page's value is in force until the file agrees, or an instructor picks
the file's.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from grader.course import Course
from grader.course.assignment_settings import AssignmentSettings
from grader.course.assignments import Assignment, Rubric
from grader.course.policy import Policy

Values = dict[str, Any]
"""Normalised settings, or some of them, as JSON."""

COURSE = ""
"""The key of the settings that are the whole course's: `timezone`, `late_days` and `order`."""
_TOGETHER = (("problems", "bonus"), ("opens", "due", "closes", "sections", "late", "exam_minutes"))
"""Keys that are valid only as a set. An edit of one takes them all from the page."""


class Edit(BaseModel):
    values: Values = {}
    base: Values = {}
    """What the file said of the assignment when an instructor last looked."""
    removed: bool = False


@dataclass(frozen=True)
class Difference:
    """Between the file and the page, for one assignment. None stands for "has no such assignment"."""

    key: str
    in_file: Values | None
    in_page: Values | None
    is_conflict: bool
    """The file has changed since the edit, and that change is not in force."""


class PolicyDocument(BaseModel):
    problems: dict[str, str] = {}
    file: dict[str, Values] = {COURSE: {"timezone": "UTC", "late_days": 0, "order": []}}
    edits: dict[str, Edit] = {}
    rubrics: dict[str, Rubric] = {}
    """By problem. The file has no say in these."""

    def values(self, key: str) -> Values | None:
        """Those in force. None if there is no such assignment."""
        edit = self.edits.get(key, Edit())
        if edit.removed or not (key in self.file or edit.values):
            return None
        return self.file.get(key, edit.base) | edit.values

    @property
    def course_wide(self) -> Values:
        return self.values(COURSE) or {}

    def assignments(self) -> dict[str, AssignmentSettings]:
        """By key, in order."""
        keys = dict.fromkeys([*self.course_wide["order"], *self.file, *self.edits])
        found = {key: self.values(key) for key in keys if key != COURSE}
        return {key: AssignmentSettings.model_validate(values) for key, values in found.items() if values}

    def policy(self) -> Policy:
        """A problem that the file and the page put in different assignments is in the page's."""
        zone, settings = ZoneInfo(self.course_wide["timezone"]), self.assignments()
        by_precedence = sorted(settings, key=lambda key: "problems" in self.edits.get(key, Edit()).values)
        owners = {slug: key for key in by_precedence for slug in settings[key].problems}
        assignments = []
        for key, each in settings.items():
            points = {slug: worth for slug, worth in each.problems.items() if owners[slug] == key}
            assignments.append(replace(Assignment.of(key, each, zone), points=points))
        return Policy(self.problems, assignments, zone, self.course_wide["late_days"], self.rubrics)

    def edited(self, key: str, values: Values) -> Self:
        """With these values in force. The others stay as they are."""
        edit, current = self.edits.get(key, Edit()), self.values(key) or {}
        names = _with_companions(
            name for name in values if name not in current or values[name] != current[name]
        )
        changed = {name: (current | values)[name] for name in names}
        # A conflict over other keys stays one, until it has been looked at.
        in_file = self.file.get(key, edit.base)
        base = in_file | {name: edit.base[name] for name in edit.values.keys() - names if name in edit.base}
        return self._with_edit(key, Edit(values=edit.values | changed, base=base))

    def without(self, key: str) -> Self:
        return self._with_edit(key, Edit(removed=True, base=self.file.get(key, {})))

    def settled(self, key: str, *, use_file: bool) -> Self:
        """Ends a conflict."""
        edit = self.edits.get(key, Edit())
        values = edit.values if key in self.file else self.values(key) or {}
        kept = Edit(values=values, base=self.file.get(key, {}), removed=edit.removed)
        return self._with_edit(key, Edit() if use_file else kept)

    def with_file(self, course: Course) -> Self:
        """With this course.toml in place of the last one."""
        tables = [settings.model_dump(mode="json") for settings in course.assignments]
        keys = self._keys_of(tables)
        course_wide = {
            "timezone": str(course.policy.zone),
            "late_days": course.policy.late_days,
            "order": keys,
        }
        file = {COURSE: course_wide, **dict(zip(keys, tables, strict=True))}
        document = self.model_copy(update={"problems": course.policy.problems, "file": file})
        for key, edit in self.edits.items():
            if key in self.file and key not in file:
                edit = edit.model_copy(update={"base": self.file[key]})
            document = document._with_edit(key, edit)
        return document

    def new_key(self, assignment_id: str) -> str:
        """The id where it is free, as that is what the first release stored extensions under."""
        taken = assignment_id in self.file or assignment_id in self.edits
        return f"{assignment_id}-{secrets.token_hex(4)}" if taken else assignment_id

    def differences(self) -> Iterator[Difference]:
        for key, edit in self.edits.items():
            in_file = self.file.get(key)
            if in_file is None:
                yield Difference(key, None, self.values(key), is_conflict=bool(edit.base))
            elif edit.removed:
                yield Difference(key, in_file, None, is_conflict=in_file != edit.base)
            else:
                names = [name for name, value in edit.values.items() if value != in_file.get(name)]
                is_conflict = any(in_file.get(name) != edit.base.get(name) for name in names)
                sides = ({name: side.get(name) for name in names} for side in (in_file, edit.values))
                yield Difference(key, next(sides), next(sides), is_conflict)

    def _with_edit(self, key: str, edit: Edit) -> Self:
        """Keeps only as much of the edit as differs from the file."""
        if in_file := self.file.get(key):
            differing = _with_companions(
                name for name in edit.values if edit.values[name] != in_file.get(name)
            )
            edit = edit.model_copy(
                update={"values": {k: v for k, v in edit.values.items() if k in differing}}
            )
        edits = self.edits | {key: edit}
        if not (edit.values or (edit.removed and in_file)):
            del edits[key]
        return self.model_copy(update={"edits": edits})

    def _keys_of(self, tables: list[Values]) -> list[str]:
        """Finds each table of a new file among the known assignments, though its id may have changed."""
        known = [
            (key, each) for key in self.file | self.edits for each in (self.file.get(key), self.values(key))
        ]
        scores = [
            (_likeness(table, values), place, key)
            for place, table in enumerate(tables)
            for key, values in known
            if values and key != COURSE
        ]
        found: dict[int, str] = {}
        for score, place, key in sorted(scores, key=lambda each: -each[0]):
            if score >= _SAME_ASSIGNMENT and place not in found and key not in found.values():
                found[place] = key
        return [found.get(place) or self.new_key(table["id"]) for place, table in enumerate(tables)]


_SAME_ASSIGNMENT = 2


def _likeness(one: Values, other: Values) -> float:
    """The same id or title is enough, and so are half the same problems. All of them outweigh an id."""
    ours, theirs = one["problems"].keys(), other["problems"].keys()
    same_due = bool(one["due"]) and one["due"] == other["due"]
    names = 2 * (one["id"] == other["id"]) + 2 * (
        one["title"] == other["title"] and one["title"] != one["id"]
    )
    return float(names + 4 * len(ours & theirs) / len(ours | theirs) + same_due)


def _with_companions(names: Iterator[str]) -> set[str]:
    found = set(names)
    return found.union(*(group for group in _TOGETHER if found.intersection(group)))
