"""A course's policy: all that decides marks, apart from the students' own results."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from grader.course.assignment_settings import DEFAULT_POINTS, AssignmentSettings
from grader.course.assignments import Assignment, Rubric
from grader.course.files import nearest


@dataclass(frozen=True)
class Policy:
    problems: dict[str, str] = field(default_factory=dict)
    """Titles by slug."""
    assignments: list[Assignment] = field(default_factory=list)
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    late_days: int = 0
    """Each student's budget for the term."""
    rubrics: dict[str, Rubric] = field(default_factory=dict)

    @cached_property
    def for_students(self) -> "Policy":
        return replace(self, rubrics={slug: each for slug, each in self.rubrics.items() if each.released})

    @cached_property
    def published(self) -> list[Assignment]:
        return [assignment for assignment in self.assignments if assignment.published]

    @cached_property
    def marked(self) -> list[Assignment]:
        """The gradebook's columns. Until an assignment is published, each problem is one."""
        columns = self.published or [
            Assignment(slug, slug, title, {slug: DEFAULT_POINTS})
            for slug, title in self.problems.items()
            if not self.assignment_of(slug)
        ]
        with_points = {slug: rubric for slug, rubric in self.rubrics.items() if rubric.points}
        return [
            replace(each, rubrics={slug: with_points[slug] for slug in each.points if slug in with_points})
            for each in columns
        ]

    @cached_property
    def _by_problem(self) -> dict[str, Assignment]:
        return {slug: assignment for assignment in self.assignments for slug in assignment.points}

    def assignment_of(self, slug: str) -> Assignment | None:
        return self._by_problem.get(slug)

    def is_public(self, slug: str, now: datetime) -> bool:
        """Whether every student may see this problem. One that is in no assignment is always open."""
        assignment = self.assignment_of(slug)
        if assignment is None:
            return True
        everyone = [assignment, *map(assignment.with_dates, assignment.sections.values())]
        return not assignment.is_exam and all(terms.has_opened(now) for terms in everyone)


def check_assignment(
    settings: AssignmentSettings, others: Iterable[AssignmentSettings], slugs: Collection[str]
) -> None:
    """Raises ValueError if normalised settings contradict themselves, the other assignments or the course."""
    _check_dates(settings)
    for slug in settings.problems:
        if slug not in slugs:
            advice = f"; the nearest is '{nearest(slug, list(slugs))}'" if slugs else ""
            raise ValueError(f"there is no problem '{slug}'{advice}")
    if strays := set(settings.bonus) - settings.problems.keys():
        raise ValueError(f"the bonus problem '{min(strays)}' is not among its `problems`")
    for other in others:
        if other.id == settings.id or other.title == settings.title:
            raise ValueError("another assignment has the same id or title")
        if shared := other.problems.keys() & settings.problems.keys():
            raise ValueError(f"the problem '{min(shared)}' is already in assignment '{other.id}'")


def _check_dates(settings: AssignmentSettings) -> None:
    if settings.late and not settings.due:
        raise ValueError("a late policy needs a `due` time")
    whole = Assignment.of(settings.id, settings, ZoneInfo("UTC"))
    parts = {f" for the section '{name}'": whole.with_dates(each) for name, each in settings.sections.items()}
    for where, terms in {"": whole, **parts}.items():
        times = [moment for moment in (terms.opens, terms.due, terms.closes) if moment]
        if times != sorted(times):
            raise ValueError(f"`opens`, `due` and `closes` must be in that order{where}")
        if terms.is_exam and (terms.late or terms.due != terms.closes):
            raise ValueError(f"an exam takes no late work: give it one end{where}, and no late policy")
