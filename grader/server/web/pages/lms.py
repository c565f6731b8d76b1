"""The page on which an instructor connects the class to an LMS, and sees what has not reached it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import audit, policies
from grader.server.lti import accounts, keys, outbox, platforms, registration
from grader.server.lti.platforms import Platform
from grader.server.services import Services
from grader.server.web.access import Instructor, Server
from grader.server.web.once import Once
from grader.server.web.render import go_to, page, public_url

HERE = "/class/lms"
Number = Annotated[int, Form(ge=0, lt=2**31)]
Ticked = Annotated[bool, Form()]

router = APIRouter(prefix=HERE, include_in_schema=False)


@router.get("")
def overview(request: Request, server: Server, me: Instructor) -> Response:
    return _page(request, server, None)


@router.post("/invite")
def invite(request: Request, server: Server, me: Instructor) -> Response:
    with server.database.write() as connection:
        audit.record(connection, me, None, "LMS registration address made")
    return _page(request, server, registration.invitation(server.database, public_url(request)))


@router.post("/add")
def add(me: Instructor, once: Once) -> Response:
    with once.write(HERE) as connection:
        platforms.approve(
            connection, me, Platform._make(str(once.form.get(name, "")).strip() for name in Platform._fields)
        )
    return go_to(HERE)


@router.post("/remove")
def remove(me: Instructor, once: Once, platform: Number) -> Response:
    with once.write(HERE) as connection:
        platforms.remove(connection, me, platform)
    return go_to(HERE)


@router.post("/link")
def link(me: Instructor, once: Once, course: Number) -> Response:
    with once.write(HERE) as connection:
        platforms.link(connection, me, course)
    return go_to(HERE)


@router.post("/rotate")
def rotate(me: Instructor, once: Once) -> Response:
    with once.write(HERE) as connection:
        keys.rotate(connection)
        keys.ensure(connection)
        audit.record(connection, me, None, "LMS key rotated")
    return go_to(HERE)


@router.post("/send")
def send_again(server: Server, me: Instructor, assignment: Annotated[str, Form()] = "") -> Response:
    with server.database.write() as connection:
        outbox.send_again(connection, assignment or None)
    return go_to(HERE)


@router.post("/roster/preview")
def preview_roster(
    request: Request, server: Server, me: Instructor, drop_missing: Ticked = False
) -> Response:
    members = accounts.fetch_members(server.database)
    with server.database.read() as connection:
        plan, _ = accounts.plan(connection, members, drop_missing=drop_missing)
    return page(
        request, "roster_preview", plan=plan, action=f"{HERE}/roster", fields={"drop_missing": drop_missing}
    )


@router.post("/roster")
def import_roster(
    server: Server,
    me: Instructor,
    once: Once,
    fingerprint: Annotated[str, Form()],
    drop_missing: Ticked = False,
) -> Response:
    members = accounts.fetch_members(server.database)
    with once.write("/class/people") as connection:
        accounts.synchronise(connection, me, members, fingerprint, drop_missing=drop_missing)
    return go_to("/class/people")


def _page(request: Request, server: Services, invitation: str | None) -> Response:
    with server.database.snapshot() as connection:
        policy = policies.current(connection)
        return page(
            request,
            "lms",
            policy=policy,
            site=public_url(request),
            invitation=invitation,
            platforms=platforms.approved(connection),
            courses=platforms.courses(connection),
            waiting=list(outbox.waiting(connection, policy)),
            arrived=outbox.arrived(connection),
        )
