"""One person, as staff see them: marks and work, and for instructors what can be decided about them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import audit, credentials, decisions, history, marks, people, privacy, roster
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.pages.student import Offset
from grader.server.web.render import PAGE_SIZE, download, go_to, page, public_url

Text = Annotated[str, Form()]

router = APIRouter(prefix="/class/people/{key}", include_in_schema=False)


@router.get("")
def overview(request: Request, server: Server, me: Staff, key: str, offset: Offset = 0) -> Response:
    with server.database.snapshot() as connection:
        person = people.by_key(connection, key)
        (row,) = marks.gradebook(connection, server.course, only=person).rows
        entries = history.recent(connection, person, offset=offset, limit=PAGE_SIZE + 1)
        log = audit.entries(connection, person)
    return page(
        request, "person", person=person, row=row, entries=entries, log=log, offset=offset, size=PAGE_SIZE
    )


@router.post("/extension")
def extend(
    server: Server,
    me: Instructor,
    key: str,
    assignment: Text,
    reason: Text = "",
    due: Annotated[datetime | None, Form()] = None,
    extra_attempts: Annotated[int, Form(ge=0, le=1000)] = 0,
) -> Response:
    with server.database.write_alone() as connection:
        person = people.by_key(connection, key)
        decisions.extend(
            connection,
            server.course,
            me,
            person,
            assignment,
            due=due,
            extra_attempts=extra_attempts,
            reason=reason,
        )
    return go_to(f"/class/people/{person.key}")


@router.post("/override")
def override(
    server: Server,
    me: Instructor,
    key: str,
    problem: Text,
    reason: Text = "",
    points: Annotated[float | None, Form()] = None,
) -> Response:
    with server.database.write_alone() as connection:
        person = people.by_key(connection, key)
        decisions.override(connection, server.course, me, person, problem, points=points, reason=reason)
    return go_to(f"/class/people/{person.key}")


@router.post("/role")
def set_role(
    server: Server,
    me: Instructor,
    key: str,
    role: Annotated[people.Role, Form()],
    active: Annotated[bool, Form()] = False,
) -> Response:
    with server.database.write() as connection:
        person = people.by_key(connection, key)
        wanted = {"role": role, "active": active}
        if values := {name: value for name, value in wanted.items() if value != getattr(person, name)}:
            roster.change(connection, me, roster.Update(person, values))
    return go_to(f"/class/people/{person.key}")


@router.post("/link")
def new_link(request: Request, server: Server, me: Instructor, key: str) -> Response:
    with server.database.write() as connection:
        person = people.by_key(connection, key)
        (link,) = credentials.new_links(connection, me, [person], public_url(request))
    return page(request, "new_link", person=person, link=link)


@router.post("/revoke")
def revoke(server: Server, me: Instructor, key: str) -> Response:
    with server.database.write() as connection:
        person = people.by_key(connection, key)
        credentials.revoke(connection, me, person)
    return go_to(f"/class/people/{person.key}")


@router.get("/data.json")
def export(server: Server, me: Instructor, key: str) -> Response:
    with server.database.snapshot() as connection:
        person = people.by_key(connection, key)
        return download(f"person-{person.key}.json", privacy.export(connection, person).encode())


@router.post("/erase")
def erase(server: Server, me: Instructor, key: str, confirm: Text = "") -> Response:
    with server.database.read() as connection:
        person = people.by_key(connection, key)
    if person.id == me.id:
        raise Refusal("You cannot erase yourself. Another instructor can.", 409)
    if confirm.strip() != person.roster_id:
        raise Refusal(f"To erase {person.name}, type their id, {person.roster_id}. Nothing was erased.")
    privacy.erase(server.database, me, person)
    return go_to("/class/people")
