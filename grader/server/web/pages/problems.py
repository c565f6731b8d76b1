"""Each problem as staff see it: where the class goes wrong, and regrades."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import insights, people, regrade
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff, known_problem
from grader.server.web.once import Once
from grader.server.web.render import go_to, page

router = APIRouter(prefix="/class/problems", include_in_schema=False)


@router.get("")
def all_problems(request: Request, server: Server, me: Staff) -> Response:
    with server.database.snapshot() as connection:
        tallies, students = insights.tallies(connection), len(people.students(connection))
        stale = {
            slug: regrade.stale_results(connection, each) for slug, each in server.course.problems.items()
        }
    return page(request, "problems", tallies=tallies, students=students, stale=stale)


@router.get("/{slug}")
def one_problem(request: Request, server: Server, me: Staff, slug: str) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        insight, stale = insights.insight(connection, problem), regrade.stale_results(connection, problem)
    return page(request, "problem", problem=problem, insight=insight, stale=stale)


@router.get("/{slug}/regrade")
def preview(request: Request, server: Server, me: Staff, slug: str) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        found = regrade.preview(connection, problem)
        stale = regrade.stale_results(connection, problem)
    return page(request, "regrade", problem=problem, preview=found, stale=stale)


@router.post("/{slug}/regrade")
def start(server: Server, me: Instructor, once: Once, slug: str) -> Response:
    problem, queue = known_problem(server, slug), server.require_queue()
    progress = f"/class/problems/{problem.slug}/regrade"
    with once.write(progress) as connection:
        regrade.start(connection, me, problem)
    queue.sweep()
    return go_to(progress)


@router.post("/{slug}/regrade/apply")
def apply(
    server: Server, me: Instructor, once: Once, slug: str, previewed: Annotated[int, Form(ge=0, lt=2**31)]
) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        seen = regrade.preview(connection, problem)
    with once.write("/class/log") as connection:
        if seen is None or seen.id != previewed:
            raise Refusal(regrade.GONE, 409)
        regrade.apply(connection, me, problem, seen)
    return go_to("/class/log")


@router.post("/{slug}/regrade/discard")
def discard(server: Server, me: Instructor, slug: str) -> Response:
    problem = known_problem(server, slug)
    with server.database.write_alone() as connection:
        regrade.discard(connection, problem)
    return go_to(f"/class/problems/{problem.slug}")
