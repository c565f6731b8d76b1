"""Sign-in by the university's OpenID Connect provider. It admits only people who are on the roster."""

import re
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import func, select, update
from starlette.middleware.sessions import SessionMiddleware

from grader.server.classroom import audit, people
from grader.server.errors import Refusal
from grader.server.logs import log
from grader.server.services import Services
from grader.server.storage import facts
from grader.server.storage.tables import people as people_table
from grader.server.web.access import Server, start_session
from grader.server.web.render import go_to, public_url

OUR_PAGE = re.compile(r"(/[\w-]+)*/?", re.ASCII)

router = APIRouter(prefix="/class/oidc", include_in_schema=False)


def install(app: FastAPI, services: Services) -> None:
    app.state.provider = None
    if not (settings := services.settings.open_id):
        return
    from authlib.integrations.starlette_client import OAuth

    app.state.provider = OAuth().register(
        "university",
        client_id=settings.client_id,
        client_secret=settings.client_secret,
        server_metadata_url=f"{settings.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )
    # Holds the state and nonce of a sign-in that is under way, and nothing else.
    https = services.settings.is_https
    app.add_middleware(
        SessionMiddleware,
        facts.signing_key(services.database),
        session_cookie="__Host-replay_lab_oidc" if https else "replay_lab_oidc",
        max_age=900,
        https_only=https,
    )


@router.get("/start")
async def start(request: Request, next: str = "/") -> Response:
    provider = _provider(request)
    request.session.clear()
    request.session["next"] = next if next and len(next) < 200 and OUR_PAGE.fullmatch(next) else "/"
    try:
        response: Response = await provider.authorize_redirect(
            request, f"{public_url(request)}/class/oidc/callback"
        )
    except Exception as error:
        log.error("the OpenID provider cannot be reached", cause=repr(error))
        raise Refusal(
            "The university's sign-in cannot be reached. Your personal link still works.", 502
        ) from None
    return response


@router.get("/callback")
async def callback(request: Request, server: Server) -> Response:
    provider = _provider(request)
    assert server.settings.open_id is not None
    id_claim = server.settings.open_id.id_claim
    try:
        token = await provider.authorize_access_token(request)
        claims = dict(
            token["userinfo"]
        )  # of the ID token, whose signature, audience and nonce Authlib has checked
        if (id_claim or "email") not in claims:
            more = await provider.userinfo(token=token)
            claims = (dict(more) if more["sub"] == claims["sub"] else {}) | claims
    except Exception as error:
        log.warning("an OpenID sign-in failed", cause=repr(error))
        raise Refusal(f"The sign-in did not complete. Start it again. ({error})") from None
    response = go_to(request.session.get("next", "/"))
    request.session.clear()
    person = await run_in_threadpool(_match, server, claims, id_claim)
    await run_in_threadpool(start_session, server, response, person)
    return response


def _provider(request: Request) -> Any:
    if request.app.state.provider is None:
        raise Refusal("This server has no university sign-in. Use your personal link.", 404)
    return request.app.state.provider


def _match(server: Services, claims: dict[str, Any], id_claim: str | None) -> people.Person:
    """The first sign-in ties the account to the person, so a reissued address admits nobody new."""
    subject, stated = f"{claims['iss']} {claims['sub']}", str(claims.get(id_claim or "email") or "")
    active = people.ON_ROSTER.where(people_table.c.active)
    with server.database.write() as connection:
        for person in people.fetch(connection, active.where(people_table.c.oidc_subject == subject)):
            return person
        if not stated:
            raise Refusal(
                f"The university did not send your '{id_claim or 'email'}'. Tell your instructor.", 403
            )
        if not id_claim and str(claims.get("email_verified")).lower() == "false":
            raise Refusal(f"The university has not verified that {stated} is yours.", 403)
        column = people_table.c.roster_id if id_claim else people_table.c.email
        found = people.fetch(connection, active.where(func.lower(column) == func.lower(stated)))
        if len(found) != 1:
            fault = "is on the roster more than once" if found else "is not on the roster"
            raise Refusal(f"{stated} {fault}. Ask your instructor.", 403)
        theirs = people_table.c.id == found[0].id
        if connection.scalar(select(people_table.c.oidc_subject).where(theirs)):
            raise Refusal(f"{stated} is tied to another university account. Ask your instructor.", 403)
        connection.execute(update(people_table).where(theirs).values(oidc_subject=subject))
        audit.record(connection, found[0], found[0], "University account tied")
    return found[0]
