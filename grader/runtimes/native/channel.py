"""The channel to a submission's process, which keeps its time limits from outside."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from grader.judge.client.channel import GraderFault, Serve, Stopped
from grader.judge.spec import Rules
from grader.judge.wire import codec
from grader.runtimes.native.child_clock import INTERVAL, ChildClock
from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.forkserver_protocol import NUMBER, STILL_RUNNING, TIME_IS_UP
from grader.runtimes.native.frames import FrameSocket
from grader.runtimes.runaway_memory import overrun_status

_STARVED = 120
"""Seconds of real time after which a child that still has time left is taken to be getting none."""
_LAST_WORDS = 0.2
_MAX_REPLY = codec.MAX_BYTES + codec.MAX_JSON_BYTES + 4


class ChildChannel:
    """Time is the child's CPU time, plus the time for which it sleeps. A busy machine costs it nothing."""

    shortest_timing = 0.0005

    def __init__(self, fork_server: ForkServer, memory_mib: int, rules: Rules | None = None) -> None:
        self._fork_server = fork_server
        self._socket = FrameSocket(fork_server.spawn(memory_mib, rules), _MAX_REPLY)
        self._pid = 0
        self._clock: ChildClock
        self.on_wait: Callable[[float], None] = lambda seconds: None
        """Told from time to time how long the child has been at one request."""

    def wait_until_ready(self) -> None:
        if self._pid:
            return
        try:
            greeting = self._socket.receive(_STARVED)
        except (EOFError, OSError):
            greeting = None
        if not greeting:
            raise GraderFault("a submission's process did not start")
        (self._pid,) = NUMBER.unpack(greeting)
        self._clock = ChildClock(self._pid)

    def share_core(self, core: int) -> None:
        """This process and the child take turns, and do so faster with one core's caches."""
        self.wait_until_ready()
        with suppress(OSError):
            for pid in (0, self._pid):
                os.sched_setaffinity(pid, [core])

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        if not self._pid:
            self.wait_until_ready()
        socket, clock = self._socket, self._clock
        sizes: list[int] = []
        message, is_answer = request, False
        while True:
            clock.resume()
            began = now = monotonic()
            reply = None
            try:
                socket.send(message, is_answer)
                while reply is None:
                    reply = socket.receive(clock.until_look - (monotonic() - now))
                    before, now = now, monotonic()
                    clock.until_look -= now - before
                    if clock.until_look <= 0:
                        self._look(reply is not None, seconds, now - began, sizes)
            except (EOFError, ConnectionError):
                raise self._crash() from None
            if timed:
                clock.settle()
            if not socket.is_callback:
                return reply, clock.take()
            message, seconds = serve(reply, clock.take())
            is_answer = True

    def close(self) -> None:
        if self._pid and sys.platform == "linux":
            # A process takes a millisecond to die. As a batch job it does not interrupt the judge to do so.
            with suppress(OSError):
                os.sched_setscheduler(self._pid, os.SCHED_BATCH, os.sched_param(0))
        self._socket.close()
        if self._pid:
            self._fork_server.end(self._pid)
            self._pid = 0

    def _look(self, answered: bool, seconds: float, waited: float, sizes: list[int]) -> None:
        """Charge a child that is asleep, add its size to `sizes`, and stop it if its time is up."""
        look = self._clock.look()
        self._clock.sample(asleep=look.sleeping and not answered and not self._socket.is_our_turn())
        sizes.append(look.resident_bytes)
        if answered:
            return
        if (used := self._clock.used()) > seconds:
            raise Stopped(overrun_status(sizes, "native"), used=used, reply=self._last_words())
        self.on_wait(used)
        if waited > _STARVED + seconds:
            raise GraderFault("the machine is too busy to run a submission")

    def _last_words(self) -> bytes:
        with suppress(EOFError, OSError):
            os.kill(self._pid, TIME_IS_UP)
            self._clock.take()
            deadline = monotonic() + 10 * _LAST_WORDS
            while self._clock.used() < _LAST_WORDS and monotonic() < deadline:
                if (reply := self._socket.receive(INTERVAL)) is not None:
                    return b"" if self._socket.is_callback else reply
                if self._clock.look().sleeping and not self._socket.is_our_turn():
                    break
        return b""

    def _crash(self) -> Stopped:
        pid, self._pid = self._pid, 0
        status = self._fork_server.how_it_ended(pid)
        # A confined process can send no signals, so these came from outside.
        if -status in (signal.SIGKILL, signal.SIGTERM):
            raise GraderFault("a submission's process was killed from outside")
        if status == STILL_RUNNING:
            return Stopped("crashed", "Your code closed its connection to the tests.")
        if status >= 0:
            return Stopped(
                "crashed", "Your code made Python exit, as os._exit() does. Return a value instead."
            )
        cause = signal.strsignal(-status)
        return Stopped(
            "crashed", f"Your code crashed Python ({cause}). Runaway recursion is the usual cause."
        )
