"""A deadline: a class submits within ten seconds, a tenth of it wrong and a fiftieth in an endless loop."""

import ast
import json
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from sqlalchemy import select

from benchmarks.baseline import FreshPytest, distinct
from benchmarks.results import Row, duration, speedup
from grader.course import Course, Problem, load_course
from grader.server.storage.database import Database, open_database
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import results, submissions
from tests.support.classroom import Member, enrol_all
from tests.support.server import Server, eventually, serve

PROBLEMS = [
    "per-probabilities",
    "is-weights",
    "sum-tree",
    "ere-cutoff",
    "her-apply-hindsight",
    "per-equivalent-loss",
]
WINDOW_SECONDS = 10


@dataclass(frozen=True)
class Work:
    at: float
    problem: Problem
    code: str
    is_right: bool


def measure(students: int = 400) -> list[Row]:
    work = plan(load_course(), students)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with open_database(folder / "data", None) as database:
            members = enrol_all(database, {str(n): f"Student {n}" for n in range(students)})
        with serve(folder / "data") as server:
            eventually(lambda: server.health()["warm"], seconds=1800)
            waits, keys, ours = _rush(server, members, work)
            right = sum(map(_has_its_verdict, [server] * students, members, work, keys))
        with open_database(folder / "data", None) as database:
            until_verdict = waits_for_verdict(database)
        finished = _fresh_pytest(work, folder)
    our_wait, their_wait = (
        percentile_95([wait for wait, each in zip(side, work, strict=True) if each.is_right])
        for side in (
            [until_verdict[key] for key in keys],
            [end - each.at for end, each in zip(finished, work, strict=True)],
        )
    )
    taken, slowest = sum(map(bool, keys)), statistics.quantiles(waits, n=100, method="inclusive")[98]
    scene = f"{students} students within {WINDOW_SECONDS} s"
    return [
        Row(
            f"{scene}: acknowledged",
            f"{taken}; median {duration(statistics.median(waits))}, 99% within {duration(slowest)}",
            "all; 99% within 1 s",
            taken == students and slowest <= 1,
        ),
        Row(f"{scene}: stored with the right verdict", str(right), "all", right == students),
        speedup(f"{scene}: all graded, against fresh pytest", ours, max(finished), 10),
        speedup(f"{scene}: 95th-percentile wait of right submissions", our_wait, their_wait, 20),
    ]


def waits_for_verdict(database: Database) -> dict[str, float]:
    """By submission, the seconds from its receipt to its result."""
    query = select(submissions.c.key, submissions.c.received_at, results.c.graded_at).join(
        results, CURRENT_RESULT
    )
    with database.read() as connection:
        return {
            key: (graded - received).total_seconds() for key, received, graded in connection.execute(query)
        }


def percentile_95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[18]


def plan(course: Course, students: int, window: float = WINDOW_SECONDS) -> list[Work]:
    """In order of arrival. Each student takes one of the six problems; who errs, and how, is seeded."""
    rng = random.Random(0)
    kinds = ["endless"] * (students // 50) + ["wrong"] * (students // 10)
    work = []
    for number in range(students):
        problem = course.problem(PROBLEMS[number % len(PROBLEMS)])
        kind = kinds[number] if number < len(kinds) else "right"
        codes = {
            "endless": _endless(problem.reference),
            "wrong": rng.choice(problem.mistakes).source,
            "right": problem.reference,
        }
        work.append(Work(rng.uniform(0, window), problem, distinct(codes[kind]), kind == "right"))
    return sorted(work, key=lambda each: each.at)


def _endless(source: str) -> str:
    """The same, except that its last function never returns."""
    tree = ast.parse(source)
    last = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)][-1]
    last.body = ast.parse("while True: pass").body
    return ast.unparse(tree)


def _rush(server: Server, members: list[Member], work: list[Work]) -> tuple[list[float], list[str], float]:
    """Each wait for an acknowledgement, each id, and the seconds from the start until all is graded.

    Every student has a connection of their own, and a wait counts from when they meant to submit.
    """

    def submit(member: Member, each: Work) -> tuple[float, str]:
        body = json.dumps({"problem": each.problem.slug, "code": each.code})
        connection = HTTPConnection(server.url.removeprefix("http://"))
        connection.request(
            "POST", "/api/v1/submissions", body, member.headers | {"Content-Type": "application/json"}
        )
        answer = json.load(connection.getresponse())
        connection.close()
        return time.perf_counter() - start - each.at, answer.get("id", "")

    with ThreadPoolExecutor(len(work)) as threads:
        start, futures = time.perf_counter(), []
        for member, each in zip(members, work, strict=True):
            time.sleep(max(0, start + each.at - time.perf_counter()))
            futures.append(threads.submit(submit, member, each))
    while server.health()["queue"]["depth"]:
        time.sleep(0.2)
    answers = [future.result() for future in futures]
    return [wait for wait, _ in answers], [key for _, key in answers], time.perf_counter() - start


def _has_its_verdict(server: Server, member: Member, each: Work, key: str) -> bool:
    report = server.client.get(f"/api/v1/submissions/{key}", headers=member.headers).json().get("report")
    return bool(report) and report["verdict"] == ("passed" if each.is_right else "failed")


def _fresh_pytest(work: list[Work], folder: Path) -> list[float]:
    """When each is finished. One process for each core, with all the work there from the start."""
    problems = {each.problem.slug: each.problem for each in work}
    peers = {slug: FreshPytest(problem, folder / slug) for slug, problem in problems.items()}
    start = time.perf_counter()

    def run(each: Work) -> float:
        peers[each.problem.slug].run(each.code)
        return time.perf_counter() - start

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        return list(threads.map(run, work))
