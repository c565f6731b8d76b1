"""The API's routes about the caller's drafts."""

import json
from typing import Any

from fastapi import APIRouter, Response

from grader.server.classroom import drafts
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, Sight, visible_problem
from grader.server.web.submissions import check_size

router = APIRouter(prefix="/api/v1/drafts", responses=schemas.errors("4XX", 503))


@router.get("/{slug}", response_model=schemas.Drafts)
def read_drafts(server: Server, person: Member, sight: Sight, slug: str) -> Response:
    """The caller's draft of a problem, and those that lost to a later edit on another device."""
    visible_problem(server.source.refresh().course, sight, slug)
    with server.database.snapshot() as connection:
        draft, others = drafts.current(connection, person, slug), drafts.displaced(connection, person, slug)
    return _answer(draft=draft and _described(draft), displaced=[_text(other) for other in others])


@router.put("/{slug}", response_model=schemas.SavedDraft)
def save_draft(server: Server, person: Member, sight: Sight, slug: str, body: schemas.NewDraft) -> Response:
    """Saves a draft. It is safe to repeat, and never overwrites a revision that it does not name."""
    visible_problem(server.source.refresh().course, sight, slug)
    check_size(body.code)
    new = drafts.Draft(body.code, min(body.edited_at, utc_now()), body.revision, body.replaces)
    # Not flushed, so that typing never holds up a submission. The device sends again what a power cut takes.
    with server.database.write(flush=False) as connection:
        draft, conflict = drafts.save(connection, person, slug, new)
    return _answer(draft=_described(draft), conflict=conflict)


def _text(draft: Any) -> dict[str, Any]:
    return {"code": draft.code, "edited_at": draft.edited_at.isoformat()}


def _described(draft: drafts.Draft) -> dict[str, Any]:
    return _text(draft) | {"revision": draft.revision}


def _answer(**fields: object) -> Response:
    """As ASCII JSON, since an editor's text can hold half of a surrogate pair."""
    return Response(json.dumps(fields), media_type="application/json")
