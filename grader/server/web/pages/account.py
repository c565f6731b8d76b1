"""Signing in and out, API tokens, and one's own data."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.classroom import credentials, privacy, student_views
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.services import Services
from grader.server.web.access import (
    AccountHolder,
    Anyone,
    Server,
    end_session,
    name_user,
    session_of,
    sight_of,
    start_session,
)
from grader.server.web.once import Once
from grader.server.web.render import TEMPLATES, download, go_to, page, wants_html

LINK_COOKIE = "replay_lab_link"
LINK_SECONDS = 600
WELCOME = "/class/welcome"

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/style.css")
def style() -> Response:
    return Response((TEMPLATES / "style.css").read_bytes(), 200, {"Cache-Control": "max-age=600"}, "text/css")


@router.get("/pages.js")
def script() -> Response:
    return Response(
        (TEMPLATES / "pages.js").read_bytes(), 200, {"Cache-Control": "max-age=600"}, "text/javascript"
    )


@router.get("/sign-in")
def sign_in(request: Request, server: Server, me: Anyone, next: str = "/") -> Response:
    if me:
        return go_to("/class/")
    return page(request, "sign_in", open_id=server.settings.open_id is not None, next=next)


@router.get("/link/{secret}")
def open_link(request: Request, server: Server, me: Anyone, secret: str) -> Response:
    """Only asks, since mail scanners open links too, and another site could send a visitor here."""
    owner = _owner(server, secret)
    if not wants_html(request):
        return page(request, "link", owner=owner)
    # A browser moves on at once, so that its Back button cannot return to the secret.
    response = go_to(WELCOME)
    response.set_cookie(
        LINK_COOKIE, secret, LINK_SECONDS, path=WELCOME, secure=server.settings.is_https, httponly=True
    )
    return response


@router.get("/welcome")
def welcome(request: Request, server: Server, me: Anyone) -> Response:
    secret = request.cookies.get(LINK_COOKIE)
    return page(request, "link", owner=_owner(server, secret)) if secret else go_to("/class/sign-in")


@router.post("/welcome")
def accept_welcome(request: Request, server: Server, owner: Annotated[str, Form()] = "") -> Response:
    secret = request.cookies.get(LINK_COOKIE)
    if not secret or _owner(server, secret).key != owner:
        return go_to(WELCOME)
    response = use_link(server, secret)
    response.delete_cookie(LINK_COOKIE, WELCOME)
    return response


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
    response.delete_cookie(LINK_COOKIE, WELCOME)
    return response


@router.post("/stop-viewing")
def stop_viewing(request: Request, server: Server, me: Anyone) -> Response:
    response = go_to("/class/gradebook" if me else "/class/sign-in")
    if me:
        with server.database.write() as connection:
            student_views.stop(connection, session_of(request))
        name_user(server, response, (request.state.viewer or me).key)
    return response


@router.get("/account")
def account(request: Request, server: Server, me: AccountHolder) -> Response:
    return _account(request, server, me, None)


@router.post("/account/tokens")
def make_token(
    request: Request,
    server: Server,
    me: AccountHolder,
    once: Once,
    label: Annotated[str, Form(max_length=100)],
) -> Response:
    with server.database.write_alone() as connection:
        is_repeat, seed = once.claim(connection)
        if is_repeat and seed:
            token = next((secret for _, secret in credentials.issued_with(connection, seed, [me])), None)
        else:
            token = credentials.new_token(connection, me, me, label, seed)
    return _account(request, server, me, token)


@router.post("/account/tokens/revoke")
def revoke_token(server: Server, me: AccountHolder, digest: Annotated[str, Form()]) -> Response:
    with server.database.write() as connection:
        credentials.withdraw(connection, me, digest)
    return go_to("/class/account")


@router.get("/account/data.json")
def own_data(server: Server, me: AccountHolder) -> Response:
    with server.database.snapshot() as connection:
        return download(
            "my-data.json", privacy.export(connection, me, sight_of(server, me, connection)).encode()
        )


def _owner(server: Services, secret: str) -> Person:
    with server.database.read() as connection:
        if person := credentials.holder(connection, "link", secret):
            return person
    raise Refusal("This link is incomplete or has been revoked. Ask your instructor for a new one.", 404)


def _account(request: Request, server: Services, me: Person, new_token: str | None) -> Response:
    with server.database.read() as connection:
        tokens = credentials.held(connection, me, "token")
    return page(request, "account", tokens=tokens, new_token=new_token)
