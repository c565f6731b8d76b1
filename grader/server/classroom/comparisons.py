"""Compares a class's submissions to one problem in the background, and keeps the most alike pairs."""

import threading
import time
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from grader.course import Problem
from grader.server.classroom import marking, policies
from grader.server.logs import log
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database
from grader.server.storage.tables import comparisons, people, similar_pairs, submissions
from grader.similarity import compare

KEPT_PAIRS = 100
GIVEN_UP_AFTER = timedelta(seconds=60)
"""With no sign of life for so long, its server has stopped."""


def state(connection: Connection, slug: str) -> Row[*tuple[Any, ...]] | None:
    return connection.execute(select(comparisons).filter_by(problem=slug)).first()


def is_running(found: Row[*tuple[Any, ...]] | None) -> bool:
    return found is not None and found.compared is None and utc_now() - found.at < GIVEN_UP_AFTER


def start(database: Database, problem: Problem) -> None:
    with database.write_alone() as connection:
        if is_running(state(connection, problem.slug)):
            return
        for table in (comparisons, similar_pairs):
            connection.execute(delete(table).filter_by(problem=problem.slug))
        row = {"problem": problem.slug, "at": utc_now(), "percent": 0, "is_too_short": False}
        connection.execute(insert(comparisons), row)
    threading.Thread(target=_run_logged, args=[database, problem], daemon=True).start()


def pairs(connection: Connection, slug: str) -> list[Row[*tuple[Any, ...]]]:
    """Most alike first. Each side has a `key`, a `name` and a time `received`, after `a_` or `b_`."""
    query = select(*similar_pairs.c["id", "score", "lines"]).where(similar_pairs.c.problem == slug)
    for side in ("a", "b"):
        work, owner = submissions.alias(), people.alias()
        named = {"key": work.c.key, "received": work.c.received_at, "name": owner.c.name}
        query = (
            query.add_columns(*(column.label(f"{side}_{name}") for name, column in named.items()))
            .join_from(similar_pairs, work, work.c.id == similar_pairs.c[f"{side}_id"])
            .join_from(work, owner, owner.c.id == work.c.person_id)
        )
    return list(connection.execute(query.order_by(similar_pairs.c.id)))


def _run_logged(database: Database, problem: Problem) -> None:
    try:
        _run(database, problem)
    except Exception:
        log.exception("a comparison failed", problem=problem.slug)


def _run(database: Database, problem: Problem) -> None:
    ours, noted = update(comparisons).filter_by(problem=problem.slug), time.monotonic()

    def note(done: int, total: int) -> None:
        nonlocal noted
        if time.monotonic() > noted + 1:
            with database.write(flush=False) as connection:
                connection.execute(ours.values(at=utc_now(), percent=100 * done // total))
            noted = time.monotonic()

    with database.snapshot() as connection:
        works = marking.work_of_class(connection, policies.current(connection), problem.slug)
    found = compare(problem, [work.code for work in works], progress=note)
    rows = [
        {"a_id": works[pair.a].submission_id, "b_id": works[pair.b].submission_id, "score": pair.score}
        | {"problem": problem.slug, "lines": found.matching_lines(pair)}
        for pair in found.pairs[:KEPT_PAIRS]
    ]
    with database.write() as connection:
        if rows:
            connection.execute(insert(similar_pairs), rows)
        outcome = {"compared": len(works) - len(found.unread), "is_too_short": found.is_too_short}
        connection.execute(ours.values(at=utc_now(), percent=100, **outcome))
