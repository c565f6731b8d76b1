"""The API's route about the caller: all that the page needs to know of them, in one answer."""

from fastapi import APIRouter
from sqlalchemy import Connection

from grader.course import Problem
from grader.server.classroom import drafts, history
from grader.server.classroom.people import Person
from grader.server.classroom.terms import attempts_left, terms_for
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, may_see

router = APIRouter(prefix="/api/v1", responses=schemas.errors("4XX", 503))


@router.get("/me")
def me(server: Server, person: Member) -> schemas.Me:
    """The caller, their progress, and their own deadlines and attempts."""
    course, terms, now = server.course, {}, utc_now()
    visible = {slug: problem for slug, problem in course.problems.items() if may_see(server, person, slug)}
    with server.database.snapshot() as connection:
        progress = history.progress(connection, person)
        activity = _activity(connection, person, visible)
        for assignment in course.assignments:
            own = terms_for(connection, assignment, person)
            for slug in own.points:
                if may_see(server, person, slug):
                    left = attempts_left(connection, own, person, slug, now)
                    terms[slug] = schemas.Terms(due=own.due, closes=own.closes, attempts_left=left)
    return schemas.Me(
        key=person.key,
        name=person.name,
        role=person.role,
        classroom=not person.is_local,
        grading=schemas.Grading(available=server.queue is not None, reason=server.no_grading),
        progress={slug: schemas.Progress(passed=passed) for slug, passed in progress.items()},
        terms=terms,
        activity=activity,
        now=now,
    )


def _activity(
    connection: Connection, person: Person, problems: dict[str, Problem]
) -> dict[str, schemas.Activity]:
    submitted, passes = history.latest(connection, person), history.passes(connection, person)
    drafted = drafts.all_current(connection, person)
    found = {}
    for slug in problems.keys() & (submitted.keys() | drafted.keys()):
        problem, activity = problems[slug], schemas.Activity()
        if last := submitted.get(slug):
            outdated = last.problem_version not in (None, problem.version)
            activity.submission = schemas.LatestSubmission(
                id=last.key, graded_at=last.graded_at, outdated=outdated
            )
        if versions := passes.get(slug):
            outdated = problem.version not in versions
            activity.last_pass = schemas.LatestPass(received=max(versions.values()), outdated=outdated)
        if draft := drafted.get(slug):
            started = draft.code != problem.starter
            activity.draft = schemas.LatestDraft(revision=draft.revision, started=started)
        found[slug] = activity
    return found
