"""Keeps the time limits of a submission that shares the judge's interpreter.

The worker raises SIGALRM several times a second, which is enough to stop a loop in Python. It cannot stop
one inside NumPy, or one that catches everything, and it cannot save an interpreter that dies. So each call
is also announced to the driver, with a place and a time. After a death the driver has the submission graded
again with that place among the interruptions, and this time the call fails without being made.
"""

import base64
import math
import os
import signal
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from grader.judge.client.channel import InProcessCallbacks, Serve, Stopped
from grader.judge.report import Status
from grader.judge.submission.executor import Executor
from grader.judge.wire.output import Capture
from grader.runtimes.browser.worker import clock

_FILENAME = "solution.py"
_LOOKS = (1 / 8, 1 / 2)
"""The parts of its time after which a call's memory, and its share of the processor, are measured."""
_TOO_LATE = 3 / 4
"""A size that is read after this part of the time is too close to the last one to show growth."""
_RUNAWAY_BYTES_A_SECOND = 1 << 20
"""Less than in the sandbox: pointers are half the size here, and loops are slower."""


class _TimeIsUp(BaseException):
    """The submission's own `except Exception` does not catch this."""


@dataclass
class _Call:
    executor: Executor
    start: float
    seconds: float
    sizes: list[int] = field(default_factory=list)
    looks: int = 0
    looking: bool = False
    status: Status | None = None
    last_words: bytes = b""


class Supervisor:
    """Watches all the calls of one grading."""

    def __init__(
        self,
        interruptions: list[dict[str, Any]],
        test: Callable[[], str],
        emit: Callable[[dict[str, Any]], None],
    ) -> None:
        self.emit = emit
        self._interruptions = {interruption["at"]: interruption for interruption in interruptions}
        self._test = test
        self._counts: dict[str, int] = {}
        self._call: _Call | None = None
        self._announced = False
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

    def place(self, timed: bool) -> tuple[str, dict[str, Any] | None]:
        """The next call's place, and how it ended before. Timed calls share one, as their number varies."""
        test = self._test()
        self._counts[test] = self._counts.get(test, 0) + (not timed)
        at = f"{test} {self._counts[test]} {timed}"
        return at, self._interruptions.get(at)

    def make_call(
        self, at: str, executor: Executor, request: bytes, seconds: float, serve: Serve
    ) -> tuple[bytes, float]:
        call, callbacks, charged = _Call(executor, clock.now(), seconds), InProcessCallbacks(serve), 0.0

        def resume() -> None:
            self.emit({"type": "call", "at": at, "seconds": (call.seconds - charged) / self._share})
            self._call, self._announced = call, True

        def call_back(callback: bytes) -> bytes:
            """The call's clock stands still while the judge answers."""
            nonlocal charged
            if callbacks.error:
                return callbacks(callback, 0)[0]
            self._call, paused, used = None, clock.now(), self._used(call)
            try:
                answer, left = callbacks(callback, max(0, used - charged))
                call.seconds = used + left
                return answer
            finally:
                call.start, charged = call.start + clock.now() - paused, used
                resume()

        resume()
        reply = b""
        try:
            with suppress(_TimeIsUp):
                reply = executor.answer(request, call_back)
        finally:
            self._call = None
        if callbacks.error:
            raise callbacks.error
        if call.status is None:
            return reply, max(0, self._used(call) - charged)
        # If a later call kills the interpreter, this one need not be waited for again.
        words = base64.b64encode(call.last_words).decode()
        self.emit({"type": "interruption", "interruption": {"at": at, "status": call.status, "words": words}})
        raise Stopped(call.status, used=math.inf, reply=call.last_words)

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        call = self._call
        if call is None:
            if self._announced:
                self._announced = False
                self.emit({"type": "returned"})
            return
        if not call.looking:  # A look can outlast a tick.
            call.looking = True
            try:
                self._look_at(call, frame)
            finally:
                call.looking = False

    def _look_at(self, call: _Call, frame: FrameType | None) -> None:
        if call.looks < len(_LOOKS) and self._used(call) > _LOOKS[call.looks] * call.seconds:
            call.looks += 1
            began = clock.now()
            self._share = clock.processor_share()
            size = _allocated_bytes()
            call.start += clock.now() - began
            if not call.sizes or self._used(call) < _TOO_LATE * call.seconds:
                call.sizes.append(size)
            self.emit({"type": "extension", "seconds": max(0, call.seconds - self._used(call)) / self._share})
            return  # Ticks can be far apart. Even a call that is overdue runs on to the next, to show growth.
        if self._used(call) <= call.seconds:
            return
        if any(at.f_code.co_filename == _FILENAME for at, _ in traceback.walk_stack(frame)):
            if call.status is None:
                sizes = [*call.sizes, _allocated_bytes()]
                call.status = "memory" if _still_growing(sizes, call.seconds) else "timeout"
                call.last_words = call.executor.last_words(frame)
            raise _TimeIsUp

    def _used(self, call: _Call) -> float:
        return (clock.now() - call.start) * self._share


class WatchedChannel:
    """A fresh copy of the submission."""

    def __init__(self, supervisor: Supervisor) -> None:
        self.shortest_timing = max(0.002, 10 * clock.resolution())
        self._supervisor = supervisor
        self._capture = Capture(echo=lambda text: supervisor.emit({"type": "output", "text": text}))
        self._executor = Executor(self._capture, _FILENAME)

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        at, interruption = self._supervisor.place(timed)
        if interruption is None:
            return self._supervisor.make_call(at, self._executor, request, seconds, serve)
        self._capture.stdout.write(interruption.get("output", ""))
        words = base64.b64decode(interruption.get("words", "")) or self._executor.last_words(None)
        status = interruption["status"]
        used = 0 if status == "crashed" else math.inf
        raise Stopped(status, interruption.get("detail", ""), used=used, reply=words)

    def close(self) -> None:
        """The next copy gets the memory that this one holds."""
        self._executor.release()


def _allocated_bytes() -> int:
    device = os.open("/dev/driver", os.O_RDONLY)
    try:
        return int.from_bytes(os.read(device, 4), "little")
    finally:
        os.close(device)


def _still_growing(sizes: list[int], seconds: float) -> bool:
    """A loop that keeps appending may meet the time limit first, but memory is what it would exhaust."""
    growth, lately = sizes[-1] - sizes[0], sizes[-1] - sizes[-2]
    runaway = _RUNAWAY_BYTES_A_SECOND * max(seconds, 0.5)
    return growth > runaway and lately > runaway / 4
