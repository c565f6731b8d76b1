"""Keeps the time limits of a submission that shares the judge's interpreter.

The worker raises SIGALRM several times a second, which is enough to stop a loop in Python. It cannot stop
one inside NumPy, or one that catches everything, and it cannot save an interpreter that dies. Those are left
to the driver, which the announcer keeps informed. After a death the driver has the submission graded again
with the call's place among the interruptions, and this time the call fails without being made.
"""

import base64
import math
import os
import signal
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import NotRequired, TypedDict

from grader.judge.client import watchdog
from grader.judge.client.channel import InProcessCallbacks, Serve, Stopped
from grader.judge.shared.executor import executor_for
from grader.judge.spec import Rules
from grader.judge.submission.executor import Executor
from grader.judge.wire.output import Capture
from grader.runtimes.browser.worker import clock
from grader.runtimes.browser.worker.announcer import Announcer, Emit, Lost
from grader.runtimes.runaway_memory import overrun_status

_REAL_FILES = os.open, os.read, os.close
"""In a tuple, where pyfakefs does not replace them while a shared test runs."""
_LOOKS = (1 / 8, 1 / 2)
"""The parts of its time after which a call's memory, and its share of the processor, are measured."""
_TOO_LATE = 3 / 4
"""A size that is read after this part of the time is too close to the last one to show growth."""
_LONGEST_TICK = 1
"""A longer gap between two ticks is taken for a page that was paused."""


class Interruption(TypedDict):
    """A call that did not return."""

    at: str
    sizes: NotRequired[list[int]]
    """If it ran out of time: the memory in use as it ran."""
    crash: NotRequired[str]
    """Otherwise: how it ended the interpreter."""
    output: NotRequired[str]
    words: NotRequired[str]
    """Its last words in Base64, if Python could stop it."""


class History(TypedDict):
    """What the driver has learnt from earlier attempts at this grading."""

    interruptions: list[Interruption]
    lost: Lost | None


class _TimeIsUp(BaseException):
    """The submission's own `except Exception` does not catch this."""


@dataclass(slots=True)
class _Call:
    executor: Executor
    outer: "_Call | None"
    """The call whose callback the judge was answering when it made this one."""
    number: int
    timed: bool
    seconds: float
    used: float = 0.0
    """By the steps that have ended."""
    start: float = 0.0
    """Of the step that is running."""
    inner_calls: int = 0
    unsent_output: str = ""
    sizes: tuple[int, ...] = ()
    looks: int = 0
    last_words: bytes | None = None


class Supervisor:
    """Watches all the calls of one grading."""

    def __init__(self, history: History, test: Callable[[], str], emit: Emit) -> None:
        self._emit = emit
        self._announcer = Announcer(emit, history["lost"])
        self._interruptions = {interruption["at"]: interruption for interruption in history["interruptions"]}
        self._running_test = test
        self._test = ""
        self._calls = 0
        self._open: _Call | None = None
        """The innermost call that has not returned."""
        self._running: _Call | None = None
        """The same, unless the judge is answering its callback."""
        self._busy = False
        """A tick can come between any two lines, and must not act on a change that is half made."""
        self._last_tick = clock.now()
        self._share = 1.0
        """A busy machine should fail nobody, so only this part of the time that passes is charged."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        sleep, time.sleep = time.sleep, clock.sleep  # type: ignore[assignment]
        signal.signal(signal.SIGALRM, self._tick)
        try:
            yield
        finally:
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            time.sleep = sleep

    def make_call(
        self, executor: Executor, capture: Capture, request: bytes, seconds: float, serve: Serve, timed: bool
    ) -> tuple[bytes, float]:
        call = _Call(executor, self._open, self._next_number(timed), timed, seconds)
        if self._interruptions and (interruption := self._interruptions.get(self._place(call))):
            capture.stdout.write(interruption.get("output", ""))
            raise _stopped(interruption, executor)
        callbacks = InProcessCallbacks(serve)

        def call_back(callback: bytes) -> bytes:
            """The call's clock stands still while the judge answers."""
            if callbacks.error:  # Code that catches everything must not gain time by asking again.
                return callbacks(callback, 0)[0]
            used = self._end_step(call)
            left = call.seconds - call.used
            try:
                answer, left = callbacks(callback, used)
                return answer
            finally:
                self._start_step(call, left)

        reply = b""
        try:
            self._open = call
            self._start_step(call, seconds)
            reply = executor.answer(request, call_back)
        except BaseException as error:
            if not (callbacks.error or isinstance(error, _TimeIsUp)):
                raise
        finally:
            self._busy, self._open = True, call.outer
            used = self._end_step(call)
        if callbacks.error:
            raise callbacks.error
        if call.last_words is None:
            return reply, used
        words = base64.b64encode(call.last_words).decode()
        interruption = Interruption(at=self._place(call), sizes=list(call.sizes), words=words)
        # If a later call kills the interpreter, this one need not be waited for again.
        self._emit({"type": "interruption", "interruption": interruption})
        raise _stopped(interruption, executor)

    def printed(self, text: str) -> None:
        """The driver keeps what an announced call prints, in case the call never returns."""
        if call := self._running:
            call.unsent_output += text
            if self._announcer.announced:
                self._send_output(call)

    def _next_number(self, timed: bool) -> int:
        """Timed calls share a number, as there are not always equally many."""
        if outer := self._open:
            outer.inner_calls += not timed
            return outer.inner_calls
        if (test := self._running_test()) != self._test:
            self._test, self._calls = test, 0
            self._announcer.start_test(test)
        self._calls += not timed
        return self._calls

    def _place(self, call: _Call | None) -> str:
        """A name that the call also has in the next attempt, whichever calls are then left out."""
        path = []
        while call:
            path.append(f"{call.number}{'t' * call.timed}")
            call = call.outer
        return f"{self._test} {'.'.join(reversed(path))}"

    def _start_step(self, call: _Call, left: float) -> None:
        self._busy = True
        call.seconds, call.start = call.used + left, clock.now()
        if self._announcer.start_step(call.start, left / self._share, call.timed):
            self._announce(call, left)
            call.start = clock.now()
        self._running, self._busy = call, False

    def _end_step(self, call: _Call) -> float:
        """Gives the seconds that it used."""
        self._running, self._busy = None, True
        used = (clock.now() - call.start) * self._share
        if self._announcer.announced:
            self._announcer.end_step((call.seconds - call.used) / self._share)
        call.used += used
        self._busy = False
        return used

    def _announce(self, call: _Call, left: float) -> None:
        self._announcer.announce(self._place(call), max(0, left) / self._share)
        self._send_output(call)

    def _send_output(self, call: _Call) -> None:
        text, call.unsent_output = call.unsent_output, ""
        if text:
            self._emit({"type": "output", "at": self._place(call), "text": text})

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        if self._busy:
            return
        self._busy = True
        before, self._last_tick = self._last_tick, clock.now()
        try:
            if self._running:
                self._look_at(self._running, frame)
            else:
                self._announcer.judge_is_working()
                watchdog.tick(min(self._last_tick - before, _LONGEST_TICK) * self._share, frame)
        finally:
            self._busy = False

    def _look_at(self, call: _Call, frame: FrameType | None) -> None:
        if call.looks < len(_LOOKS) and self._used(call) > _LOOKS[call.looks] * call.seconds:
            call.looks += 1
            began = clock.now()
            self._share = clock.processor_share()
            size = _allocated_bytes()
            call.start += clock.now() - began
            if not call.sizes or self._used(call) < _TOO_LATE * call.seconds:
                call.sizes += (size,)
            self._announce(call, call.seconds - self._used(call))
            return  # Ticks can be far apart. Even a call that is overdue runs on to the next, to show growth.
        if self._announcer.is_due(clock.now()):
            self._announce(call, call.seconds - self._used(call))
        if self._used(call) <= call.seconds:
            return
        if any(at.f_code.co_filename == call.executor.filename for at, _ in traceback.walk_stack(frame)):
            if call.last_words is None:
                call.sizes += (_allocated_bytes(),)
                call.last_words = call.executor.last_words(frame)
            raise _TimeIsUp

    def _used(self, call: _Call) -> float:
        return call.used + (clock.now() - call.start) * self._share


class WatchedChannel:
    """A fresh copy of the submission."""

    def __init__(self, supervisor: Supervisor, rules: Rules) -> None:
        self.shortest_timing = max(0.002, 10 * clock.resolution())
        self._supervisor = supervisor
        self._capture = Capture(echo=supervisor.printed)
        self._executor = executor_for(self._capture, rules)

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        return self._supervisor.make_call(self._executor, self._capture, request, seconds, serve, timed)

    def close(self) -> None:
        """The next copy gets the memory that this one holds."""
        self._executor.release()


def _stopped(interruption: Interruption, executor: Executor) -> Stopped:
    words = base64.b64decode(interruption.get("words", "")) or executor.last_words(None)
    if "crash" in interruption:
        return Stopped("crashed", interruption["crash"], reply=words)
    return Stopped(overrun_status(interruption["sizes"], "pyodide"), used=math.inf, reply=words)


def _allocated_bytes() -> int:
    open_device, read, close = _REAL_FILES
    device = open_device("/dev/driver", os.O_RDONLY)
    try:
        return int.from_bytes(read(device, 4), "little")
    finally:
        close(device)
