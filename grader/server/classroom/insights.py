"""Where the class goes wrong on one problem. Everything counts students, not attempts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from grader.course import Problem
from grader.server.classroom import people
from grader.server.classroom.people import Person
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import people as people_table
from grader.server.storage.tables import results, submissions

STUCK_AFTER = 3


@dataclass(frozen=True)
class Bar:
    label: str
    ever: int
    still: int
    """Those who have not passed, and whose latest attempt shows it."""


@dataclass(frozen=True)
class Struggle:
    """A student who has not passed, and their latest attempt."""

    person: Person
    attempts: int
    key: str
    received: datetime
    verdict: str
    mistake: str | None
    failed_tests: list[str]

    @property
    def stuck(self) -> bool:
        return self.attempts >= STUCK_AFTER


@dataclass(frozen=True)
class Insight:
    students: int
    tried: int
    tests: list[Bar]
    mistakes: list[Bar]
    struggles: list[Struggle]
    absent: list[Person]
    """Those who have submitted nothing."""


def insight(connection: Connection, problem: Problem) -> Insight:
    students = {person.id: person for person in people.students(connection)}
    query = (
        select(
            *submissions.c["person_id", "key", "received_at"],
            *results.c["verdict", "mistake", "failed_tests"],
        )
        .join(results, CURRENT_RESULT)
        .where(submissions.c.problem == problem.slug, submissions.c.state == "graded")
        .order_by(submissions.c.id)
    )
    attempts = defaultdict(list)
    for row in connection.execute(query):
        if row.person_id in students:
            attempts[row.person_id].append(row)

    submitted = set(
        connection.scalars(select(submissions.c.person_id).filter_by(problem=problem.slug).distinct())
    )

    advice = {mistake.name: mistake.advice for mistake in problem.mistakes}
    titles: dict[str, str] = {}
    tests, tests_still, mistakes, mistakes_still = (Counter[str]() for _ in range(4))
    struggles = []
    for person_id, rows in attempts.items():
        failed = {test: title for row in rows for test, title in row.failed_tests.items()}
        titles |= failed
        tests.update(failed.keys())
        mistakes.update({row.mistake for row in rows} - {None})
        if all(row.verdict != "passed" for row in rows):
            last = rows[-1]
            tests_still.update(last.failed_tests.keys())
            mistakes_still.update({last.mistake} - {None})
            latest = (last.key, last.received_at, last.verdict, advice.get(last.mistake) or last.mistake)
            struggles.append(
                Struggle(students[person_id], len(rows), *latest, list(last.failed_tests.values()))
            )
    return Insight(
        students=len(students),
        tried=len(attempts),
        tests=[Bar(titles[test], count, tests_still[test]) for test, count in tests.most_common()],
        mistakes=[
            Bar(advice.get(name) or name, n, mistakes_still[name]) for name, n in mistakes.most_common()
        ],
        struggles=sorted(struggles, key=lambda struggle: -struggle.attempts),
        absent=[person for person in students.values() if person.id not in submitted],
    )


def tallies(connection: Connection) -> dict[str, tuple[int, int]]:
    """By problem, how many students have tried it and how many have passed."""
    who = submissions.c.person_id.distinct()
    query = (
        select(submissions.c.problem, func.count(who), func.count(who).filter(results.c.verdict == "passed"))
        .join(results, CURRENT_RESULT)
        .join(people_table)
        .where(people_table.c.role == "student", people_table.c.active, people_table.c.roster_id.is_not(None))
        .group_by(submissions.c.problem)
    )
    return {slug: (tried, passed) for slug, tried, passed in connection.execute(query)}
