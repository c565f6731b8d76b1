"""People for a test's class, put straight into the database. The first one turns sign-in on."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.course import Course, Problem
from grader.judge.report import Report
from grader.server.classroom import credentials, people, policies, policy_changes, roster
from grader.server.classroom.roster_file import Listed, RosterFile
from grader.server.queue import intake, results
from grader.server.queue.grading import Graded
from grader.server.queue.jobs import Handin, Job
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database, open_database


@dataclass(frozen=True)
class Member:
    person: people.Person
    token: str
    link_path: str

    def link(self, url: str) -> str:
        """Opens a page with a "Sign in" button."""
        return url + self.link_path

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}

    @property
    def page(self) -> str:
        """Where staff see this person."""
        return f"/class/people/{self.person.key}"


def enrol(
    data: Path, roster_id: str, role: people.Role = "student", name: str | None = None, section: str = ""
) -> Member:
    with open_database(data, None) as database:
        return enrol_all(database, {roster_id: name or roster_id.title()}, role, section)[0]


def enrol_all(
    database: Database, names: dict[str, str], role: people.Role = "student", section: str = ""
) -> list[Member]:
    """`names` is by roster id."""
    listed = [Listed(1, each, name, f"{each}@example.edu", role, section) for each, name in names.items()]
    with database.write() as connection:
        roster.apply(connection, None, roster.plan(connection, RosterFile(listed, [])))
        persons = [people.by_roster_id(connection, each) for each in names]
        links = credentials.new_links(connection, None, persons, "")
        tokens = [credentials.new_token(connection, None, person, "tests") for person in persons]
    return list(map(Member, persons, tokens, links))


def made_up_report(problem: Problem, score: float | str) -> Report:
    """A score out of 4, or the verdict `invalid` or `grader_error`."""
    if score == "grader_error":
        return Report.grader_error(problem.slug, problem.version, "native", "A made-up fault.")
    return Report(
        problem=problem.slug,
        problem_version=problem.version,
        runtime="native",
        verdict="invalid" if isinstance(score, str) else "passed" if score == 4 else "failed",
        score=0 if isinstance(score, str) else score,
        max_score=4,
    )


def hand_in(
    database: Database,
    course: Course,
    person: people.Person,
    score: float | str | None,
    received: datetime | None = None,
    *,
    slug: str = "double",
    code: str = "pass",
) -> Job:
    """Store a submission as the server does, at any time of receipt. With no score it stays ungraded."""
    handin = Handin(secrets.token_hex(16), person, slug, code, received or utc_now())
    with database.write(flush=False) as connection:
        if not policies.is_stored(connection):
            policy_changes.adopt(connection, None, course)
        job = intake.accept(connection, handin, intake.MAX_QUEUE)
        if score is not None:
            results.record(connection, job, Graded(made_up_report(course.problems[slug], score)))
    return job
