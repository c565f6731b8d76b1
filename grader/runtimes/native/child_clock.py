"""The time that a submission's process is charged, and its memory, both read from outside it.

This runs in the middle of a test, which may have patched `open` or `time`, so functions are imported by name.
"""

import resource
import sys
from io import FileIO
from time import clock_gettime, monotonic, sleep
from typing import NamedTuple

from grader.judge.client.channel import GraderFault

INTERVAL = 0.05
"""Seconds of waiting for a child between two looks at it. A wait that must end within a few milliseconds
makes the kernel set a hardware timer, which costs as much as a round trip, so few waits may be that short."""
_PUNCTUAL = 0.001
_LINUX = sys.platform == "linux"


class Look(NamedTuple):
    sleeping: bool
    resident_bytes: int


class ChildClock:
    """The child's CPU time, plus the time for which it sleeps. Without Linux, it is real time.

    Sleep is sampled, as a profiler would: a look that finds the child asleep charges one interval. The
    countdown to the next look runs on from call to call, so short sleeps add up. A child that waits for a
    processor is not asleep, so code that never sleeps pays only its CPU time, however busy the machine.
    """

    def __init__(self, pid: int) -> None:
        self.until_look = INTERVAL
        """The channel takes off the time for which it waits."""
        self._pid = pid
        self._cpu_clock = (~pid << 3) | 2  # What clock_getcpuclockid(3) computes.
        self._slept = 0.0
        self._cpu_at_look = 0.0
        self._reading = self._cpu_seconds()

    def resume(self) -> None:
        """Call this before sending to the child. Its CPU time has stood still since its last message."""
        if not _LINUX:
            self._reading = self._cpu_seconds()

    def used(self) -> float:
        """The seconds since the last `take`."""
        return self._cpu_seconds() - self._reading + self._slept

    def take(self) -> float:
        before, self._reading = self._reading, self._cpu_seconds()
        slept, self._slept = self._slept, 0.0
        return self._reading - before + slept

    def sample(self, asleep: bool) -> None:
        """Count a look that was due. A child that waits for the judge is not `asleep`."""
        before, self._cpu_at_look = self._cpu_at_look, self._cpu_seconds()
        # A late look may have got its turn only because the child, busy until then, went to sleep.
        if asleep and (self.until_look > -_PUNCTUAL or self._cpu_at_look == before):
            self._slept += INTERVAL
        self.until_look = INTERVAL - abs(self.until_look) % INTERVAL

    def look(self) -> Look:
        if not _LINUX:
            return Look(False, 0)
        fields = self._stat()
        return Look(fields[0] == b"S", int(fields[21]) * resource.getpagesize())

    def settle(self) -> None:
        """The kernel brings another process's clock up to date only when that process stops running."""
        for _ in range(200 if _LINUX else 0):
            if self._stat()[0] != b"R":
                break
            sleep(0.0001)

    def _stat(self) -> list[bytes]:
        try:
            with FileIO(f"/proc/{self._pid}/stat") as file:
                return file.read(4096).rpartition(b")")[2].split()
        except (FileNotFoundError, ProcessLookupError):
            raise GraderFault("a submission's process has vanished") from None

    def _cpu_seconds(self) -> float:
        if not _LINUX:
            return monotonic()
        try:
            return clock_gettime(self._cpu_clock)
        except OSError:
            raise GraderFault("a submission's process has vanished") from None
