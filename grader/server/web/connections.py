"""Limits on HTTP connections, so that idle or slow ones cannot take what grading needs."""

import asyncio
import json
import resource
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from grader.server import metrics

MAX_CONNECTIONS = 10_000
MAX_HEADER_BYTES = 64 * 2**10
HEADER_SECONDS = 20
BODY_SECONDS = 120
"""To send a request's body, and to take any more of an answer."""
_KEPT_DESCRIPTORS = 200
_DESCRIPTORS_PER_JUDGE = 8


def connection_limit(judges: int) -> int:
    """Raises the soft limit on open files as far as is useful, and keeps some for judges and the database."""
    kept = _KEPT_DESCRIPTORS + _DESCRIPTORS_PER_JUDGE * judges
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + kept if hard == resource.RLIM_INFINITY else min(hard, MAX_CONNECTIONS + kept)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than it states.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        wanted = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(16, wanted - kept)


class LimitedConnection(HttpToolsProtocol):
    limit: ClassVar[int] = MAX_CONNECTIONS
    _waiting: ClassVar[dict["LimitedConnection", None]] = {}
    """Those for which it is the client's turn, longest first."""

    _timer: asyncio.TimerHandle | None = None
    _header_bytes: int | None = 0
    """None while a body is being read."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > self.limit:
            # An idle connection loses nothing, and refusing the new one would let idle ones lock a class out.
            next(iter(self._waiting), self)._refuse(503, "The server has too many connections. Try again.")
        if not transport.is_closing():
            self._wait_for_client(HEADER_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        for piece in _pieces(data):
            if self.transport.is_closing():
                return
            if self._header_bytes is not None:
                self._header_bytes += len(piece)
            super().data_received(piece)
            if (self._header_bytes or 0) > MAX_HEADER_BYTES:
                self._refuse(431, f"The address and the headers are over {MAX_HEADER_BYTES // 2**10} KiB.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        if not self._is_answering:
            self._wait_for_client(HEADER_SECONDS)

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        self._wait_for_client(BODY_SECONDS)
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()
        if self._is_answering:
            self._stop_waiting()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not (self._is_answering or self.transport.is_closing()):
            self._wait_for_client(self.timeout_keep_alive + BODY_SECONDS)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._wait_for_client(BODY_SECONDS)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._is_answering:
            self._stop_waiting()

    @property
    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _wait_for_client(self, seconds: float) -> None:
        self._stop_waiting()
        self._waiting[self] = None
        self._timer = self.loop.call_later(seconds, self._time_out, self.transport.get_write_buffer_size())

    def _time_out(self, unsent: int) -> None:
        """A download over a slow network may go on for as long as it moves."""
        if 0 < self.transport.get_write_buffer_size() < unsent:
            self._wait_for_client(BODY_SECONDS)
        else:
            self._refuse(408, "The request took too long to arrive.")

    def _stop_waiting(self) -> None:
        self._waiting.pop(self, None)
        if self._timer:
            self._timer.cancel()

    def _refuse(self, status: int, message: str) -> None:
        metrics.REFUSED_CONNECTIONS.labels(status).inc()
        self._stop_waiting()
        self.connections.discard(self)
        is_owed_answer = self._header_bytes != 0 or self.cycle is None
        if (
            is_owed_answer
            and not (self._is_answering and self.cycle.response_started)
            and not self.transport.is_closing()
        ):
            body = json.dumps({"detail": message})
            head = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}", "connection: close", "retry-after: 5"]
            head += ["content-type: application/json", f"content-length: {len(body)}"]
            self.transport.write("\r\n".join([*head, "", body]).encode())
        self.transport.abort()


def _pieces(data: bytes) -> Iterator[bytes]:
    """Small enough that the parser never takes in much more of the headers than is allowed."""
    size = MAX_HEADER_BYTES // 4
    return (data[start : start + size] for start in range(0, len(data), size))
