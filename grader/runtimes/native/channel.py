"""The channel to a submission's process, and the clock that is held outside it."""

import os
import resource
import select
import signal
import sys
import time
from contextlib import suppress

from grader.judge.client.channel import GraderFault, Serve, Stopped
from grader.judge.report import Status
from grader.judge.wire import codec
from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.forkserver_protocol import FRAME, NUMBER, STILL_RUNNING, TIME_IS_UP

_SLICE = 0.05
"""Seconds between looks at a child that has not answered."""
_STARVED = 120
"""Seconds of real time after which a child that still has time left is taken to be getting none."""
_LAST_WORDS = 0.2
_MAX_REPLY = codec.MAX_BYTES + codec.MAX_JSON_BYTES + 4
_RUNAWAY_BYTES = 16 << 20
_LINUX = sys.platform == "linux"


class ChildChannel:
    """Time is the child's CPU time, plus the time for which it sleeps. A busy machine costs it nothing."""

    shortest_timing = 0.0005

    def __init__(self, fork_server: ForkServer, memory_mib: int) -> None:
        self._fork_server = fork_server
        self._socket = fork_server.spawn(memory_mib)
        self._socket.setblocking(False)
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._received = bytearray()
        self._is_callback = False
        """Whether the last message received was a callback."""
        self._pid = 0
        self._reading = 0.0

    def wait_until_ready(self) -> None:
        try:
            while not self._pid:
                if not self._poll.poll(_STARVED * 1000):
                    raise EOFError
                if greeting := self._receive():
                    (self._pid,) = NUMBER.unpack(greeting)
                    self._reading = self._clock()
        except EOFError:
            raise GraderFault("a submission's process did not start") from None

    def share_core(self, core: int) -> None:
        """This process and the child take turns, and do so faster with one core's caches."""
        self.wait_until_ready()
        with suppress(OSError):
            for pid in (0, self._pid):
                os.sched_setaffinity(pid, [core])

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        self.wait_until_ready()
        message, used = self._round_trip(FRAME.pack(len(request), False) + request, seconds, timed)
        while self._is_callback:
            answer, seconds = serve(message, used)
            message, used = self._round_trip(FRAME.pack(len(answer), True) + answer, seconds, timed)
        return message, used

    def _round_trip(self, frame: bytes, seconds: float, timed: bool) -> tuple[bytes, float]:
        unsent = memoryview(frame)
        start = self._reading if _LINUX else self._clock()
        slept, sizes = 0.0, []
        began = looked = time.monotonic()
        try:
            while True:
                if unsent:
                    unsent = self._send(unsent)
                if self._poll.poll(_SLICE * 1000) and (reply := self._receive()) is not None:
                    if timed:
                        self._settle()
                    self._reading = self._clock()
                    return reply, self._reading - start + slept
                if (now := time.monotonic()) - looked < _SLICE:
                    continue
                state, resident = self._look()
                slept += _SLICE if state == b"S" else 0
                looked = now
                sizes.append(resident)
                if (used := self._clock() - start + slept) > seconds:
                    status: Status = "memory" if _still_growing(sizes) else "timeout"
                    raise Stopped(status, used=used, reply=self._last_words())
                if now - began > _STARVED + seconds:
                    raise GraderFault("the machine is too busy to run a submission")
        except (EOFError, ConnectionError):
            raise self._crash() from None

    def close(self) -> None:
        self._socket.close()
        if self._pid:
            self._fork_server.end(self._pid)
            self._pid = 0

    def _send(self, data: memoryview) -> memoryview:
        """Send what fits, and give the rest."""
        try:
            rest = data[self._socket.send(data) :]
        except BlockingIOError:
            rest = data
        self._poll.modify(self._socket, select.POLLIN | (select.POLLOUT if rest else 0))
        return rest

    def _receive(self) -> bytes | None:
        """Read what has come, and give the message if it is now whole."""
        try:
            chunk = self._socket.recv(1 << 16)
        except BlockingIOError:
            return None
        if not chunk:
            raise EOFError
        self._received += chunk
        if len(self._received) < FRAME.size:
            return None
        length, self._is_callback = FRAME.unpack_from(self._received)
        end = FRAME.size + length
        if end > _MAX_REPLY or len(self._received) > end:
            return b""  # Not a message, as the judge will find.
        if len(self._received) < end:
            return None
        message = bytes(self._received[FRAME.size :])
        self._received.clear()
        return message

    def _last_words(self) -> bytes:
        with suppress(EOFError, OSError):
            os.kill(self._pid, TIME_IS_UP)
            self._poll.modify(self._socket, select.POLLIN)
            start, deadline = self._clock(), time.monotonic() + 10 * _LAST_WORDS
            while self._clock() - start < _LAST_WORDS and time.monotonic() < deadline:
                if self._poll.poll(_SLICE * 1000):
                    if (reply := self._receive()) is not None:
                        return reply
                elif self._look()[0] == b"S":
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

    def _clock(self) -> float:
        if not _LINUX:
            return time.monotonic()
        try:
            return time.clock_gettime((~self._pid << 3) | 2)  # What clock_getcpuclockid(3) computes.
        except OSError:
            raise GraderFault("a submission's process has vanished") from None

    def _look(self) -> tuple[bytes, int]:
        """The child's state, as `ps` gives it, and its resident bytes."""
        if not _LINUX:
            return b"R", 0
        with open(f"/proc/{self._pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        return fields[0], int(fields[21]) * resource.getpagesize()

    def _settle(self) -> None:
        """The kernel brings another process's clock up to date only when that process stops running."""
        for _ in range(200 if _LINUX else 0):
            if self._look()[0] != b"R":
                break
            time.sleep(0.0001)


def _still_growing(sizes: list[int]) -> bool:
    """A loop that keeps appending may meet the time limit first, but memory is what it would exhaust.

    Its growth need not be even: a virtual machine is slow to give out pages that it has never used.
    """
    growth, lately = max(sizes) - sizes[0], max(sizes) - max(sizes[: len(sizes) // 2 + 1])
    return growth > _RUNAWAY_BYTES and lately > _RUNAWAY_BYTES / 4
