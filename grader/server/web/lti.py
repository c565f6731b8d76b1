"""The addresses that an LMS uses. Its frame may have no cookies, so the site itself opens in a new window."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import FormData

from grader.server.classroom import people, policies
from grader.server.errors import Refusal
from grader.server.lti import accounts, claims, deep_links, keys, outbox, platforms, registration, tickets
from grader.server.lti.launch import AGAIN, LOGIN_SECONDS, Launches
from grader.server.lti.members import Member
from grader.server.services import Services
from grader.server.web.access import Server, start_session
from grader.server.web.once import read_form
from grader.server.web.render import OUR_PAGE, go_to, page, public_url

BROWSER_COOKIE = "replay_lab_lti"
"""Shows that a launch ends in the browser that began it. Without it, the person is asked to confirm."""
Text = Annotated[str, Form()]

router = APIRouter(prefix="/lti", include_in_schema=False)


@router.get("/keys")
def published_keys(server: Server) -> dict[str, Any]:
    with server.database.read() as connection:
        if not keys.is_due(connection):
            return keys.published(connection)
    with server.database.write_alone() as connection:
        keys.ensure(connection)
        return keys.published(connection)


@router.get("/canvas.json")
def canvas_json(request: Request) -> dict[str, Any]:
    return registration.canvas_json(public_url(request))


@router.get("/register/{secret}")
def register(
    request: Request,
    server: Server,
    secret: str,
    openid_configuration: str = "",
    registration_token: str | None = None,
) -> Response:
    registration.register(
        server.database, public_url(request), secret, openid_configuration, registration_token
    )
    return page(request, "lti_registered")


@router.api_route("/login", methods=["GET", "POST"])
def login(request: Request, server: Server, form: Annotated[FormData, Depends(read_form)]) -> Response:
    asked = dict(request.query_params) | {name: str(value) for name, value in form.items()}
    browser, is_https = secrets.token_hex(16), server.settings.is_https
    response = go_to(_launches(request).begin(public_url(request), asked, browser))
    response.set_cookie(
        BROWSER_COOKIE,
        browser,
        LOGIN_SECONDS,
        path="/lti",
        secure=is_https,
        httponly=True,
        samesite="none" if is_https else "lax",
    )
    return response


@router.post("/launch")
def launch(
    request: Request, server: Server, state: Text = "", id_token: Text = "", error: Text = ""
) -> Response:
    if error:
        raise Refusal(f"The LMS did not sign you in ({error[:100]}). {AGAIN}", 403)
    platform, launched, browser = _launches(request).finish(state, id_token)
    member = Member.launching(launched)
    _require_linked(server, platform, launched, member)
    with server.database.write_alone() as connection:
        person, policy = accounts.admit(connection, platform, member), policies.current(connection)
        if launched[claims.MESSAGE_TYPE] == "LtiDeepLinkingRequest":
            if not person.is_staff:
                raise Refusal("Only the course's staff can choose what a link opens.", 403)
            platforms.check_address(str(launched[claims.DEEP_LINKING].get("deep_link_return_url")))
            asked = {
                "platform": platform,
                "deployment": launched[claims.DEPLOYMENT],
                "settings": launched[claims.DEEP_LINKING],
            }
            ticket = tickets.issue(connection, "deep link", asked)
            return page(request, "lti_pick", policy=policy, ticket=ticket)
        assignment, column = (
            deep_links.linked_assignment(policy, launched),
            (launched.get(claims.GRADES) or {}).get("lineitem"),
        )
        if assignment and column:
            outbox.note_line_item(connection, assignment.key, column, has_link=True)
        destination = deep_links.destination(policy, launched)
        is_own_window = request.headers.get("sec-fetch-dest") == "document"
        if not (is_own_window and request.cookies.get(BROWSER_COOKIE) == browser):
            ticket = tickets.issue(connection, "entry", {"person": person.key})
            return page(
                request,
                "lti_enter",
                policy=policy,
                person=person,
                ticket=ticket,
                destination=destination,
                is_own_window=is_own_window,
            )
    response = go_to(destination)
    start_session(server, response, person)
    return response


@router.post("/enter")
def enter(server: Server, ticket: Text = "", destination: Text = "/") -> Response:
    """A ticket signs in once. Pressed again, the button only opens the site."""
    with server.database.write_alone() as connection:
        data = tickets.use(connection, "entry", ticket)
        person = data and people.by_key(connection, data["person"])
    response = go_to(destination if OUR_PAGE.fullmatch(destination.replace("#", "", 1)) else "/")
    if person:
        start_session(server, response, person)
    return response


@router.post("/pick")
def pick(request: Request, server: Server, ticket: Text = "", choice: Text = "") -> Response:
    with server.database.read() as connection:
        asked = tickets.read(connection, "deep link", ticket)
        if asked is None or asked["platform"] not in platforms.approved(connection):
            raise Refusal(f"This page has been open too long. {AGAIN}", 403)
        message = deep_links.answer(
            connection, policies.current(connection), public_url(request), asked, choice
        )
    return page(request, "lti_return", address=asked["settings"]["deep_link_return_url"], message=message)


def _require_linked(server: Services, platform: int, launched: dict[str, Any], member: Member) -> None:
    teacher = f"{member.name} {member.email}".strip() if member.role == "instructor" else None
    with server.database.write_alone() as connection:
        course = platforms.note_course(connection, platform, launched, teacher)
    if not (course and course.is_linked):
        remedy = (
            "Ask your instructor."
            if teacher is None
            else "An instructor of Replay Lab can now link it, under LMS."
        )
        raise Refusal(
            f"Replay Lab is not linked to this course and deployment. {remedy}",
            403,
        )


def _launches(request: Request) -> Launches:
    launches: Launches = request.app.state.launches
    return launches
