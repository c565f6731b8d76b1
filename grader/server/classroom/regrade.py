"""A regrade grades every attempt at a problem again. Its results change no mark until it is applied."""

from dataclasses import dataclass

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from grader.course import Problem
from grader.server.classroom import audit, gradebook, groups, people, policies
from grader.server.classroom.people import Person
from grader.server.classroom.wording import from_to
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.queries import CURRENT_RESULT, awaiting_regrade
from grader.server.storage.tables import regrades, results, submissions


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
        connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()
        for query in (_proposed_for(problem), awaiting_regrade(regrade.id))
    )
    changes = [] if remaining else _changes(connection, problem.slug)
    return Preview(regrade.id, done, remaining, regrade.problem_version != problem.version, changes)


def apply(connection: Connection, actor: Person, problem: Problem, previewed: int) -> None:
    """`previewed` is the id of the regrade whose preview the instructor saw."""
    connection.execute(select(regrades.c.id).where(regrades.c.id == previewed).with_for_update())
    found = preview(connection, problem)
    if found is None or found.id != previewed:
        raise Refusal("That regrade has been applied, discarded or started again. Reload the page.", 409)
    if found.outdated:
        raise Refusal("The tests have changed since this regrade began. Start it again.", 409)
    if found.remaining:
        raise Refusal(f"{found.remaining} attempts are still to be regraded.", 409)
    invalid = _proposed_for(problem).where(results.c.verdict == "invalid")
    connection.execute(update(submissions).where(submissions.c.id.in_(invalid)).values(uses_attempt=False))
    for old, new in (("current", "replaced"), ("proposed", "current")):
        chosen = (results.c.submission_id.in_(_proposed_for(problem)), results.c.standing == old)
        connection.execute(update(results).where(*chosen).values(standing=new))
    connection.execute(delete(regrades).where(regrades.c.id == found.id))
    groups.renew(connection, problem)
    for change in found.changes:
        detail = f"{change.problem}: {from_to(change.before, change.after)}"
        audit.record(connection, actor, change.person, "Regraded", detail, problem=change.problem)
    summary = f"{problem.slug}, version {problem.version}. Marks changed: {len(found.changes)}."
    audit.record(connection, actor, None, "Regrade applied", summary)


def discard(connection: Connection, problem: Problem) -> None:
    connection.execute(delete(regrades).where(regrades.c.problem == problem.slug))
    proposed = (results.c.submission_id.in_(_proposed_for(problem)), results.c.standing == "proposed")
    connection.execute(delete(results).where(*proposed))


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
