"""Serves the students' site at every address that nothing else has."""

from functools import partial
from urllib.parse import quote

from anyio import CapacityLimiter, to_thread
from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from grader.server.web.access import may_see, member, services_of
from grader.site import Resource
from grader.site.assets import assets


class SiteFiles:
    def __init__(self) -> None:
        # A page can wait for its problem to be prepared, and must leave threads to take submissions.
        self._threads = CapacityLimiter(16)

    async def answer(self, request: Request) -> Response:
        return await to_thread.run_sync(_answer, request, limiter=self._threads)


def _answer(request: Request) -> Response:
    server, path = services_of(request), request.scope["path"].removeprefix("/")
    gzip = "gzip" in request.headers.get("accept-encoding", "")
    if asset := assets().get(path):  # the same for every course, and so public
        return _send(request, asset.gzipped if gzip else asset)
    visible = partial(may_see, server, member(request))
    site = server.source.refresh().site
    if found := site.get(path, visible=visible, gzip=gzip):
        return _send(request, found)
    folder = path.removesuffix("index.html") if path.endswith("index.html") else f"{path}/"
    if folder == "class/" or site.get(folder, visible=visible):
        return RedirectResponse(f"/{quote(folder)}")
    return _send(request, site.not_found())


def _send(request: Request, resource: Resource) -> Response:
    if resource.status == 200 and resource.headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=resource.headers)
    return Response(resource.body, resource.status, resource.headers, resource.media_type)
