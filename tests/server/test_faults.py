"""Faults under load: nothing that was acknowledged is lost, and nothing gets a wrong mark."""

import itertools
import resource
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import httpx
import psutil
import pytest

from grader.server.storage.database import FILE_NAME
from tests.support.arithmetic import RIGHT, SQUARE, UNSIGNED, slow, write_course
from tests.support.server import eventually, serve

pytestmark = pytest.mark.slow

SCORES = {RIGHT: 4, SQUARE: 2, UNSIGNED: 3, slow(0.1): 4}


class Load:
    def __init__(self, folder):
        self.data, self.course = folder / "data", write_course(folder / "course")
        self.expected = {}
        """The right score of every submission that has been acknowledged."""
        self.refusals = []

    def serve(self, max_queue=12):
        return serve(self.data, self.course, "--judges", 2, "--max-queue", max_queue)

    @contextmanager
    def upon(self, server):
        stopping = threading.Event()

        def submit():
            for code in itertools.takewhile(lambda _: not stopping.is_set(), itertools.cycle(SCORES)):
                try:
                    answer = server.client.post(
                        "/api/v1/submissions", json={"problem": "double", "code": code}
                    )
                except httpx.TransportError:
                    return
                if answer.is_success:
                    self.expected[answer.json()["id"]] = SCORES[code]
                else:
                    self.refusals.append(answer.status_code)
                    time.sleep(0.1)

        with ThreadPoolExecutor() as threads:
            students = [threads.submit(submit) for _ in range(3)]
            try:
                self.advance(16)
                yield
            finally:
                stopping.set()
            for student in students:
                student.result()

    def advance(self, submissions):
        goal = len(self.expected) + submissions
        eventually(lambda: len(self.expected) >= goal)

    def check(self, server):
        eventually(lambda: server.health()["queue"] == {"depth": 0, "faulted": 0})
        current = "SELECT key, score FROM submissions JOIN results ON submission_id = submissions.id"
        with closing(sqlite3.connect(self.data / FILE_NAME)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            stored = connection.execute(f"{current} WHERE standing = 'current'").fetchall()
        assert sorted(row for row in stored if row[0] in self.expected) == sorted(self.expected.items())


def helpers(server, part):
    """Under the server are its hosts, and under each host a judge and a fork server."""
    found = []
    for host in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            judges = [child for child in host.children() if child.cmdline() == host.cmdline()]
            forkers = [child for child in host.children() if child not in judges]
            found += {"host": [host], "judge": judges, "fork server": forkers}[part]
    return found


@pytest.mark.parametrize("part", ["judge", "fork server", "host"])
def test_a_part_of_the_grader_is_killed(tmp_path, part):
    load = Load(tmp_path)
    with load.serve() as server:
        with load.upon(server):
            for _ in range(3):
                for process in eventually(lambda: helpers(server, part)):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                load.advance(8)
        load.check(server)
    assert set(load.refusals) <= {429}


def test_the_whole_server_is_killed(tmp_path):
    load = Load(tmp_path)
    for _ in range(2):
        with load.serve() as server, load.upon(server):
            assert server.health()["queue"]["depth"] > 0
            left_behind = psutil.Process(server.process.pid).children(recursive=True)
            server.kill()
    with load.serve() as server:
        load.check(server)
    eventually(lambda: not any(map(is_alive, left_behind)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_data_disk_fills(tmp_path):
    """A limit on file size fails the server's writes part-way, as a full disk does, and needs no root."""
    load = Load(tmp_path)
    with load.serve(max_queue=60) as server:
        with load.upon(server):
            usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
            room = (load.data / f"{FILE_NAME}-wal").stat().st_size + 10_000
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
            server.wait_for("cannot store a result")
            assert server.client.get(f"/api/v1/submissions/{next(iter(load.expected))}").status_code == 200
            eventually(lambda: 503 in load.refusals)
            assert server.client.get("/api/v1/health").status_code == 503
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
            load.advance(8)
        eventually(lambda: server.client.get("/api/v1/health").status_code == 200)
        load.check(server)
    assert set(load.refusals) <= {429, 503}
