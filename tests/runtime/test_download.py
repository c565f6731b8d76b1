"""The runtime's download on a bad network, with the page's timers in the test's hands."""

from threading import Semaphore

import pytest

from tests.support.browser import page  # noqa: F401
from tests.support.faulty_host import (
    cut,
    drop,
    faulty_host,
    in_pieces,
    replaced,
    stall,
    stall_halfway,
    status,
)
from tests.support.runtime_page import RuntimePage
from tests.support.server import eventually

pytestmark = pytest.mark.slow

STALL_MS = 15_000
PORTAL = replaced(b"<!doctype html>Accept the terms to use this network.")


@pytest.fixture
def host(folder):
    with faulty_host(folder) as host:
        yield host


@pytest.fixture
def python(page, host):  # noqa: F811
    page.clock.install(time=0)
    opened = RuntimePage(page, f"{host.url}some/course/")
    page.clock.pause_at(3600)
    return opened


def start(python):
    python.page.evaluate("states.length = 0; void python.start().catch(() => {})")


def settle(python, step_ms=100):
    """Lets the page's time pass until Python is ready or has failed, and gives that state."""

    def settled():
        python.page.clock.run_for(step_ms)
        state = python.states()[-1]
        return state["kind"] != "loading" and state

    return eventually(settled)


def test_every_kind_of_request_is_made_again_by_itself(python, host):
    faults = {
        "/manifest-": [status(502), PORTAL],
        "/frame-": [status(503), stall],
        "/worker-": [drop, status(429)],
        "/python-": [cut, cut, cut],
        "/stdlib-": [stall_halfway],
        "/packages-": [PORTAL, stall],
    }
    for part, its in faults.items():
        host.fail(part, *its)
    start(python)
    assert settle(python, 300) == {"kind": "ready"}
    assert all(host.count(part) > len(its) for part, its in faults.items())
    progress = [state["progress"] for state in python.states()[:-1]]
    assert len(set(progress)) > 3
    assert progress == sorted(progress)
    assert 0 == progress[0] < progress[-1] < 1
    assert python.page.locator("iframe").count() == 1
    assert python.scratch("", "np.arange(3)") == "array([0, 1, 2])\n"


@pytest.mark.parametrize(
    ("part", "fault", "words"),
    [
        ("/manifest-", stall, "stalled"),
        ("/frame-", stall, "stalled"),
        ("/frame-", status(503), "in a frame"),
        ("/packages-", stall_halfway, "stalled"),
        ("/packages-", status(503), "answered 503"),
        ("/packages-", drop, "connection down"),
        ("/packages-", PORTAL, "damaged"),
    ],
)
def test_a_fault_that_lasts_is_named(python, host, part, fault, words):
    host.fail(part, *[fault] * 100)
    start(python)
    reason = settle(python, 1000 if words == "stalled" else 100)["reason"]
    assert part in reason
    assert words in reason
    assert python.page.workers == []


def test_a_missing_file_is_asked_for_once_and_a_later_start_succeeds(python, host):
    host.fail("/packages-", status(404))
    start(python)
    assert "answered 404" in settle(python)["reason"]
    assert host.count("/packages-") == 1
    start(python)
    assert settle(python) == {"kind": "ready"}


def test_a_slow_download_is_not_cut_and_nor_is_one_that_waits_behind_it(python, host):
    pieces, moving, waiting = 8, Semaphore(0), Semaphore(0)
    host.fail("/packages-", in_pieces(pieces, moving))
    host.fail("/stdlib-", in_pieces(1, waiting))
    start(python)
    eventually(lambda: host.count("/packages-") and host.count("/stdlib-"))
    for _ in range(pieces):
        before = len(python.states())
        moving.release()
        eventually(lambda before=before: len(python.states()) > before)
        python.page.clock.run_for(STALL_MS // 3)
    waiting.release()
    eventually(lambda: python.states()[-1]["kind"] == "ready")
    assert host.count("/packages-") == host.count("/stdlib-") == 1
