"""What one person may see of the problems, and of their own results. Every route asks here."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom import gradebook, policies
from grader.server.classroom.marks import Row
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Circumstances
from grader.server.storage.columns import utc_now


@dataclass(frozen=True)
class Visibility:
    policy: Policy
    person: Person
    circumstances: Circumstances
    now: datetime
    sees_all: bool

    def terms(self, slug: str) -> Assignment | None:
        assignment = self.policy.assignment_of(slug)
        return assignment and self.circumstances.terms(assignment)

    def may_see(self, slug: str) -> bool:
        """An exam shows once it is started. To someone who missed it, it shows with its results."""
        terms = None if self.sees_all else self.terms(slug)
        if terms is None:
            return True
        if terms.is_exam and not terms.started:
            return terms.state(self.now) == "closed" and not terms.hold_results
        return terms.has_opened(self.now)

    def exam_to_start(self, slug: str) -> Assignment | None:
        terms = self.terms(slug)
        return terms if terms and terms.state(self.now) == "ready" else None

    def is_held(self, slug: str) -> bool:
        return bool((rules := self._rules(slug)) and rules.hold_results)

    def has_hints(self, slug: str) -> bool:
        return not (rules := self._rules(slug)) or rules.hints

    def has_find_line(self, slug: str) -> bool:
        return not (rules := self._rules(slug)) or rules.find_line

    def has_solution(self, slug: str) -> bool:
        return not (rules := self._rules(slug)) or (rules.solutions and not rules.hold_results)

    @property
    def held(self) -> set[str]:
        return {slug for each in self.policy.assignments for slug in each.points if self.is_held(slug)}

    def may_see_marking(self, slug: str) -> bool:
        """Comments and rubric marks. A student's policy has only the rubrics that are released."""
        return self.person.is_staff or (slug in self.policy.rubrics and self.may_see_mark(slug))

    def summed(self, row: Row) -> Row:
        """With only the assignments whose marks may go into a total."""
        return replace(row, entries=[each for each in row.entries if all(map(self.may_see_mark, each.marks))])

    def may_see_mark(self, problem: str | None) -> bool:
        return problem is None or (self.may_see(problem) and not self.is_held(problem))

    def report(self, slug: str, stored: str, *, is_practice: bool = False) -> str:
        """A stored report, as this person may read it. Both are JSON."""
        is_held = self.is_held(slug) and not is_practice
        if self.has_hints(slug) and not is_held:
            return stored
        report = json.loads(stored)
        if not self.has_hints(slug):
            report |= {"hint": None, "mistake": None}
            report.pop("advice", None)
        return json.dumps(_without_secret_results(report) if is_held else report)

    def _rules(self, slug: str) -> Assignment | None:
        return None if self.sees_all else self.policy.assignment_of(slug)


def visibility(connection: Connection, person: Person, *, sees_all: bool = False) -> Visibility:
    """Staff see everything, and so does an author who previews a course."""
    policy, circumstances = policies.current(connection), Circumstances(person.section)
    policy = policy if person.is_staff else policy.for_students
    if policy.assignments:
        circumstances = gradebook.circumstances(connection, [person])[person.id]
    return Visibility(policy, person, circumstances, utc_now(), sees_all or person.is_staff)


def _without_secret_results(report: dict[str, Any]) -> dict[str, Any]:
    """What is left is what "Run tests" shows anyway."""
    if report["verdict"] not in ("passed", "failed"):
        return report
    tests = [test for test in report["tests"] if not test["secret"]]
    if all(test["status"] == "passed" for test in tests):
        report = report | {"verdict": "passed", "message": None, "hint": None, "mistake": None}
    return report | {"tests": tests, "score": None, "held": True}
