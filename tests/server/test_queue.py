"""Fair turns, limits, and what happens when a judge fails."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import func, insert, select

from grader.course import load_course
from grader.server.classroom import history
from grader.server.errors import Refusal
from grader.server.queue import faults as stuck
from grader.server.queue import grading, intake, jobs, procrastinate_schema
from grader.server.queue.distributed import DistributedQueue
from grader.server.queue.jobs import Handin, Job
from grader.server.queue.lanes import Lanes
from grader.server.queue.local import LocalQueue
from grader.server.queue.waiters import Waiters
from grader.server.storage import facts
from grader.server.storage.columns import utc_now
from grader.server.storage.database import open_database
from grader.server.storage.tables import results, submissions
from tests.support.arithmetic import ENDLESS, RIGHT, write_course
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


def queue_for(database, pool, course):
    with database.write() as connection:
        facts.put(connection, "course_version", course.version)
    if database.is_postgres:
        return DistributedQueue(database, pool, lambda: course, None, judges=1)
    return LocalQueue(database, pool, lambda: course, Waiters(), judges=1, max_queue=9)


def graded_keys(database, count):
    """In the order of their results, once there are so many."""

    def keys():
        with database.read() as connection:
            found = connection.scalars(select(submissions.c.key).join(results).order_by(results.c.id)).all()
        return len(found) >= count and found

    return eventually(keys)


def test_people_take_turns_and_quick_work_goes_before_a_loop(database, pool, tmp_path):
    course = load_course(write_course(tmp_path / "course", seconds=0.5))
    persons = {
        each.person.name[0]: each.person for each in enrol_all(database, {"1": "a", "2": "b", "3": "c"})
    }
    queue = queue_for(database, pool, course)
    for key in ("c-loop", "a0", "a1", "a2", "b0", "c1", "b1"):
        queue.submit(
            course, Handin(key, persons[key[0]], "double", ENDLESS if "loop" in key else RIGHT, utc_now())
        )
    with queue.running():
        assert graded_keys(database, 7) == ["a0", "b0", "a1", "b1", "a2", "c-loop", "c1"]
    with database.read() as connection:
        report = json.loads(history.find(connection, persons["c"], "c-loop").report)
    assert report["tests"][0]["status"] == "timeout"


def test_work_for_a_renamed_problem_is_answered_and_can_be_moved(database, sums, pool, tmp_path):
    ana = enrol_all(database, {"1": "Ana"})[0].person
    key = hand_in(database, sums, ana, None, code=RIGHT).key
    renamed = load_course(write_course(tmp_path / "renamed", slugs=("twice",)))
    queue = queue_for(database, pool, renamed)
    with queue.running():
        graded_keys(database, 1)
        with database.write() as connection:
            assert "no longer in the course" in history.find(connection, ana, key).report
            assert jobs.depth(connection) == {"depth": 0, "faulted": 1}
            stuck.move_work(connection, ana, renamed, "double", "twice")
        queue.sweep()
        graded_keys(database, 2)
    with database.read() as connection:
        assert history.find(connection, ana, key).verdict == "passed"


def test_a_submission_that_always_faults_is_tried_less_often(database, sums, pool):
    ana = enrol_all(database, {"1": "Ana"})[0].person
    hand_in(database, sums, ana, "grader_error")
    with queue_for(database, Flaky(pool, 99), sums).running(), database.read() as connection:
        eventually(lambda: stuck.faulted(connection, 1)[0].faults == 2)
        assert list(jobs.outstanding(connection, sums)) == []
    with database.write() as connection:
        stuck.retry_now(connection)
        assert len(list(jobs.outstanding(connection, sums))) == 1


def test_the_queues_own_tables_are_migrated(postgres):
    newest = select(func.to_regproc("procrastinate_retry_job_v2"))
    with open_database(None, postgres.new_database()) as database:
        old = [path for path in procrastinate_schema.migrations() if path.name < "03.04"]
        for path in old:
            with database.write() as connection:
                procrastinate_schema.driver(connection).execute(path.read_text())
        with database.write() as connection:
            procrastinate_schema.applied.create(connection)
            connection.execute(insert(procrastinate_schema.applied).values(last_migration=old[-1].name))
            assert connection.scalar(newest) is None
        procrastinate_schema.upgrade(database)
        with database.read() as connection:
            assert connection.scalar(newest) is not None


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
    queue = queue_for(database, flaky, sums)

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
