"""The FastAPI application: its routes, and how errors are answered."""

import json
from importlib.metadata import version
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from grader.server.errors import Refusal
from grader.server.logs import log
from grader.server.lti.launch import Launches
from grader.server.services import Services
from grader.server.storage import facts
from grader.server.web import api, assignments, drafts, lti, me, monitoring, oidc, practice, submissions
from grader.server.web.guards import Guards
from grader.server.web.once import AlreadyDone
from grader.server.web.openapi import DescribedApp
from grader.server.web.pages import (
    account,
    course,
    exams,
    extensions,
    lms,
    marking,
    patterns,
    person,
    policy,
    problems,
    queue,
    roster,
    staff,
    student,
    submission,
)
from grader.server.web.render import go_to, page, wants_html
from grader.server.web.site import SiteFiles

ROUTERS = [
    part.router
    for part in (
        submissions,
        practice,
        me,
        drafts,
        api,
        assignments,
        account,
        oidc,
        student,
        staff,
        roster,
        person,
        problems,
        policy,
        course,
        extensions,
        exams,
        submission,
        marking,
        patterns,
        lms,
        lti,
        queue,
        monitoring,
    )
]


def app_with_routes() -> FastAPI:
    """Enough to describe the API, but not to serve it."""
    # FastAPI's documentation pages would load scripts from another origin.
    app = DescribedApp(
        title="Replay Lab",
        version=version("replay-lab"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    for router in ROUTERS:
        app.include_router(router)
    return app


def create_app(services: Services) -> FastAPI:
    app = app_with_routes()
    app.state.services = services
    app.state.launches = Launches(services.database, facts.signing_key(services.database))
    site = SiteFiles()

    async def otherwise(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] not in ("GET", "HEAD") or scope["path"].startswith("/api/"):
            raise Refusal("There is no such route. /openapi.json lists them.", 404)
        response = await site.answer(Request(scope, receive))
        await response(scope, receive, send)

    app.router.default = otherwise
    oidc.install(app, services)
    app.add_middleware(Guards, services.settings)
    for kind in (Refusal, HTTPException, RequestValidationError, exc.OperationalError, exc.TimeoutError):
        app.add_exception_handler(kind, _answer_error)
    app.add_exception_handler(AlreadyDone, _answer_repeat)
    return app


async def _answer_repeat(request: Request, error: Exception) -> Response:
    assert isinstance(error, AlreadyDone)
    return go_to(error.location)


async def _answer_error(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    headers = dict(getattr(error, "headers", None) or {})
    if refusal.retry_after:
        headers["Retry-After"] = str(refusal.retry_after)
    if refusal.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    path = request.scope["path"]
    if not path.startswith("/api/") and wants_html(request):
        if refusal.status == 401:
            query = f"?{urlencode({'next': path})}" if request.method == "GET" else ""
            return RedirectResponse(f"/class/sign-in{query}", 303)
        return page(request, "refusal", status=refusal.status, message=str(refusal))
    return Response(json.dumps({"detail": str(refusal)}), refusal.status, headers, "application/json")


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        return Refusal(error.detail, error.status_code)
    if isinstance(error, RequestValidationError):
        findings = [f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()]
        if isinstance(error.body, bytes):
            findings = ["Send the body as JSON, with `Content-Type: application/json`."]
        return Refusal("; ".join(findings), 422)
    log.error("the database failed", cause=str(getattr(error, "orig", error)))
    # It does not say that nothing was stored: a connection can be lost just after its commit.
    return Refusal("The server cannot use its database just now. Try again in a moment.", 503, retry_after=5)
