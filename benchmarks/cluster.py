"""A large deadline on PostgreSQL, with two workers that are killed in turn."""

import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import select

from benchmarks.deadline import Work, percentile_95, plan, waits_for_verdict
from benchmarks.results import Row, duration
from grader.course import load_course
from grader.server.storage.database import open_database
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import results, submissions
from tests.support.classroom import Member, enrol_all
from tests.support.postgres import postgres_server
from tests.support.server import Server, eventually, running, serve

WINDOW_SECONDS = 300
KILL_EVERY_SECONDS = 60


def measure(students: int = 4000) -> list[Row]:
    work = plan(load_course(), students, WINDOW_SECONDS)
    with tempfile.TemporaryDirectory() as folder, postgres_server() as postgres, ExitStack() as stack:
        url = postgres.new_database()
        database = stack.enter_context(open_database(None, url))
        members = enrol_all(database, {str(n): f"Student {n}" for n in range(students)})
        server = stack.enter_context(
            serve(Path(folder), None, "--database", url, "--judges", 0, "--max-queue", students)
        )
        workers = [stack.enter_context(running("worker", "--database", url, "--judges", 1)) for _ in range(2)]
        eventually(lambda: server.health()["warm"] and server.health()["workers"] == 2, 1800)
        start, kills, keys = time.perf_counter(), 0, list[str]()
        rush = threading.Thread(target=lambda: keys.extend(_rush(server, members, work, start)))
        rush.start()
        while rush.is_alive() or server.health()["queue"]["depth"]:
            time.sleep(1)
            if rush.is_alive() and time.perf_counter() - start > (kills + 0.5) * KILL_EVERY_SECONDS:
                workers.pop(0).kill()
                workers.append(stack.enter_context(running("worker", "--database", url, "--judges", 1)))
                kills += 1
        seconds, waits = time.perf_counter() - start, waits_for_verdict(database)
        with database.read() as connection:
            rows = connection.execute(
                select(submissions.c.key, results.c.verdict).join(results, CURRENT_RESULT)
            )
            verdicts = {row.key: row.verdict for row in rows}
    paired = list(zip(keys, work, strict=True))
    right = sum(verdicts.get(key) == ("passed" if each.is_right else "failed") for key, each in paired)
    scene = f"{students:,} students within {WINDOW_SECONDS} s, {kills} workers killed"
    wait = percentile_95([waits[key] for key, each in paired if each.is_right and key in waits])
    return [
        Row(f"{scene}: stored with the right verdict", str(right), "all", right == students),
        Row(f"{scene}: all graded", duration(seconds)),
        Row(f"{scene}: 95th-percentile wait of right submissions", duration(wait)),
    ]


def _rush(server: Server, members: list[Member], work: list[Work], start: float) -> list[str]:
    def submit(member: Member, each: Work) -> str:
        time.sleep(max(0, start + each.at - time.perf_counter()))
        body = {"problem": each.problem.slug, "code": each.code}
        return str(
            server.client.post("/api/v1/submissions", json=body, headers=member.headers).json().get("id")
        )

    with ThreadPoolExecutor(32) as threads:
        return list(threads.map(submit, members, work))
