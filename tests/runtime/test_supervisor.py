"""What the worker's supervisor decides and tells the driver, on a made-up clock with made-up ticks."""

import sys
from contextlib import suppress

import pytest

from grader.judge.client.channel import Stopped
from grader.judge.wire.output import Capture
from grader.runtimes.browser.worker import channel, clock
from grader.runtimes.browser.worker.channel import History, Supervisor

LIMIT = 2.0


class Loop:
    """An endless loop that hears a tick at the given times, then every 25 ms."""

    filename = "solution.py"

    def __init__(self, supervisor, ticks):
        self.supervisor, self.ticks, self.now = supervisor, list(ticks), 0.0

    def answer(self, request, call_back):
        code = compile("tick(0, frame())", self.filename, "exec")
        while self.now < 10 * LIMIT:
            self.now = self.ticks.pop(0) if self.ticks else self.now + 0.025
            exec(code, {"tick": self.supervisor._tick, "frame": sys._getframe})

    def last_words(self, frame):
        return b""


@pytest.mark.parametrize(
    "ticks", [[], [0.3, 2.1], [0.3, 1.99, 2.01], [1.2, 2.4, 3.6], [2.5, 5.0, 7.5]], ids=str
)
@pytest.mark.parametrize(
    ("allocated", "status"),
    [(lambda now: int(now * 2e7), "memory"), (lambda now: int(min(now, 0.2) * 1e9), "timeout")],
    ids=["keeps growing", "grew at first"],
)
def test_growth_is_seen_however_rare_the_ticks(monkeypatch, ticks, allocated, status):
    supervisor = Supervisor(History(interruptions=[], lost=None), lambda: "test", lambda event: None)
    loop = Loop(supervisor, ticks)
    monkeypatch.setattr(clock, "now", lambda: loop.now)
    monkeypatch.setattr(clock, "processor_share", lambda: 1.0)
    monkeypatch.setattr(channel, "_allocated_bytes", lambda: allocated(loop.now))
    with pytest.raises(Stopped) as stopped:
        supervisor.make_call(loop, Capture(), b"", LIMIT, None, False)
    assert stopped.value.status == status


class Worker:
    """One attempt at a grading. It is its own executor, and a request is a function of `call_back`."""

    def __init__(self, monkeypatch, interruptions=(), lost=None):
        self.now, self.events = 0.0, []
        monkeypatch.setattr(clock, "now", lambda: self.now)
        history = History(interruptions=list(interruptions), lost=lost)
        self.supervisor = Supervisor(history, lambda: "test", self.events.append)

    def call(self, request, serve=lambda message, used: (b"", LIMIT), seconds=LIMIT):
        return self.supervisor.make_call(self, Capture(), request, seconds, serve, False)

    def answer(self, request, call_back):
        self.now += 1e-5
        return request(call_back)

    def last_words(self, frame):
        return b""

    def tick(self):
        self.supervisor._tick(0, None)

    def said(self):
        return self.events[-1]["type"]


def nothing(call_back):
    return b""


def test_messages_grow_with_the_seconds_and_not_with_the_calls_or_callbacks(monkeypatch):
    worker = Worker(monkeypatch)
    for _ in range(100_000):
        worker.call(lambda call_back: call_back(b""))
    assert worker.now == pytest.approx(1)
    assert len(worker.events) < 30


def test_a_call_that_outlasts_the_quiet_is_announced_at_the_next_tick(monkeypatch):
    def slow(call_back):
        assert worker.said() == "quiet"
        worker.now += 0.15
        worker.tick()
        assert (worker.said(), worker.events[-1]["seconds"]) == (
            "call",
            pytest.approx(LIMIT - 0.15, abs=0.01),
        )

    worker = Worker(monkeypatch)
    worker.call(nothing)
    worker.call(slow)


def test_a_call_with_more_time_than_the_driver_expects_is_announced(monkeypatch):
    worker = Worker(monkeypatch)
    worker.call(nothing)
    assert worker.call(lambda call_back: worker.said(), seconds=4 * LIMIT)[0] == "call"


def test_the_driver_hears_when_the_judge_works_for_long(monkeypatch):
    worker = Worker(monkeypatch)
    worker.call(nothing)
    worker.now += 0.15
    worker.tick()
    assert worker.said() == "idle"


def test_time_in_a_callback_is_the_judges(monkeypatch):
    def serve(message, used):
        worker.now += 10 * LIMIT
        worker.tick()
        return b"", LIMIT

    worker = Worker(monkeypatch)
    assert worker.call(lambda call_back: call_back(b""), serve)[1] < 0.001


def test_a_death_in_a_nested_call_is_traced_to_that_call(monkeypatch):
    def attempt(worker):
        """Gives the depths that were reached, and the driver's last news when the deepest call ran."""
        reached, news = [], []

        def serve(depth, used):
            reached.append(depth)
            if depth == 100:
                return worker.call(lambda call_back: news.append(worker.events[-1]))[0], LIMIT
            return worker.call(lambda call_back: call_back(depth + 1), serve)[0], LIMIT

        worker.call(nothing)
        with suppress(Stopped):
            serve(0, 0)
        return len(reached), news

    _, (quiet,) = attempt(Worker(monkeypatch))
    assert quiet["type"] == "quiet"
    lost = {"test": quiet["test"], "step": quiet["step"], "silence": 0}
    _, (call,) = attempt(Worker(monkeypatch, lost=lost))
    assert attempt(Worker(monkeypatch, [{"at": call["at"], "crash": "It died."}], lost)) == (101, [])
