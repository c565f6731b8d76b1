"""How the worker's supervisor names an overrun, on a made-up clock with made-up ticks."""

import sys

import pytest

from grader.judge.client.channel import Stopped
from grader.runtimes.browser.worker import channel, clock
from grader.runtimes.browser.worker.channel import Supervisor

LIMIT = 2.0


class Loop:
    """An endless loop that hears a tick at the given times, then every 25 ms."""

    def __init__(self, supervisor, ticks):
        self.supervisor, self.ticks, self.now = supervisor, list(ticks), 0.0

    def answer(self, request, call_back):
        code = compile("tick(0, frame())", "solution.py", "exec")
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
    supervisor = Supervisor([], lambda: "test", lambda event: None)
    loop = Loop(supervisor, ticks)
    monkeypatch.setattr(clock, "now", lambda: loop.now)
    monkeypatch.setattr(clock, "processor_share", lambda: 1.0)
    monkeypatch.setattr(channel, "_allocated_bytes", lambda: allocated(loop.now))
    with pytest.raises(Stopped) as stopped:
        supervisor.make_call("here", loop, b"", LIMIT, None)
    assert stopped.value.status == status
