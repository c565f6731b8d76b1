"""What every request passes first: the Host header, cross-site writes and the size of the body."""

import ipaddress
import socket
import time
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.limits import MAX_CODE_KIB
from grader.server import metrics
from grader.server.addresses import is_loopback
from grader.server.errors import Refusal
from grader.server.logs import log
from grader.server.settings import Settings

MAX_BODY = 4 * 2**20
"""Room for the largest submission with every character escaped, and for the largest roster."""
TOO_LARGE = (
    f"The request is over {MAX_BODY // 2**20} MiB. Code may be {MAX_CODE_KIB} KiB, and a roster 2 MiB."
)
POSTED_BY_AN_LMS = ("/lti/login", "/lti/launch")
DEFAULT_HEADERS = {
    b"cache-control": b"no-store",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
}


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._url = settings.url
        self._names = {settings.host.lower(), urlsplit(settings.url or "").hostname}
        if not is_loopback(settings.host):
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, size = time.perf_counter(), 0

        async def receive_limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = _with_defaults(message["headers"])
                scope["status"] = message["status"]
            await send(message)

        try:
            self._check(scope["method"], scope["path"], Headers(scope=scope))
        except Refusal as refusal:
            await JSONResponse({"detail": str(refusal)}, refusal.status)(scope, receive, send_guarded)
        else:
            await self._app(scope, receive_limited, send_guarded)
        _log(scope, time.perf_counter() - started)

    def _check(self, method: str, path: str, headers: Headers) -> None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            raise Refusal(f"This server does not answer to the Host '{host}'. Start it with that --url.")
        is_guarded = method not in ("GET", "HEAD", "OPTIONS") and path not in POSTED_BY_AN_LMS
        if is_guarded and self._is_cross_site(headers, host):
            raise Refusal("This request came from another site, so it was refused.", 403)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY:
            raise Refusal(TOO_LARGE, 413)

    def _is_ours(self, host: str) -> bool:
        """A stranger's name that resolves to us would give their pages our origin. A number cannot."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._names and not is_loopback(name):
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True

    def _is_cross_site(self, headers: Headers, host: str) -> bool:
        """Browsers send at least one of these two with every write; scripts send neither."""
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return True
        origin = headers.get("origin")
        return origin is not None and origin != self._url and origin.partition("://")[2] != host


def _with_defaults(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    present = {name for name, _ in headers}
    return [*headers, *(header for header in DEFAULT_HEADERS.items() if header[0] not in present)]


def _log(scope: Scope, seconds: float) -> None:
    """Reads that succeed are left out. The route's pattern stands for the path, which can hold a secret."""
    status, route = scope.get("status", 0), getattr(scope.get("route"), "path", None)
    metrics.REQUESTS.labels(route or "other", status).observe(seconds)
    if scope["method"] not in ("GET", "HEAD") or status >= 400:
        about = {"method": scope["method"], "route": route, "status": status, "person": scope.get("person")}
        log.info("request", ms=round(seconds * 1000, 1), **about)
