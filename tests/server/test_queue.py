"""Fair turns, limits, and what happens when a judge fails."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import select

from grader.course import load_course
from grader.server.classroom import history
from grader.server.errors import Refusal
from grader.server.queue import grading, intake
from grader.server.queue.distributed import DistributedQueue
from grader.server.queue.jobs import Handin, Job
from grader.server.queue.lanes import Lanes
from grader.server.queue.local import LocalQueue
from grader.server.queue.waiters import Waiters
from grader.server.storage import facts
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import results
from tests.support.arithmetic import RIGHT, write_course
from tests.support.classroom import enrol_all, hand_in
from tests.support.server import eventually


@pytest.fixture
def sums(tmp_path):
    return load_course(write_course(tmp_path / "course"))


def test_people_take_turns_and_regrades_come_last():
    lanes = Lanes(background_limit=1)
    for job in [
        Job("old", None, 1),
        *(Job(f"a{n}", "ana") for n in range(3)),
        Job("b0", "bo"),
        Job("a0", "ana"),
    ]:
        lanes.put(job)
    order = []
    for _ in range(5):
        order.append(job := lanes.take())
        lanes.done(job)
    assert [job.key for job in order] == ["a0", "b0", "a1", "a2", "old"]


def test_nobody_holds_two_judges():
    lanes = Lanes(background_limit=1)
    for job in [Job("a0", "ana"), Job("a1", "ana"), Job("old", None, 1)]:
        lanes.put(job)
    assert [lanes.take().key, lanes.take().key] == ["a0", "old"]


def test_one_students_flood_is_refused_and_leaves_room_for_others(database, sums, monkeypatch):
    ana, bo = (each.person for each in enrol_all(database, {"1": "Ana", "2": "Bo"}))
    for _ in range(intake.MAX_PENDING_EACH):
        hand_in(database, sums, ana, None)
    with pytest.raises(Refusal, match="5 submissions waiting") as refusal:
        hand_in(database, sums, ana, None)
    assert (refusal.value.status, refusal.value.retry_after) == (429, 2)

    monkeypatch.setattr(intake, "MAX_HOURLY_EACH", 1)
    hand_in(database, sums, bo, 4)
    with pytest.raises(Refusal, match="within an hour"):
        hand_in(database, sums, bo, 4)
    hand_in(database, sums, bo, 4, utc_now() + timedelta(minutes=61))


class Flaky:
    """A real pool that first fails a given number of times."""

    def __init__(self, pool, faults):
        self.pool, self.faults = pool, faults

    def grade(self, problem, code, **options):
        if self.faults:
            self.faults -= 1
            raise RuntimeError("a line of the secret test")
        return self.pool.grade(problem, code, **options)


@pytest.mark.parametrize("faults", [grading.TRIES - 1, grading.TRIES])
def test_a_grader_fault_is_retried_and_never_becomes_a_mark(database, sums, pool, faults):
    ana, flaky = enrol_all(database, {"1": "Ana"})[0].person, Flaky(pool, faults)
    with database.write() as connection:
        facts.put(connection, "course_version", sums.version)
    if database.is_postgres:
        queue = DistributedQueue(database, flaky, lambda: sums, None, judges=1)
    else:
        queue = LocalQueue(database, flaky, lambda: sums, Waiters(), judges=1, max_queue=9)

    def stored():
        with database.read() as connection:
            query = select(results.c.standing, results.c.report).order_by(results.c.id)
            return [(standing, json.loads(report)) for standing, report in connection.execute(query)]

    def swept_to_a_pass():
        queue.sweep()
        with database.read() as connection:
            return history.find(connection, ana, "one").verdict == "passed"

    with queue.running():
        queue.submit(sums, Handin("one", ana, "double", RIGHT, utc_now()))
        eventually(swept_to_a_pass)
    *earlier, (standing, last) = stored()
    assert (standing, last["score"]) == ("current", 4)
    told = [(standing, report["score"], report["message"]) for standing, report in earlier]
    assert told == [("replaced", None, grading.FAULT_MESSAGE)] * (faults == grading.TRIES)
