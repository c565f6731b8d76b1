"""The API's routes about submissions. A request that waits for its result holds no thread."""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError

from grader.judge.report import Verdict
from grader.judge.submission import notebook
from grader.limits import MAX_CODE_BYTES, MAX_CODE_KIB
from grader.server.classroom import history
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.queue.jobs import Handin
from grader.server.queue.waiters import Waiter
from grader.server.services import Services
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, member, services_of, visible_problem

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

    def take() -> tuple[Person, _Stored]:
        """The sign-in is checked here too, as each trip to a thread adds to the wait."""
        person = member(request)
        return person, _store(server, Handin(key, person, body.problem, body.code, received, idempotency_key))

    with server.waiters.watch(key) as waiter:
        person, stored = await run_in_threadpool(take)
        # It is stored, so no later fault of the database may be answered as a refusal.
        with suppress(SQLAlchemyError):
            if wait and stored.key == key:
                stored = await _await_result(server, person, key, waiter, wait)
            elif wait and not stored.report:
                stored = await _find(server, person, stored.key, wait)
    return _answer(stored, 200 if stored.report else 202)


@router.get("/{id}", response_model=schemas.Submission)
async def submission(server: Server, person: Member, id: str, wait: Wait = 0) -> Response:
    """One submission: the caller's own, or anybody's for staff."""
    return _answer(await _find(server, person, id, wait), 200)


@router.get("", response_model=list[schemas.PastSubmission])
def submissions(
    server: Server,
    person: Member,
    problem: str | None = None,
    verdict: Verdict | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, description=f"{PAGE} at most are given.")] = PAGE,
) -> Response:
    """The caller's own submissions, newest first."""
    with server.database.read() as connection:
        entries = history.recent(
            connection, person, problem, verdict=verdict, whole=True, offset=offset, limit=min(limit, PAGE)
        )
    listing = [
        {
            "id": entry.key,
            "state": _as_stored(server, entry).state,
            "report": entry.report and json.loads(entry.report),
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


def _store(server: Services, handin: Handin) -> _Stored:
    """The new submission, or the first one that had its idempotency key.

    A repeat always fails to be stored: on the key's unique index if on nothing sooner, such as the attempt
    that the first one used. So whatever the failure, the key is looked up before it is passed on.
    """
    try:
        course = server.source.refresh().course
        visible_problem(server, course, handin.person, handin.problem)
        check_size(handin.code)
        server.require_queue().submit(course, handin)
    except (Refusal, SQLAlchemyError):
        if first := _first_with_key(server, handin):
            return first
        raise
    return _Stored(handin.key)


def _first_with_key(server: Services, handin: Handin) -> _Stored | None:
    if handin.idempotency_key is None:
        return None
    with server.database.read() as connection:
        first = history.by_idempotency_key(connection, handin.person, handin.idempotency_key)
    if first and (first.problem, first.code) != (handin.problem, handin.code):
        raise Refusal("This Idempotency-Key was used for other code or another problem. Send a new key.", 422)
    return _as_stored(server, first) if first else None


async def _find(server: Services, person: Person, key: str, wait: float) -> _Stored:
    with server.waiters.watch(key) as waiter:
        stored = await run_in_threadpool(_look_up, server, person, key)
        if wait and not stored.report:
            return await _await_result(server, person, key, waiter, wait)
    return stored


async def _await_result(server: Services, person: Person, key: str, waiter: Waiter, wait: float) -> _Stored:
    await asyncio.wait([waiter], timeout=min(wait, MAX_WAIT))
    if waiter.done() and waiter.result():
        return _Stored(key, "graded", waiter.result())
    return await run_in_threadpool(_look_up, server, person, key)


def _look_up(server: Services, person: Person, key: str) -> _Stored:
    with server.database.read() as connection:
        return _as_stored(server, history.find(connection, person, key))


def _as_stored(server: Services, entry: history.Entry) -> _Stored:
    if entry.report:
        return _Stored(entry.key, "graded", entry.report)
    running = server.queue and server.queue.is_running(entry.key)
    return _Stored(entry.key, "running" if running else entry.state)


def _answer(stored: _Stored, status: int) -> Response:
    """The stored JSON goes out as it is: parsing it only to write it again is wasted time."""
    body = f'{{"id":"{stored.key}","state":"{stored.state}","report":{stored.report or "null"}}}'
    return Response(body, status, media_type="application/json")
