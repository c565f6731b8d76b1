"""The API's routes about submissions. A request that waits for its result holds no thread."""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError

from grader.course import Course
from grader.judge.report import Verdict
from grader.judge.submission import notebook
from grader.limits import MAX_CODE_BYTES, MAX_CODE_KIB
from grader.server.classroom import history
from grader.server.classroom.visibility import Visibility
from grader.server.errors import Refusal
from grader.server.queue.jobs import Handin
from grader.server.queue.waiters import Waiter
from grader.server.services import Services
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Server, Sight, member, services_of, sight_of, visible_problem

MAX_WAIT = 300
PAGE = 50

Wait = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description=f"Seconds to wait for the result; {MAX_WAIT} at most are."),
]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="The same person and key get the first submission again; with another body, 422.",
    ),
]

router = APIRouter(prefix="/api/v1/submissions", responses=schemas.errors("4XX", 503))


class _Stored(NamedTuple):
    """What is known of a submission that is on disk."""

    key: str
    problem: str
    state: str = "queued"
    report: str | None = None
    """As JSON."""


@router.post(
    "",
    response_model=schemas.Submission,
    responses={202: {"model": schemas.Submission, "description": "Stored, and not graded yet."}},
)
async def submit(
    request: Request, body: schemas.NewSubmission, wait: Wait = 0, idempotency_key: IdempotencyKey = None
) -> Response:
    """Store a submission and grade it. Any 2xx answer means that it is on disk."""
    # Taken once the whole body is here, and before any waiting of ours.
    received = utc_now()
    server, key = services_of(request), secrets.token_hex(16)

    def take() -> tuple[Visibility, _Stored]:
        """The sign-in is checked here too, as each trip to a thread adds to the wait."""
        person, course = member(request), server.source.refresh().course
        sight = sight_of(server, person)
        handin = Handin(key, person, body.problem, body.code, received, idempotency_key)
        return sight, _store(server, course, sight, handin)

    with server.waiters.watch(key) as waiter:
        sight, stored = await run_in_threadpool(take)
        # It is stored, so no later fault of the database may be answered as a refusal.
        with suppress(SQLAlchemyError):
            if wait and stored.key == key:
                stored = await _await_result(server, sight, stored, waiter, wait)
            elif wait and not stored.report:
                stored = await _find(server, sight, stored.key, wait)
    return _answer(sight, stored, 200 if stored.report else 202)


@router.get("/{id}", response_model=schemas.Submission)
async def submission(server: Server, sight: Sight, id: str, wait: Wait = 0) -> Response:
    """One submission: the caller's own, or anybody's for staff."""
    return _answer(sight, await _find(server, sight, id, wait), 200)


@router.get("", response_model=list[schemas.PastSubmission])
def submissions(
    server: Server,
    sight: Sight,
    problem: str | None = None,
    verdict: Verdict | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, description=f"{PAGE} at most are given.")] = PAGE,
) -> Response:
    """The caller's own submissions, newest first."""
    with server.database.read() as connection:
        entries = history.recent(
            connection,
            sight.person,
            problem,
            verdict=verdict,
            held=sight.held,
            whole=True,
            offset=offset,
            limit=min(limit, PAGE),
        )
    listing = [
        {
            "id": entry.key,
            "state": _as_stored(server, entry).state,
            "report": entry.report and json.loads(sight.report(entry.problem, entry.report)),
            "problem": entry.problem,
            "received": entry.received_at.isoformat(),
            "code": entry.code,
        }
        for entry in entries
    ]
    return Response(json.dumps(listing), media_type="application/json")


def check_size(code: str) -> None:
    if (size := len(code.encode(errors="surrogatepass"))) > MAX_CODE_BYTES:
        remedy = " Clear the notebook's outputs." * notebook.is_json(code)
        raise Refusal(f"The code is {size:,} bytes long. The limit is {MAX_CODE_KIB} KiB.{remedy}", 413)


def _store(server: Services, course: Course, sight: Visibility, handin: Handin) -> _Stored:
    """The new submission, or the first one that had its idempotency key.

    A repeat always fails to be stored: on the key's unique index if on nothing sooner, such as the attempt
    that the first one used. So whatever the failure, the key is looked up before it is passed on.
    """
    try:
        visible_problem(course, sight, handin.problem)
        check_size(handin.code)
        server.require_queue().submit(course, handin)
    except (Refusal, SQLAlchemyError):
        if first := _first_with_key(server, handin):
            return first
        raise
    return _Stored(handin.key, handin.problem)


def _first_with_key(server: Services, handin: Handin) -> _Stored | None:
    if handin.idempotency_key is None:
        return None
    with server.database.read() as connection:
        first = history.by_idempotency_key(connection, handin.person, handin.idempotency_key)
    if first and (first.problem, first.code) != (handin.problem, handin.code):
        raise Refusal("This Idempotency-Key was used for other code or another problem. Send a new key.", 422)
    return _as_stored(server, first) if first else None


async def _find(server: Services, sight: Visibility, key: str, wait: float) -> _Stored:
    with server.waiters.watch(key) as waiter:
        stored = await run_in_threadpool(_look_up, server, sight, key)
        if wait and not stored.report:
            return await _await_result(server, sight, stored, waiter, wait)
    return stored


async def _await_result(
    server: Services, sight: Visibility, stored: _Stored, waiter: Waiter, wait: float
) -> _Stored:
    await asyncio.wait([waiter], timeout=min(wait, MAX_WAIT))
    if waiter.done() and waiter.result():
        return stored._replace(state="graded", report=waiter.result())
    return await run_in_threadpool(_look_up, server, sight, stored.key)


def _look_up(server: Services, sight: Visibility, key: str) -> _Stored:
    with server.database.read() as connection:
        return _as_stored(server, history.find(connection, sight.person, key))


def _as_stored(server: Services, entry: history.Entry) -> _Stored:
    if entry.report:
        return _Stored(entry.key, entry.problem, "graded", entry.report)
    running = server.queue and server.queue.is_running(entry.key)
    return _Stored(entry.key, entry.problem, "running" if running else entry.state)


def _answer(sight: Visibility, stored: _Stored, status: int) -> Response:
    """The report's JSON goes out as it is: parsing it only to write it again is wasted time."""
    report = sight.report(stored.problem, stored.report) if stored.report else "null"
    body = f'{{"id":"{stored.key}","state":"{stored.state}","report":{report}}}'
    return Response(body, status, media_type="application/json")
