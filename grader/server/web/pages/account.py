"""Signing in and out, API tokens, and one's own data."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import credentials, privacy
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.services import Services
from grader.server.web.access import Anyone, Member, Server, end_session, start_session
from grader.server.web.render import TEMPLATES, download, go_to, page

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/style.css")
def style() -> Response:
    return Response((TEMPLATES / "style.css").read_bytes(), 200, {"Cache-Control": "max-age=600"}, "text/css")


@router.get("/sign-in")
def sign_in(request: Request, server: Server, me: Anyone, next: str = "/") -> Response:
    if me:
        return go_to("/class/")
    return page(request, "sign_in", open_id=server.settings.open_id is not None, next=next)


@router.get("/link/{secret}")
def open_link(request: Request, server: Server, me: Anyone, secret: str) -> Response:
    """Only asks, since mail scanners open links too, and another site could send a visitor here."""
    return page(request, "link", owner=_owner(server, secret))


@router.post("/link/{secret}")
def use_link(server: Server, secret: str) -> Response:
    person = _owner(server, secret)
    response = go_to("/class/gradebook" if person.is_staff else "/")
    start_session(server, response, person)
    return response


@router.post("/sign-out")
def sign_out(request: Request, me: Anyone) -> Response:
    response = go_to("/class/sign-in")
    end_session(request, response, me)
    return response


@router.get("/account")
def account(request: Request, server: Server, me: Member) -> Response:
    return _account(request, server, me, None)


@router.post("/account/tokens")
def make_token(
    request: Request, server: Server, me: Member, label: Annotated[str, Form(max_length=100)]
) -> Response:
    with server.database.write() as connection:
        token = credentials.new_token(connection, me, me, label)
    return _account(request, server, me, token)


@router.post("/account/tokens/revoke")
def revoke_token(server: Server, me: Member, digest: Annotated[str, Form()]) -> Response:
    with server.database.write() as connection:
        credentials.withdraw(connection, me, digest)
    return go_to("/class/account")


@router.get("/account/data.json")
def own_data(server: Server, me: Member) -> Response:
    with server.database.snapshot() as connection:
        return download("my-data.json", privacy.export(connection, me).encode())


def _owner(server: Services, secret: str) -> Person:
    with server.database.read() as connection:
        if person := credentials.holder(connection, "link", secret):
            return person
    raise Refusal("This link is incomplete or has been revoked. Ask your instructor for a new one.", 404)


def _account(request: Request, server: Services, me: Person, new_token: str | None) -> Response:
    with server.database.read() as connection:
        tokens = credentials.held(connection, me, "token")
    return page(request, "account", tokens=tokens, new_token=new_token)
