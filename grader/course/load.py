"""A whole course: course.toml and every problem, in teaching order."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from grader.course.assignment_settings import AssignmentSettings, LateDays
from grader.course.assignments import Assignment
from grader.course.files import CourseError, Table, nearest, read_table
from grader.course.policy import Policy, check_assignment
from grader.course.problem import Problem, load_problem
from grader.course.rules import RuleTables

_COURSE_WIDE = {"timezone", "late_days", "show_solutions"}


class Track(Table):
    id: str
    title: str
    summary: str = ""


class CourseSettings(RuleTables):
    """course.toml."""

    format: Literal[1] = 1
    title: str = "Untitled course"
    summary: str = ""
    show_solutions: bool = False
    tracks: list[Track] = Field(default_factory=list)
    timezone: ZoneInfo | None = None
    late_days: LateDays = 0
    assignments: list[AssignmentSettings] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _hoist(cls, data: Any) -> Any:
        """TOML puts a line that is added at the end of a file into the last table. These mean the course."""
        for value in list(data.values()):
            for table in value if isinstance(value, list) else [value]:
                for key in _COURSE_WIDE & table.keys() if isinstance(table, dict) else ():
                    if data.setdefault(key, table[key]) != table.pop(key):
                        raise ValueError(f"`{key}` is given twice, with different values")
        return data


@dataclass(frozen=True)
class Course:
    root: Path
    settings: CourseSettings
    problems: dict[str, Problem]
    broken: dict[str, CourseError]
    """The problems that did not load. Empty unless the course was loaded with `strict=False`."""
    assignments: list[AssignmentSettings] = field(default_factory=list)
    """Normalised."""

    @cached_property
    def version(self) -> str:
        """Hashes every problem's version: two courses that share it give the same scores."""
        versions = {slug: problem.version for slug, problem in self.problems.items()}
        return hashlib.sha256(json.dumps(versions, sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def policy(self) -> Policy:
        """As course.toml has it. A server's may differ, by what has been changed in the page."""
        zone = self.settings.timezone or ZoneInfo("UTC")
        assignments = [Assignment.of(settings.id, settings, zone) for settings in self.assignments]
        titles = {slug: problem.title for slug, problem in self.problems.items()}
        return Policy(titles, assignments, zone, self.settings.late_days)

    def problem(self, slug: str) -> Problem:
        if slug in self.broken:
            raise self.broken[slug]
        if slug not in self.problems:
            advice = f"; the nearest is '{nearest(slug, list(self.problems))}'" if self.problems else ""
            raise CourseError(f"This course has no problem '{slug}'{advice}")
        return self.problems[slug]


def builtin_root() -> Path:
    """The built-in course: inside the package in a wheel, around it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "builtin" if (package / "builtin").is_dir() else package.parent


def load_course(root: Path | None = None, *, strict: bool = True, only: str | None = None) -> Course:
    """Read a course. A broken problem raises, or with `strict=False` is set aside in `broken`.

    If the course has a problem whose slug is `only`, no other is read.
    """
    root = (root or builtin_root()).resolve()
    if not (root / "course.toml").is_file():
        raise CourseError(f"{root} is not a course: it has no course.toml")
    settings = read_table(root / "course.toml", CourseSettings)
    tracks = [track.id for track in settings.tracks]
    problems, broken = [], {}
    folders = sorted(filter(Path.is_dir, root.glob("problems/[!._]*")))
    for folder in [folder for folder in folders if folder.name == only] or folders:
        try:
            problem = load_problem(root, folder.name, settings)
            if problem.track not in (None, *tracks):
                raise CourseError(f"{folder / 'problem.toml'}: course.toml has no track '{problem.track}'")
            problems.append(problem)
        except CourseError as error:
            broken[folder.name] = error
    problems.sort(key=lambda problem: ([*tracks, None].index(problem.track), problem.order))
    by_slug = {problem.slug: problem for problem in problems}
    try:
        assignments = _load_assignments(root / "course.toml", settings, [folder.name for folder in folders])
    except CourseError as error:
        raise CourseError.of_all([error, *broken.values()]) from None
    if strict and broken:
        raise CourseError.of_all(broken.values())
    return Course(root, settings, by_slug, broken, assignments)


def _load_assignments(path: Path, settings: CourseSettings, slugs: list[str]) -> list[AssignmentSettings]:
    assignments: list[AssignmentSettings] = []
    findings = []
    for table in settings.assignments:
        try:
            assignment = table.normalised(settings.timezone)
            check_assignment(assignment, assignments, slugs)
            assignments.append(assignment)
        except ValueError as error:
            findings.append(f"{path}: assignment '{table.id}': {error}")
    if findings:
        raise CourseError(*findings)
    return assignments
