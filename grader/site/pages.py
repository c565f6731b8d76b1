"""The HTML pages. Each is a shell around its data, whose shape is in web/src/pages/data.ts."""

import base64
import hashlib
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import Environment, StrictUndefined

from grader.course import Course, Problem
from grader.labs import Lab
from grader.limits import MAX_CODE_KIB
from grader.problem_spec import rules_of
from grader.runtimes.browser import bundle
from grader.site import assets
from grader.site.archives import ProblemArchives
from grader.site.markdown import first_example, render_markdown
from grader.site.resource import Resource, resource
from grader.site.rules import compiled_packages, rules_markdown

_THEME, _RETRY, THEME_STYLE, _PAGE = (
    (assets.TEMPLATES / name).read_text(encoding="utf-8")
    for name in ("theme.js", "retry.js", "theme.css", "page.html")
)
INLINE_SCRIPT = _THEME + _RETRY
TEMPLATE = Environment(autoescape=True, undefined=StrictUndefined).from_string(_PAGE)
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(INLINE_SCRIPT.encode()).digest()).decode()
# CodeMirror and KaTeX write inline styles.
POLICY = (
    f"default-src 'self'; script-src 'self' 'sha256-{_SCRIPT_HASH}'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'"
)


@dataclass(frozen=True)
class Pages:
    """The pages as one visitor gets them: `problems` and `labs` hold only what that visitor may see."""

    course: Course
    problems: dict[str, Problem]
    labs: dict[str, Lab]
    backend: bool
    reload: bool

    def index(self, errors: list[str]) -> Resource:
        settings = self.course.settings
        tracks = [track.model_dump() for track in settings.tracks]
        tracks.append({"id": None, "title": "More problems" if tracks else "Problems", "summary": ""})
        for track in tracks:
            track["problems"] = [_summary(p) for p in self.problems.values() if p.track == track["id"]]
        labs = [
            {"name": lab.name, "title": lab.title, "summary": lab.summary, "problems": lab.problems}
            for lab in self.labs.values()
        ]
        data = {
            "summary": settings.summary,
            "tracks": [track for track in tracks if track["problems"]],
            "labs": labs,
            "errors": errors,
            "licences": f"runtime/{bundle.notices_name()}",
        }
        return self._page("list", None, data, root="./")

    def problem(self, problem: Problem, archives: ProblemArchives, *, solution: bool) -> Resource:
        ordered = [None, *map(_summary, self.problems.values()), None]
        place = ordered.index(_summary(problem))
        tracks = {track.id: track.title for track in self.course.settings.tracks}
        data = {
            **_summary(problem),
            "track": tracks.get(problem.track or ""),
            "statement": render_markdown(problem.statement),
            "rules": render_markdown(rules_markdown(problem)),
            "filename": problem.filename,
            "provided": [
                {
                    "name": name,
                    "size": len(content),
                    "binary": b"\0" in content,
                    "archive": archives.provided[name].path,
                }
                for name, content in problem.provided.items()
            ],
            "instructions": archives.instructions.path,
            "program": problem.is_program,
            "shared": not problem.isolated,
            "has_rules": bool(rules_of(problem) or problem.provided),
            "server_only": compiled_packages(problem),
            "example": first_example(problem.statement),
            "hints": [render_markdown(hint) for hint in problem.hints],
            "find_line": problem.find_line,
            "solution": solution,
            "previous": ordered[place - 1],
            "next": ordered[place + 1],
        }
        return self._page("problem", problem.title, data)

    def lab(self, lab: Lab) -> Resource:
        data = {
            "title": lab.title,
            "description": render_markdown(lab.description),
            "lab": lab.payload(),
            "problems": [_summary(self.problems[slug]) for slug in lab.problems],
        }
        return self._page("lab", lab.title, data)

    def broken(self, name: str, errors: list[str], what: str = "problem") -> Resource:
        """Stands in for a problem or a lab that did not load."""
        text = f"This {what} did not load. That is a fault of the course, and your work on it is kept."
        return self._page("message", name, {"title": name, "text": text, "errors": errors})

    def not_found(self) -> Resource:
        """For a server, whose site is at the root: this page may stand at any depth."""
        text = "There is no such page, or it has not opened yet."
        data = {"title": "Not found", "text": text, "errors": []}
        return replace(self._page("message", "Not found", data, root="/"), status=404)

    def _page(self, kind: str, title: str | None, data: dict[str, Any], root: str = "../../") -> Resource:
        course = self.course.settings.title
        site = {
            "course": course,
            "root": root,
            "backend": self.backend,
            "reload": self.reload,
            "runtime": f"runtime/{bundle.manifest_name()}",
            "max_code_kib": MAX_CODE_KIB,
        }
        html = TEMPLATE.render(
            title=f"{title} · {course}" if title else course,
            root=root,
            entry=assets.entry(kind),
            policy=POLICY,
            script=INLINE_SCRIPT,
            theme_style=THEME_STYLE,
            data={"site": site, "page": data},
        )
        # The rest of the policy is in the page, where a file host needs no setting up to apply it.
        framing = {"Content-Security-Policy": "frame-ancestors 'self'"}
        return resource("index.html", html.encode()).with_headers(framing)


def _summary(problem: Problem) -> dict[str, str]:
    return {name: getattr(problem, name) for name in ("slug", "title", "difficulty", "starter", "version")}
