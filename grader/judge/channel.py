"""What the judge needs of a runtime: a way to send a request to a fresh submission, within a time."""

import time
from collections.abc import Callable
from typing import Protocol

from grader.judge.report import Status
from grader.judge.student import Student


class Stopped(Exception):
    """The submission did not answer, and its channel is of no more use."""

    def __init__(self, status: Status, detail: str = "", *, used: float = 0, reply: bytes = b"") -> None:
        self.status = status
        self.detail = detail
        self.used = used
        self.reply = reply
        """Its last words, if it had any."""


class GraderFault(BaseException):
    """The runtime itself failed. This is never the submission's doing, and never becomes a mark."""


class Channel(Protocol):
    shortest_timing: float
    """The least number of seconds that its clock measures well."""

    def exchange(self, request: bytes, seconds: float, *, timed: bool = False) -> tuple[bytes, float]:
        """The reply and the seconds it took, which are exact if `timed`. Raises `Stopped` after `seconds`."""

    def close(self) -> None: ...


class LocalChannel:
    """A submission in this interpreter. Nothing here can stop it, or keep it from the tests."""

    def __init__(self, student: Student, clock: Callable[[], float] = time.process_time) -> None:
        self.student = student
        self.shortest_timing = 0.002
        self._clock = clock

    def exchange(self, request: bytes, seconds: float, *, timed: bool = False) -> tuple[bytes, float]:
        start = self._clock()
        reply = self.student.answer(request)
        return reply, self._clock() - start

    def close(self) -> None:
        """There is no process to end."""
