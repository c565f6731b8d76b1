"""One's own marks, deadlines and history."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from grader.server.classroom import audit, feedback, gradebook, history
from grader.server.web.access import Member, Server, sight_of
from grader.server.web.render import PAGE_SIZE, page

Offset = Annotated[int, Query(ge=0, le=10**9)]

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/")
def own_marks(request: Request, server: Server, me: Member) -> Response:
    with server.database.snapshot() as connection:
        sight = sight_of(server, me, connection)
        row = gradebook.row_for(connection, sight.policy, me)
        log = audit.entries(connection, me)
        comments, messages = feedback.about(connection, me)
    # By submission, the latest thing that was written about it.
    written = sorted(
        [*messages, *(c for c in comments if sight.may_see_marking(c.problem))], key=lambda e: e.at
    )
    news = list({each.key: each for each in written}.values())
    changes = [each for each in log if each.action in audit.ABOUT_MARKS and sight.may_see_mark(each.problem)]
    return page(request, "marks", row=row, changes=changes, news=news, sight=sight, policy=sight.policy)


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
