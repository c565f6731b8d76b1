"""The classroom's pages: plain HTML forms, in the site's theme."""

from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.server.classroom.marks import show_points
from grader.server.classroom.terms import clock_time
from grader.server.storage.columns import utc_now
from grader.server.web.access import services_of

TEMPLATES = Path(__file__).with_name("templates")
# Students' code and output are shown here, to staff too: no inline script or style can run.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
PAGE_SIZE = 100

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"points": show_points, "time": clock_time}


def page(request: Request, template: str, *, status: int = 200, **values: Any) -> Response:
    html = _templates.get_template(f"{template}.html").render(
        me=getattr(request.state, "person", None),
        course=services_of(request).course,
        path=request.scope["path"],
        now=utc_now(),
        status=status,
        **values,
    )
    return HTMLResponse(html.encode(errors="backslashreplace"), status, {"Content-Security-Policy": POLICY})


def download(name: str, content: bytes) -> Response:
    """`name` is ours, never a user's."""
    media_type = "text/csv" if name.endswith(".csv") else "application/json"
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def public_url(request: Request) -> str:
    return services_of(request).settings.url or str(request.base_url).rstrip("/")
