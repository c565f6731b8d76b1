"""The fork server's orders. Every process named here is one that it started for these tests."""

from contextlib import closing

import pytest

from grader.judge.client.channel import GraderFault
from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.forkserver_protocol import FRAME, NUMBER, STILL_RUNNING


@pytest.fixture
def server():
    server = ForkServer("full")
    with server._process, closing(server._control):
        assert server.wait_until_ready() is None
        yield server


def pid_of(child):
    return NUMBER.unpack_from(child.recv(64), FRAME.size)[0]


def test_ending_a_child_that_is_gone_spares_the_others(server):
    with server.spawn(64) as first:
        gone = pid_of(first)
    assert server.how_it_ended(gone) == 0
    with server.spawn(64) as second:
        alive = pid_of(second)
        server.end(gone)
        with pytest.raises(GraderFault, match="does not know"):
            server.how_it_ended(gone)
        assert server.how_it_ended(alive) == STILL_RUNNING


def test_a_reset_ends_every_child(server):
    with server.spawn(64) as first, server.spawn(64) as second:
        pid_of(first), pid_of(second)
        server.reset()
        assert first.recv(1) == second.recv(1) == b""
