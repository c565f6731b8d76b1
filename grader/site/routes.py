"""Every address of the site, and what it holds for a given visitor."""

import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path

from grader.course import Course, CourseError, Problem
from grader.labs.load import read_labs
from grader.runtimes.browser import bundle
from grader.site import assets
from grader.site.archives import ARCHIVES, ProblemArchives
from grader.site.markdown import figure_files, render_markdown
from grader.site.pages import Pages
from grader.site.resource import NEVER_KEPT, Resource, json_resource, resource

Routes = dict[str, Callable[[], Resource]]

OFFLINE_LIST = "offline.json"
# An SVG that is opened by itself is a document of our origin, and could run scripts there.
FIGURE_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


@dataclass(frozen=True)
class View:
    """What one visitor gets. Each set holds slugs."""

    hidden: frozenset[str] = frozenset()
    without_hints: frozenset[str] = frozenset()
    without_find_line: frozenset[str] = frozenset()
    without_solution: frozenset[str] = frozenset()
    advice: tuple[tuple[str, str], ...] = ()
    """Each problem's advice to groups of the same mistake, as JSON."""
    is_public: bool = True
    """Whether every student may see as much. If not, the next person at the browser must find no copy."""


EVERYTHING = View()


class Site:
    """A course's pages. Each is made when it is first asked for, then kept.

    `solutions` names the problems whose reference is published as a file, for a site with no backend.
    """

    def __init__(
        self,
        course: Course,
        payload: Callable[[Problem], str],
        *,
        backend: bool = True,
        reload: bool = False,
        solutions: Collection[str] = (),
    ) -> None:
        self._course = course
        self._payload = payload
        self._backend = backend
        self._reload = reload
        self._solutions = solutions
        self._routes = lru_cache(maxsize=32)(self._make_routes)
        self._archives = cache(lambda slug: ProblemArchives(course.problems[slug]))
        self._labs, self._broken_labs = read_labs(course)
        self.lab_errors = CourseError.of_all(self._broken_labs.values()).findings

    def get(self, path: str, view: View = EVERYTHING, *, gzip: bool = False) -> Resource | None:
        """The resource at `path`, which has no leading slash; None if this visitor has no such address."""
        if asset := assets.assets().get(path):
            return asset.gzipped if gzip else asset
        make = self._routes(view).get(path)
        if make is None:
            return None
        try:
            found = make().gzipped if gzip else make()
        except CourseError as error:
            found = replace(json_resource({"errors": error.findings}), status=500)
        return found if view.is_public else found.with_headers({"Cache-Control": NEVER_KEPT})

    def not_found(self) -> Resource:
        return Pages(self._course, {}, {}, self._backend, self._reload).not_found()

    def files(self, view: View = EVERYTHING) -> dict[str, Resource]:
        """The whole site, by path. Raises CourseError if any part of the course is broken."""
        if self.lab_errors:
            raise CourseError(*self.lab_errors)
        routes = self._routes(view)
        return assets.assets() | {path: make() for path, make in routes.items()}

    def _make_routes(self, view: View) -> Routes:
        problems = {slug: each for slug, each in self._course.problems.items() if slug not in view.hidden}
        broken = {
            slug: each.findings for slug, each in self._course.broken.items() if slug not in view.hidden
        }
        labs = {name: lab for name, lab in self._labs.items() if set(lab.problems) <= set(problems)}
        pages = Pages(self._course, problems, labs, self._backend, self._reload)

        errors = [finding for findings in broken.values() for finding in findings] + self.lab_errors
        routes: Routes = {"": partial(pages.index, errors)}
        for slug, findings in broken.items():
            routes[f"problems/{slug}/"] = partial(pages.broken, slug, findings)
        for problem in problems.values():
            routes |= self._problem_routes(pages, problem, view)
        for name, error in self._broken_labs.items():
            routes[f"labs/{name}/"] = partial(pages.broken, name, error.findings, "lab")
        for name, lab in self._labs.items():
            if needed := [finding for slug in lab.problems for finding in broken.get(slug, ())]:
                routes[f"labs/{name}/"] = partial(pages.broken, name, needed, "lab")
        for name, lab in labs.items():
            routes[f"labs/{name}/"] = partial(pages.lab, lab)
            routes |= _figures(f"labs/{name}/", lab.folder, [lab.description])

        routes = {path: cache(make) for path, make in routes.items()}
        return routes | {OFFLINE_LIST: cache(partial(self._offline_list, routes, problems.values(), view))}

    def _problem_routes(self, pages: Pages, problem: Problem, view: View) -> Routes:
        base = f"problems/{problem.slug}/"
        published = problem.slug in self._solutions
        offered = self._course.settings.show_solutions if self._backend else published
        offered = offered and problem.slug not in view.without_solution
        has_hints = problem.slug not in view.without_hints
        find_line = problem.find_line and problem.slug not in view.without_find_line
        shown = replace(problem, hints=problem.hints if has_hints else [], find_line=find_line)
        archives = self._archives(problem.slug)
        routes: Routes = {
            base: partial(pages.problem, shown, archives, solution=offered),
            _tests_path(problem): partial(self._tests, problem, view),
            **{archive.path: archive.resource for archive in archives.all},
        }
        if published:
            solution = {"code": problem.reference, "explanation_html": render_markdown(problem.explanation)}
            routes[base + "solution.json"] = partial(json_resource, solution)
        texts = [problem.statement, *shown.hints, problem.explanation if offered else ""]
        return routes | _figures(base, problem.folder, texts)

    def _tests(self, problem: Problem, view: View) -> Resource:
        """The page asks for this at every run, so it names its archives and does not hold them."""
        payload = json.loads(self._payload(problem))
        if problem.server_only_packages:
            return json_resource({"spec": {"version": problem.version}, "tests": payload["tests"]})
        if problem.slug in view.without_hints:
            payload["mistakes"] = None
        elif advice := dict(view.advice).get(problem.slug):
            payload["advice"] = json.loads(advice)
        if payload.pop("archive", None):
            payload["archives"] = [archive.path for archive in self._archives(problem.slug).for_python]
        return json_resource(payload)

    def _offline_list(self, routes: Routes, problems: Collection[Problem], view: View) -> Resource:
        """What the service worker fetches ahead. Its revision changes when any of the files does."""
        tags = {path: found.headers["ETag"] for path, found in assets.assets().items()}
        del tags["sw.js"], tags[f"runtime/{bundle.notices_name()}"]
        if view.is_public:
            # Tests are told apart by what they are made from, since making them all can take minutes.
            sources = {
                _tests_path(each): f"{each.version}{each.slug in view.without_hints or each.mistakes}"
                for each in problems
            }
            sources |= {path: path for path in routes if path.startswith(ARCHIVES)}
            tags |= {path: sources.get(path) or make().headers["ETag"] for path, make in routes.items()}
        revision = hashlib.sha256(ascii([tags, view.advice]).encode()).hexdigest()[:20]
        return json_resource({"revision": revision, "paths": list(tags)})


def _tests_path(problem: Problem) -> str:
    return f"problems/{problem.slug}/tests.json"


def _figures(base: str, folder: Path, texts: list[str]) -> Routes:
    """The images that the texts show. No other file of the folder has an address."""
    return {base + name: partial(_figure, path) for name, path in figure_files(folder, texts).items()}


def _figure(path: Path) -> Resource:
    return resource(path.name, path.read_bytes()).with_headers(FIGURE_POLICY)
