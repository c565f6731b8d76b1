"""What a submission prints: kept in bounded memory, as its head and its tail."""

import io
import re
from collections.abc import Callable
from typing import Any

KEPT = 4000
"""Characters kept at each end."""

MAX_HEARD = 4_000_000
"""Characters that a test can capture in one call."""

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace what UTF-8 or a database cannot hold, one character for one."""
    return _UNSTORABLE.sub("\ufffd", text)


class Transcript:
    def __init__(self) -> None:
        self.head = self.tail = ""
        self.omitted = 0

    def add(self, text: str) -> None:
        if room := KEPT - len(self.head):
            self.head += text[:room]
        if len(text) - room > KEPT:
            self.omitted += len(self.tail) + len(text) - room - KEPT
            self.tail = text[-KEPT:]
        else:
            self.tail += text[room:]
            if len(self.tail) > 2 * KEPT:
                self._trim()

    def extend(self, head: str, omitted: int, tail: str) -> None:
        """Append the parts of another transcript."""
        self.add(head)
        if omitted > 0:
            self.omitted += len(self.tail) + omitted
            self.tail = ""
        self.add(tail)

    def parts(self) -> tuple[str, int, str]:
        self._trim()
        return self.head, self.omitted, self.tail

    def text(self) -> str:
        head, omitted, tail = self.parts()
        gap = f"\n[… {omitted:,} characters left out …]\n" if omitted else ""
        return storable(head + gap + tail)

    def _trim(self) -> None:
        self.omitted += max(0, len(self.tail) - KEPT)
        self.tail = self.tail[-KEPT:]


class Capture:
    """The submission's `sys.stdout` and `sys.stderr`. `echo` hears the first of the text as it is printed."""

    def __init__(self, echo: Callable[[str], None] | None = None) -> None:
        self.stdout, self.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        self.listening = False
        """Whether the test captures output itself, and so needs all of it."""
        self._transcript = Transcript()
        self._echo = echo
        self._echo_room = KEPT if echo else 0
        self._heard: list[tuple[str, io.StringIO]] = []
        self._heard_room = MAX_HEARD

    def add(self, stream: str, text: str) -> None:
        self._transcript.add(text)
        if self.listening and self._heard_room > 0:
            if not self._heard or self._heard[-1][0] != stream:
                self._heard.append((stream, io.StringIO(newline="")))
            self._heard_room -= self._heard[-1][1].write(text[: self._heard_room])
        if self._echo_room > 0 and self._echo:
            self._echo(storable(text[: self._echo_room]))
            self._echo_room -= len(text)

    def take(self) -> tuple[str, int, str] | None:
        """What was printed since the last time, if anything."""
        if not self._transcript.head:
            return None
        taken, self._transcript = self._transcript, Transcript()
        return taken.parts()

    def take_heard(self) -> list[tuple[str, str]]:
        heard, self._heard, self._heard_room = self._heard, [], MAX_HEARD
        return [(stream, text.getvalue()) for stream, text in heard]


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, capture: Capture, name: str) -> None:
        self._capture = capture
        self._name = name
        self.buffer = _Bytes(self)

    def write(self, text: str, /) -> int:
        self._capture.add(self._name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open, for the calls that follow."""

    def reconfigure(self, **_settings: Any) -> None:
        """Any text can be printed already."""


class _Bytes(io.RawIOBase):
    def __init__(self, stream: _Stream) -> None:
        self._stream = stream

    def write(self, data: Any, /) -> int:
        self._stream.write(str(data, "utf-8", "replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, for the calls that follow."""
