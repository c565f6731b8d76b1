"""The classroom's pages: plain HTML forms, in the site's theme."""

import re
import secrets
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader.course.policy import Policy
from grader.server.classroom import policies, wording
from grader.server.classroom.outlook import by_date
from grader.server.storage.columns import utc_now
from grader.server.web import code_view
from grader.server.web.access import services_of

TEMPLATES = Path(__file__).with_name("templates")
# Students' code and output are shown here, to staff too: no inline script or style can run.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
# The LMS frames the pages under /lti/, and they post back to it. None of them acts on a cookie.
LTI_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'"
PAGE_SIZE = 100
OUR_PAGE = re.compile(r"(/[\w-]+)+/?|/", re.ASCII)
"""The addresses that a sign-in may go on to."""

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "points": wording.show_points,
    "time": wording.clock_time,
    "zip": zip,
    "counted": wording.counted,
    "markdown": code_view.markdown,
    "code_lines": code_view.code_lines,
}
_templates.globals |= {"wording": wording, "by_date": by_date}


def page(request: Request, template: str, *, status: int = 200, **values: Any) -> Response:
    services = services_of(request)
    if template != "refusal" and "policy" not in values:  # The refusal may be that the database is down.
        with services.database.read() as connection:
            values["policy"] = policies.current(connection)
    html = _templates.get_template(f"{template}.html").render(
        me=getattr(request.state, "person", None),
        viewer=getattr(request.state, "viewer", None),
        course=services.course,
        zone=values.get("policy", Policy()).zone,
        once=Markup('<input type="hidden" name="once" value="{}">').format(secrets.token_hex(32)),
        path=request.scope["path"],
        now=utc_now(),
        status=status,
        **values,
    )
    policy = LTI_POLICY if request.scope["path"].startswith("/lti/") else POLICY
    return HTMLResponse(html.encode(errors="backslashreplace"), status, {"Content-Security-Policy": policy})


def download(name: str, content: bytes) -> Response:
    """`name` is ours, never a user's."""
    media_type = {".csv": "text/csv", ".json": "application/json"}.get(Path(name).suffix, "text/plain")
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


def wants_html(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def public_url(request: Request) -> str:
    return services_of(request).settings.url or str(request.base_url).rstrip("/")
