"""A regrade grades every attempt at a problem again. Its results change no mark until it is applied."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from grader.course import Problem
from grader.server.classroom import audit, gradebook, groups, people, policies
from grader.server.classroom.people import Person
from grader.server.classroom.wording import from_to
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.queries import CURRENT_RESULT, awaiting_regrade
from grader.server.storage.tables import regrades, results, submissions

GONE = "That regrade has been applied, discarded or started again. Reload the page."


@dataclass(frozen=True)
class Change:
    person: Person
    problem: str
    """The one that is regraded, or another whose late days move."""
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Preview:
    id: int
    done: int
    remaining: int
    outdated: bool
    """The tests have changed again since it began."""
    changes: list[Change]


def stale_results(connection: Connection, problem: Problem) -> int:
    """How many current results came from other tests than today's."""
    query = select(func.count()).select_from(submissions).join(results, CURRENT_RESULT)
    stale = (submissions.c.problem == problem.slug, results.c.problem_version != problem.version)
    return connection.execute(query.where(*stale)).scalar_one()


def start(connection: Connection, actor: Person, problem: Problem) -> None:
    """Replaces any regrade of this problem that has not been applied. The queue's next sweep takes it up."""
    discard(connection, problem)
    row = {"problem": problem.slug, "problem_version": problem.version, "started_at": utc_now()}
    connection.execute(insert(regrades), row)
    audit.record(connection, actor, None, "Regrade started", f"{problem.slug}, version {problem.version}")


def preview(connection: Connection, problem: Problem) -> Preview | None:
    regrade = connection.execute(select(regrades).where(regrades.c.problem == problem.slug)).first()
    if regrade is None:
        return None
    done, remaining = (
        _count(connection, _proposed_for(problem)),
        _count(connection, awaiting_regrade(regrade.id)),
    )
    changes = [] if remaining else _changes(connection, problem.slug)
    return Preview(regrade.id, done, remaining, regrade.problem_version != problem.version, changes)


def apply(connection: Connection, actor: Person, problem: Problem, seen: Preview) -> None:
    """`seen` is from before this transaction: working it out takes seconds, in which nobody could hand in."""
    regrade = connection.execute(select(regrades).filter_by(id=seen.id).with_for_update()).first()
    if regrade is None:
        raise Refusal(GONE, 409)
    if seen.outdated:
        raise Refusal("The tests have changed since this regrade began. Start it again.", 409)
    if remaining := seen.remaining or _count(connection, awaiting_regrade(seen.id)):
        raise Refusal(f"{remaining} attempts are still to be regraded.", 409)
    invalid = _proposed_for(problem).where(results.c.verdict == "invalid")
    connection.execute(update(submissions).where(submissions.c.id.in_(invalid)).values(uses_attempt=False))
    for old, new in (("current", "replaced"), ("proposed", "current")):
        chosen = (results.c.submission_id.in_(_proposed_for(problem)), results.c.standing == old)
        connection.execute(update(results).where(*chosen).values(standing=new))
    connection.execute(delete(regrades).where(regrades.c.id == seen.id))
    groups.renew(connection, problem)
    details = [
        (each.person, each.problem, f"{each.problem}: {from_to(each.before, each.after)}")
        for each in seen.changes
    ]
    audit.record_each(connection, actor, "Regraded", details)
    summary = f"{problem.slug}, version {problem.version}. Marks changed: {len(seen.changes)}."
    audit.record(connection, actor, None, "Regrade applied", summary)


def discard(connection: Connection, problem: Problem) -> None:
    connection.execute(delete(regrades).where(regrades.c.problem == problem.slug))
    proposed = (results.c.submission_id.in_(_proposed_for(problem)), results.c.standing == "proposed")
    connection.execute(delete(results).where(*proposed))


def _count(connection: Connection, query: Select[*tuple[Any, ...]]) -> int:
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _proposed_for(problem: Problem) -> Select[int]:
    """The ids of the submissions that have a proposed result."""
    query = select(submissions.c.id).join(results).correlate(None)
    return query.where(submissions.c.problem == problem.slug, results.c.standing == "proposed")


def _changes(connection: Connection, slug: str) -> list[Change]:
    policy, students = policies.current(connection), people.students(connection)
    records = gradebook.records(connection, students)
    now = gradebook.worked_out(policy, students, records).rows
    gradebook.use_proposed_results(connection, records, slug)
    then = gradebook.worked_out(policy, students, records).rows
    return [
        Change(old_row.person, problem, mark.points, new.marks[problem].points)
        for old_row, new_row in zip(now, then, strict=True)
        for old, new in zip(old_row.entries, new_row.entries, strict=True)
        for problem, mark in old.marks.items()
        if mark.points != new.marks[problem].points
    ]
