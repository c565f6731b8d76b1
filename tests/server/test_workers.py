"""Several web processes and workers on one PostgreSQL database."""

from contextlib import ExitStack

import psycopg
import pytest

from grader.server.storage.database import open_database
from tests.support.arithmetic import RIGHT, SQUARE, replace_in, slow, write_course
from tests.support.classroom import enrol_all
from tests.support.server import eventually, running, serve

pytestmark = pytest.mark.slow


class Cluster(ExitStack):
    def __init__(self, folder, url):
        super().__init__()
        self.folder, self.url = folder, url
        self.course = write_course(folder / "course", seconds=10)

    def web(self, course=None, judges=0):
        return self.enter_context(
            serve(self.folder, course or self.course, "--database", self.url, "--judges", judges)
        )

    def worker(self, course=None):
        options = ["--course", course or self.course, "--database", self.url, "--judges", 1]
        return self.enter_context(running("worker", *options))

    def query(self, sql):
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql).fetchall()


@pytest.fixture
def cluster(postgres, tmp_path):
    with Cluster(tmp_path, postgres.new_database()) as started:
        yield started


def hand_in(server, code, headers=None):
    answer = server.client.post(
        "/api/v1/submissions", json={"problem": "double", "code": code}, headers=headers
    )
    assert answer.status_code == 202
    return f"/api/v1/submissions/{answer.json()['id']}"


def test_a_worker_that_is_killed_mid_job_loses_nothing(cluster):
    with open_database(None, cluster.url) as database:
        ana, bo = enrol_all(database, {"1": "Ana", "2": "Bo"})
    doomed, survivor = cluster.worker(), cluster.worker()
    first, second = cluster.web(), cluster.web()
    eventually(lambda: first.health()["workers"] == 2)

    work = [(who, hand_in(first, code, who.headers)) for code in (slow(4), SQUARE) for who in (ana, bo)]
    # A person's jobs run one at a time, so each worker now has one of the slow ones.
    eventually(lambda: cluster.query("SELECT count(*) FROM submissions WHERE state = 'running'") == [(2,)])
    doomed.kill()

    reports = [
        second.client.get(f"{address}?wait=170", headers=who.headers).json()["report"]
        for who, address in work
    ]
    assert [report["score"] for report in reports] == [4, 4, 2, 2]
    assert "queued again" in survivor.log
    assert cluster.query("SELECT count(*), count(DISTINCT submission_id) FROM results") == [(4, 4)]
    assert (first.health()["queue"]["depth"], first.health()["workers"]) == (0, 1)


def test_a_worker_with_another_version_of_the_course_does_not_grade(cluster):
    newer = write_course(cluster.folder / "newer", seconds=10)
    replace_in(newer / "problems/double/test_hidden.py", "(2), 4", "(2), 5")
    early, old_server = cluster.worker(newer), cluster.web()
    address = hand_in(old_server, RIGHT)
    early.wait_for("the course differs")
    assert old_server.client.get(f"{address}?wait=3").json()["state"] == "queued"
    assert (old_server.health()["queue"]["depth"], old_server.health()["workers"]) == (1, 0)

    cluster.web(newer)
    assert old_server.client.get(f"{address}?wait=170").json()["report"]["score"] == 3
    assert old_server.submit("double", RIGHT)["score"] == 3


def test_one_server_grades_by_itself_and_outlives_a_crash_of_the_database(cluster, postgres):
    server = cluster.web(judges=1)
    address = hand_in(server, slow(3))
    eventually(lambda: server.client.get(address).json()["state"] == "running")
    postgres.stop()
    try:
        refused = server.client.post("/api/v1/submissions", json={"problem": "double", "code": RIGHT})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        server.wait_for("lost the database")
    finally:
        postgres.start()
    assert eventually(lambda: server.client.get(address).json().get("report"))["verdict"] == "passed"
    assert server.submit("double", SQUARE)["score"] == 2
