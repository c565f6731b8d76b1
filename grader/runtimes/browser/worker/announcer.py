"""Tells the driver enough to end a worker that hangs, and to blame the right call, in few messages.

The other end is web/src/runtime/grading.ts. The latest of three events says what the worker is doing:

- `call`: this call is running, and has so many seconds left.
- `quiet`: for a moment, calls start unannounced. None of them has more than so many seconds.
- `idle`: the judge is at work, and will announce the next call.

So the number of messages grows with the tests and the seconds, not with the calls. If the worker dies or
hangs after `quiet`, the driver grades again, and from that test on every call is announced.
"""

import math
from collections.abc import Callable
from typing import Any, TypedDict

from grader.runtimes.browser.worker import clock

Emit = Callable[[dict[str, Any]], None]

_QUIET_SECONDS = 0.1


class Lost(TypedDict):
    """The `quiet` event after which an earlier attempt ended."""

    test: str
    step: int
    silence: float
    """The seconds for which the driver then waited in vain, or 0 if it has no hang to find."""


class Announcer:
    """A step is a call's run from its start, or from the answer to a callback, to its next message."""

    def __init__(self, emit: Emit, lost: Lost | None) -> None:
        self.announced = False
        """Whether the driver knows which call is running."""
        self._emit = emit
        self._lost = lost
        self._test = ""
        self._step = 0
        self._announce_all = lost is not None and lost["test"] == ""
        self._quiet = False
        self._quiet_until = -math.inf
        self._promised = 0.0
        """The most seconds that an unannounced call may have."""
        self._suspect_until: float | None = None

    def start_test(self, test: str) -> None:
        self._test, self._step, self._quiet_until, self._suspect_until = test, 0, -math.inf, None
        self._announce_all |= self._lost is not None and self._lost["test"] == test

    def start_step(self, now: float, seconds: float, timed: bool) -> bool:
        """Whether it must be announced. Timed steps are not counted, as their number varies."""
        self._step += not timed
        return now >= self._quiet_until or seconds > self._promised

    def is_due(self, now: float) -> bool:
        """Whether the step that is running has outlasted the quiet."""
        return not self.announced and now >= self._quiet_until

    def announce(self, at: str, seconds: float) -> None:
        # The call that hung has had its time. Those just before it were quick, so a short wait finds it.
        suspect = self._suspect_until is not None and clock.now() < self._suspect_until
        self.announced, self._quiet = True, False
        wait = min(seconds, _QUIET_SECONDS) if suspect else seconds
        self._emit({"type": "call", "at": at, "seconds": wait, "suspect": suspect})

    def end_step(self, seconds: float) -> None:
        """Ends one that was announced. The next may go unannounced if it has at most `seconds`."""
        self.announced = False
        if not self._announce_all:
            self._quiet, self._quiet_until, self._promised = True, clock.now() + _QUIET_SECONDS, seconds
            wait = _QUIET_SECONDS + seconds
            self._emit({"type": "quiet", "test": self._test, "step": self._step, "seconds": wait})
            return
        self._emit({"type": "idle"})
        lost = self._lost
        if lost and self._suspect_until is None and (self._test, self._step) == (lost["test"], lost["step"]):
            # If the silence was the judge's own work, this is over before the next call.
            self._suspect_until = clock.now() + lost["silence"] / 2

    def judge_is_working(self) -> None:
        if self._quiet and clock.now() >= self._quiet_until:
            self._quiet = False
            self._emit({"type": "idle"})
