"""Practice runs on the server, for problems that a browser cannot run."""

import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from grader.course import load_course
from grader.server.errors import Refusal
from grader.server.queue import practice
from grader.server.queue.distributed import DistributedQueue
from grader.server.queue.jobs import Handin, Job
from grader.server.queue.lanes import Lanes
from grader.server.queue.local import LocalQueue
from grader.server.queue.waiters import Waiters
from grader.server.storage import facts, tables
from grader.server.storage.columns import utc_now
from tests.support import arithmetic
from tests.support.classroom import enrol, enrol_all
from tests.support.forms_course import GAMMA, PROBLEMS, write_course
from tests.support.problems import write_problem
from tests.support.server import eventually, running, serve

pytestmark = pytest.mark.slow

ASSIGNMENTS = """
    [[assignments]]
    id = "now"
    problems = ["gamma"]
    attempts = 1

    [[assignments]]
    id = "later"
    problems = ["unopened"]
    opens = 2999-01-01T00:00:00Z
"""
OVERFITTED = "def factorial(n):\n    return 24\n"


def practise(server, code, member=None, problem="gamma", *, wait=170, key=None):
    headers = (member.headers if member else {}) | ({"Idempotency-Key": key} if key else {})
    body = json.dumps({"problem": problem, "code": code})
    headers["Content-Type"] = "application/json"
    return server.client.post(f"/api/v1/practice?wait={wait}", content=body, headers=headers)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    write_problem(folder / "course", slug="unopened", **PROBLEMS["gamma"])
    course = write_course(folder / "course", ["gamma", "totals"], ASSIGNMENTS)
    ana = enrol(folder / "data", "ana")
    with serve(folder / "data", course, "--judges", 1) as server:
        yield SimpleNamespace(server=server, data=folder / "data", ana=ana)


def test_practice_runs_no_secret_test_and_leaves_no_mark(ours):
    server, ana, teacher = ours.server, ours.ana, enrol(ours.data, "teacher", "instructor")

    def records():
        paths = ["/api/v1/submissions", "/api/v1/marks", "/class/problems/gamma"]
        me = server.client.get("/api/v1/me", headers=ana.headers).json()
        pages = [server.client.get(path, headers=teacher.headers).raise_for_status().text for path in paths]
        return me["terms"], me["progress"], me["activity"], pages

    before = records()
    report = practise(server, OVERFITTED, ana).json()["report"]
    assert (report["verdict"], [test["id"] for test in report["tests"]]) == ("passed", ["test_four"])
    assert practise(server, "\0\ud800", ana).json()["report"]["verdict"] == "invalid"
    assert records() == before
    assert server.submit("gamma", OVERFITTED, token=ana.token)["verdict"] == "failed"
    # With no attempt left, practice goes on.
    assert practise(server, GAMMA, ana).json()["report"]["verdict"] == "passed"


def test_what_may_not_be_practised_is_refused(ours):
    server, ana = ours.server, ours.ana
    answers = [
        practise(server, GAMMA),
        practise(server, GAMMA, ana, "unopened"),
        practise(server, GAMMA, ana, "totals"),
        practise(server, "#" * (256 * 1024 + 1), ana),
    ]
    assert [answer.status_code for answer in answers] == [401, 404, 400, 413]


def test_one_run_at_a_time_and_a_repeat_is_the_same_run(ours):
    server, bo, slow = ours.server, enrol(ours.data, "bo"), f"import time\ntime.sleep(2)\n{GAMMA}"
    assert practise(server, slow, bo, wait=0, key="one").json() == {"report": None}
    refused = practise(server, GAMMA, bo, key="two")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert practise(server, slow, bo, key="one").json()["report"]["verdict"] == "passed"
    stored = server.client.get("/class/account/data.json", headers=bo.headers).json()["practice_runs"]
    assert [run["code"] for run in stored] == [slow]


def test_a_worker_runs_practice_for_a_server_with_no_judge_and_no_roster(postgres, tmp_path):
    course, url = write_course(tmp_path / "course", ["gamma"]), postgres.new_database()
    with serve(tmp_path, course, "--database", url, "--judges", 0) as server:
        assert practise(server, GAMMA, wait=0, key="one").status_code == 202
        with running("worker", "--course", course, "--database", url, "--judges", 1) as worker:
            assert practise(server, GAMMA, key="one").json()["report"]["score"] == 1
            assert "scipy.special" not in worker.log


def test_practice_waits_for_submissions_and_leaves_them_a_judge():
    lanes = Lanes(background_limit=1)
    first, second = (Job(key, None, is_practice=True) for key in ("first", "second"))
    for job in [Job("old", None, 1), first, second, Job("a", "ana")]:
        lanes.put(job)
    assert [lanes.take().key, lanes.take().key] == ["a", "first"]
    lanes.put(Job("b", "bo"))
    assert lanes.take().key == "b"
    lanes.done(first)
    assert lanes.take() == second


@pytest.fixture
def sums(tmp_path):
    return load_course(arithmetic.write_course(tmp_path / "course"))


def test_both_queues_take_submissions_first_and_limit_the_rate(database, sums, pool, monkeypatch):
    ana, bo = (each.person for each in enrol_all(database, {"1": "Ana", "2": "Bo"}))
    order, now = [], utc_now()

    def grade(problem, code, *, secret, **options):
        order.append(secret)
        return pool.grade(problem, code, secret=secret, **options)

    def stored(query):
        with database.read() as connection:
            return connection.scalar(query)

    with database.write() as connection:
        facts.put(connection, "course_version", sums.version)
    watched = SimpleNamespace(grade=grade)
    if database.is_postgres:
        queue = DistributedQueue(database, watched, lambda: sums, None, judges=1)
    else:
        queue = LocalQueue(database, watched, lambda: sums, Waiters(), judges=1, max_queue=9)

    def start(key, person, seconds):
        handin = Handin(key, person, "double", arithmetic.RIGHT, now + timedelta(seconds=seconds))
        queue.practise(handin, is_limited=True)

    start("first", ana, 0)
    start("forgotten", bo, -3600)
    queue.sweep()
    queue.submit(sums, Handin("real", bo, "double", arithmetic.RIGHT, now))
    with queue.running():
        eventually(lambda: stored(select(tables.practice_runs.c.report)))
    assert order == [True, False]
    assert stored(select(func.count()).select_from(tables.practice_runs)) == 1

    monkeypatch.setattr(practice, "MAX_EACH_MINUTE", 1)
    with pytest.raises(Refusal, match="within a minute") as refusal:
        start("second", ana, 20)
    assert (refusal.value.status, refusal.value.retry_after) == (429, 40)
    start("other", bo, 20)
    start("second", ana, 60)
