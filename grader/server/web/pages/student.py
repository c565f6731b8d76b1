"""One's own marks, deadlines and history, and a submission with its report."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.judge.submission import notebook
from grader.server.classroom import audit, gradebook, history, people
from grader.server.web.access import Member, Server, sight_of
from grader.server.web.render import PAGE_SIZE, page

Offset = Annotated[int, Query(ge=0, le=10**9)]
MAX_HIGHLIGHTED = 20_000
"""Characters. The lexer is slow on long, odd input, and students choose the input."""

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/")
def own_marks(request: Request, server: Server, me: Member) -> Response:
    with server.database.snapshot() as connection:
        sight = sight_of(server, me, connection)
        row = gradebook.row_for(connection, sight.policy, me)
        log = audit.entries(connection, me)
    changes = [each for each in log if each.action in audit.ABOUT_MARKS and sight.may_see_mark(each.problem)]
    return page(request, "marks", row=row, changes=changes, sight=sight, policy=sight.policy)


@router.get("/history")
def own_history(request: Request, server: Server, me: Member, offset: Offset = 0) -> Response:
    with server.database.snapshot() as connection:
        sight = sight_of(server, me, connection)
        entries = history.recent(connection, me, offset=offset, limit=PAGE_SIZE + 1)
        row = gradebook.row_for(connection, sight.policy, me)
    paging: dict[str, Any] = {
        "entries": [each for each in entries if sight.may_see(each.problem)],
        "offset": offset,
    }
    return page(request, "history", row=row, sight=sight, policy=sight.policy, size=PAGE_SIZE, **paging)


@router.get("/submissions/{id}")
def submission(request: Request, server: Server, me: Member, id: str) -> Response:
    with server.database.snapshot() as connection:
        sight, entry = sight_of(server, me, connection), history.find(connection, me, id)
        owner = me if entry.person_id == me.id else people.by_key(connection, entry.person_key)
        row = gradebook.row_for(connection, sight.policy, owner)
    report = entry.report and json.loads(sight.report(entry.problem, entry.report))
    # A report has cells only if the notebook could be read, and its lines are those of the cells' text.
    is_notebook = report and report.get("cells") and notebook.is_json(entry.code)
    code = notebook.as_text(entry.code) if is_notebook else entry.code
    return page(request, "submission", entry=entry, row=row, report=report, sight=sight, lines=_lines(code))


def _lines(code: str) -> list[str]:
    """Each is escaped already, or is left for the template to escape."""
    if len(code) > MAX_HIGHLIGHTED:
        return code.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    html = highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]
