"""What a class's submissions to one problem have in common: ways of failing, and similar code."""

import json
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import comparisons, groups, history
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff, known_problem
from grader.server.web.once import Once
from grader.server.web.pages.student import Offset
from grader.server.web.render import download, go_to, page

GROUPS_SHOWN = 20

router = APIRouter(prefix="/class/problems/{slug}", include_in_schema=False)


@router.get("/groups")
def all_groups(request: Request, server: Server, me: Staff, slug: str, offset: Offset = 0) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        found = groups.grouping(connection, problem)
        chosen = found.groups[offset : offset + GROUPS_SHOWN]
        examples = [history.find(connection, me, group.example) for group in chosen]
    shown = [(group, each, json.loads(each.report)) for group, each in zip(chosen, examples, strict=True)]
    return page(request, "groups", problem=problem, grouping=found, shown=shown, offset=offset)


@router.post("/groups/{id}/advice")
def advise(
    server: Server, me: Instructor, once: Once, slug: str, id: str, text: Annotated[str, Form()] = ""
) -> Response:
    problem = known_problem(server, slug)
    with once.write(then := f"/class/problems/{slug}/groups#group-{id}") as connection:
        groups.advise(connection, me, problem, id, text)
    return go_to(then)


@router.get("/groups/{id}/mistake.py")
def export(server: Server, me: Instructor, slug: str, id: str) -> Response:
    with server.database.read() as connection:
        entry = history.find(connection, me, id)
    report = json.loads(entry.report or "{}")
    source = groups.as_mistake(entry.code, report.get("advice") or report.get("hint"))
    return download(f"group_{entry.key[:8]}.py", source.encode(errors="backslashreplace"))


@router.get("/similar")
def similar(request: Request, server: Server, me: Staff, slug: str, pair: int | None = None) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        state, pairs = comparisons.state(connection, slug), comparisons.pairs(connection, slug)
        if pair is None:
            return page(
                request,
                "similar",
                problem=problem,
                state=state,
                pairs=pairs,
                running=comparisons.is_running(state),
            )
        if (found := next((each for each in pairs if each.id == pair), None)) is None:
            raise Refusal("That pair is of an earlier comparison.", 404)
        sides = [history.find(connection, me, key) for key in (found.a_key, found.b_key)]
    return page(request, "similar_pair", problem=problem, state=state, pair=found, sides=sides)


@router.post("/similar")
def compare(server: Server, me: Staff, slug: str) -> Response:
    comparisons.start(server.database, known_problem(server, slug))
    return go_to(f"/class/problems/{slug}/similar")
