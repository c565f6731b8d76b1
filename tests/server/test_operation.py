"""A server at its limits, and what it tells its operator."""

import resource
import socket
import sys
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families

from grader.server.source import MAX_CHECKED_AT_START
from tests.support.arithmetic import RIGHT, write_course
from tests.support.classroom import enrol
from tests.support.server import eventually, serve

IMPATIENT = """
from grader.cli import main
from grader.server.web import connections

connections.HEADER_SECONDS = connections.BODY_SECONDS = 2
main()
"""


def connect(server):
    return socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), timeout=60)


def few_files(soft, hard):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_idle_connections_stop_neither_a_student_nor_the_judges(tmp_path):
    course = write_course(tmp_path / "course")
    with (
        serve(tmp_path, course, "--judges", 1, preexec_fn=few_files(256, 400)) as server,
        ExitStack() as stack,
    ):
        assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (400, 400)
        idle = [stack.enter_context(connect(server)) for _ in range(500)]
        assert server.submit("double", RIGHT)["verdict"] == "passed"
        assert b" 503 " in idle[0].recv(1000)


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    command = [sys.executable, "-c", IMPATIENT]
    with serve(folder, write_course(folder / "course"), "--judges", 1, command=command) as server:
        yield server


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"", 408),
        (b"GET / HTTP/1.1\r\nHost: local", 408),
        (b"POST /api/v1/submissions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{", 408),
        (b"GET / HTTP/1.1\r\nX: " + b"x" * 90_000 + b"\r\n\r\n", 431),
        (b"GET /" + b"x" * 90_000, 431),
    ],
    ids=["nothing", "half the headers", "half the body", "long headers", "a long address"],
)
def test_a_slow_or_huge_request_is_refused(impatient, sent, status):
    with connect(impatient) as connection:
        connection.sendall(sent)
        assert connection.recv(1000).startswith(b"HTTP/1.1 %d " % status)


def test_a_request_may_wait_for_its_result_longer_than_it_may_take_to_arrive(impatient):
    assert (
        impatient.submit("double", "import time\n\ndef double(x):\n    time.sleep(1)")["verdict"] == "failed"
    )
    samples = [
        each
        for family in text_string_to_metric_families(impatient.client.get("/metrics").text)
        for each in family.samples
    ]
    graded = [each for each in samples if each.name == "replay_lab_grading_seconds_count"]
    assert [(each.labels["verdict"], each.value) for each in graded] == [("failed", 1)]


def test_a_large_course_is_served_while_it_is_prepared_and_staff_see_what_is_broken(tmp_path):
    slugs = tuple(f"p{number:02}" for number in range(MAX_CHECKED_AT_START + 1))
    course, tutor = write_course(tmp_path / "course", slugs=slugs), enrol(tmp_path, "tutor", "assistant")
    (course / "problems/p00/test_hidden.py").write_text("import absent")
    with serve(tmp_path, course, "--judges", 1) as server:
        assert server.submit(slugs[-1], RIGHT, token=tutor.token)["verdict"] == "passed"
        assert server.submit("p00", RIGHT, token=tutor.token)["verdict"] == "grader_error"
        eventually(lambda: server.health()["prepared"] == len(slugs))
        server.wait_for(f'"done": {len(slugs)}')
        page = server.client.get("/class/queue", headers=tutor.headers).text
        assert "problems/p00/test_hidden.py:1" in page and "could not be graded: 1" in page
