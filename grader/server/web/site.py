"""Serves the students' site at every address that nothing else has."""

from dataclasses import replace
from urllib.parse import quote

from anyio import CapacityLimiter, to_thread
from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from grader.course import Course
from grader.server.classroom import groups
from grader.server.classroom.visibility import Visibility
from grader.server.web.access import member, services_of, sight_of
from grader.site import Resource, View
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
    person, edition = member(request), server.source.refresh()
    with server.database.read() as connection:
        sight = sight_of(server, person, connection)
        site, view = edition.site, _view(edition.course, sight)
        if path.endswith(".json"):  # The tests hold it, and the offline list follows them.
            view = replace(view, advice=groups.advice_for_browsers(connection, edition.course))
    if found := site.get(path, view, gzip=gzip):
        return _send(request, found)
    folder = path.removesuffix("index.html") if path.endswith("index.html") else f"{path}/"
    if folder == "class/" or site.get(folder, view):
        return RedirectResponse(f"/{quote(folder)}")
    if exam := sight.exam_to_start(path.removeprefix("problems/").rstrip("/")):
        return RedirectResponse(f"/class/exams/{exam.key}", 303)
    return _send(request, site.not_found())


def _view(course: Course, sight: Visibility) -> View:
    slugs = frozenset([*course.problems, *course.broken])
    shown = frozenset(filter(sight.may_see, slugs))
    restricted = [each for each in sight.policy.assignments if not (each.hints and each.find_line)]
    sees_more = sight.sees_all and bool(restricted)
    return View(
        hidden=slugs - shown,
        without_hints=shown - set(filter(sight.has_hints, shown)),
        without_find_line=shown - set(filter(sight.has_find_line, shown)),
        without_solution=shown - set(filter(sight.has_solution, shown)),
        is_public=not sees_more and all(sight.policy.is_public(slug, sight.now) for slug in shown),
    )


def _send(request: Request, resource: Resource) -> Response:
    if resource.status == 200 and resource.headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=resource.headers)
    return Response(resource.body, resource.status, resource.headers, resource.media_type)
