"""Sign-in by the university's OpenID Connect provider. It admits only people who are on the roster."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select, update
from starlette.middleware.sessions import SessionMiddleware

from grader.server.classroom import audit, people
from grader.server.errors import Refusal
from grader.server.logs import log
from grader.server.services import Services
from grader.server.settings import MULTI_TENANT, OpenId
from grader.server.storage import facts
from grader.server.storage.tables import people as people_table
from grader.server.web.access import Server, start_session
from grader.server.web.render import OUR_PAGE, go_to, public_url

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
    if "{" in provider.server_metadata.get("issuer", ""):
        raise Refusal(MULTI_TENANT, 502)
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
    person = await run_in_threadpool(_match, server, claims, server.settings.open_id)
    await run_in_threadpool(start_session, server, response, person)
    return response


def _provider(request: Request) -> Any:
    if request.app.state.provider is None:
        raise Refusal("This server has no university sign-in. Use your personal link.", 404)
    return request.app.state.provider


def _match(server: Services, claims: dict[str, Any], settings: OpenId) -> people.Person:
    """The first sign-in ties the account to the person, so a reissued address admits nobody new."""
    subject, claim = f"{claims['iss']} {claims['sub']}", settings.id_claim or "email"
    given = claims.get(claim)
    values = [
        str(each) for each in (given if isinstance(given, list) else [given]) if type(each) in (str, int)
    ]
    stated = ", ".join(filter(None, values))
    active = people.ON_ROSTER.where(people_table.c.active)
    with server.database.write() as connection:
        for person in people.fetch(connection, active.where(people_table.c.oidc_subject == subject)):
            return person
        if not stated:
            raise Refusal(f"The university did not send your '{claim}'. Tell your instructor.", 403)
        if claim == "email" and str(claims.get("email_verified")).lower() == "false":
            raise Refusal(
                f"The university has not verified that {stated} is yours. Its administrator can mark "
                "the address as verified, or this server can match another claim, with --oidc-id-claim.",
                403,
            )
        found = _named(people.fetch(connection, active), values, settings)
        if len(found) != 1:
            fault = "fits several people on the roster" if found else "is not on the roster"
            raise Refusal(f"{stated} {fault}. Ask your instructor.", 403)
        theirs = people_table.c.id == found[0].id
        if connection.scalar(select(people_table.c.oidc_subject).where(theirs)):
            raise Refusal(f"{stated} is tied to another university account. Ask your instructor.", 403)
        connection.execute(update(people_table).where(theirs).values(oidc_subject=subject))
        audit.record(connection, found[0], found[0], "University account tied")
    return found[0]


def _named(persons: list[people.Person], values: list[str], settings: OpenId) -> list[people.Person]:
    """Whole values first. Only if none fits is the domain taken off."""
    whole = {value.casefold() for value in values} - {""}
    domain = f"@{(settings.domain or '').lstrip('@').casefold()}"
    local = {value.removesuffix(domain) for value in whole if settings.domain and value.endswith(domain)}

    def names(person: people.Person, *, with_id: bool) -> set[str]:
        return {
            name.casefold() for name in (person.email, person.login, with_id and person.roster_id) if name
        }

    exact = [person for person in persons if whole & names(person, with_id=bool(settings.id_claim))]
    return exact or [person for person in persons if local & names(person, with_id=True)]
