"""What the judge needs of a runtime: a way to send a request to a fresh submission, within a time."""

from collections.abc import Callable
from time import process_time
from typing import TYPE_CHECKING, Protocol

from grader.judge.report import Status

if TYPE_CHECKING:  # It brings NumPy, which a process that only starts judges does without.
    from grader.judge.submission.executor import Executor

Serve = Callable[[bytes, float], tuple[bytes, float]]
"""Answers a callback. Takes it and the seconds used since the last message; gives the answer and the seconds
that are left. It may make further exchanges on the same channel. If it raises, so does the exchange."""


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

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        """The reply, and the seconds since the last message, which are exact if `timed`.

        Raises `Stopped` when the submission has used `seconds`. Time inside `serve` does not count.
        """

    def close(self) -> None: ...


class _Abandoned(BaseException):
    """Unwinds a call whose result is no longer wanted. Its own `except Exception` does not catch this."""


class InProcessCallbacks:
    """Calls `serve` from a submission in this interpreter, which must not see or catch what that raises."""

    def __init__(self, serve: Serve) -> None:
        self.error: BaseException | None = None
        """What `serve` raised. The exchange must raise it once the call has ended."""
        self._serve = serve

    def __call__(self, callback: bytes, used: float) -> tuple[bytes, float]:
        if self.error is None:
            try:
                return self._serve(callback, used)
            except BaseException as error:
                self.error = error
        raise _Abandoned


class LocalChannel:
    """A submission in this interpreter. Nothing here can stop it, or keep it from the tests."""

    shortest_timing = 0.002

    def __init__(self, executor: "Executor") -> None:
        self._executor = executor

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        callbacks, start = InProcessCallbacks(serve), process_time()

        def call_back(callback: bytes) -> bytes:
            nonlocal start
            answer, _ = callbacks(callback, process_time() - start)
            start = process_time()
            return answer

        reply = self._executor.answer(request, call_back)
        if callbacks.error:
            raise callbacks.error
        return reply, process_time() - start

    def close(self) -> None:
        """There is no process to end."""
