"""The judge's end of the socket to a child. It never blocks for longer than it is told to."""

import io
import select
import socket
from contextlib import suppress

from grader.runtimes.native.forkserver_protocol import FRAME

_FIRST_READ = 1 << 16


class FrameSocket:
    """The two ends take turns, so at most one message is on its way."""

    def __init__(self, connection: socket.socket, max_length: int) -> None:
        self.is_callback = False
        """Whether the last message received was a callback."""
        connection.setblocking(False)
        self._socket = connection
        self._fds = [connection.fileno()]
        poller = select.poll()
        poller.register(connection, select.POLLIN)
        self._poll = poller.poll
        self._max_length = max_length
        self._unsent: memoryview | None = None
        self._head = b""
        self._body: io.BytesIO | None = None
        """A message that did not come all at once. It is filled in place."""
        self._missing = 0

    def send(self, message: bytes, is_answer: bool) -> None:
        """Send what fits. `receive` sends the rest."""
        data = FRAME.pack(len(message), is_answer) + message
        try:
            sent = self._socket.send(data)
        except BlockingIOError:
            sent = 0
        self._unsent = memoryview(data)[sent:] if sent < len(data) else None

    def receive(self, seconds: float) -> bytes | None:
        """Wait at most so long for the socket, and give the child's message if it is now whole."""
        if seconds > 0.001 and not self._unsent:
            if not self._poll(int(seconds * 1000)):
                return None
        elif not self._select(seconds):
            return None
        return self._read_body(self._body) if self._body else self._read_start()

    def is_our_turn(self) -> bool:
        """Whether there is something to read or to send, for which the child may be waiting."""
        return any(select.select(self._fds, self._fds if self._unsent else (), (), 0))

    def close(self) -> None:
        self._socket.close()

    def _select(self, seconds: float) -> bool:
        """Costs more than `poll`, but can wait for less than a millisecond."""
        readable, writable, _ = select.select(
            self._fds, self._fds if self._unsent else (), (), max(0, seconds)
        )
        if writable and self._unsent:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[self._socket.send(self._unsent) :] or None
        return bool(readable)

    def _read_start(self) -> bytes | None:
        if not (chunk := self._socket.recv(_FIRST_READ)):
            raise EOFError
        data, self._head = self._head + chunk, b""
        if len(data) < FRAME.size:
            self._head = data
            return None
        length, self.is_callback = FRAME.unpack_from(data)
        self._missing = FRAME.size + length - len(data)
        if not self._missing:
            return data[FRAME.size :]
        if self._missing < 0 or length > self._max_length:
            self.is_callback = False
            return b""  # Not a message, as the judge will find.
        self._body = io.BytesIO(bytes(length))
        self._body.write(data[FRAME.size :])
        return None

    def _read_body(self, body: io.BytesIO) -> bytes | None:
        if not (count := self._socket.recv_into(body.getbuffer()[-self._missing :])):
            raise EOFError
        self._missing -= count
        if self._missing:
            return None
        self._body = None
        return body.getvalue()
