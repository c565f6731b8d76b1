"""The messages that a submission has answered since it was loaded.

They are kept as the bytes that crossed. That costs a passing test next to nothing, and holds each argument
as it was at the call, whatever the test does to it afterwards.
"""

from typing import Any, NamedTuple

MAX_BYTES = 16 << 20
_ENTRY_BYTES = 200


class Entry(NamedTuple):
    request: bytes
    reply: bytes
    seconds: float
    folded: tuple["Entry", ...] = ()
    """After a call of `__iter__`, the calls that took all its items."""


class History(NamedTuple):
    """The log at the moment of a failure. `entries[start:end]` belong to the example that failed."""

    entries: list[Entry]
    start: int
    end: int
    reads: list[tuple[int, Any]]
    """Each attribute that the example read: its entry's index, and the value that the test was given."""
    globals: dict[int, str]
    """The names of the module's functions and classes, by number."""


class CallLog:
    def __init__(self) -> None:
        self.globals: dict[int, str] = {}
        self._entries: list[Entry] = []
        self._reads: list[tuple[int, Any]] = []
        self._bytes = self._start = 0
        self._whole = True
        """Whether all of the current example is here."""

    def start_module(self) -> None:
        self.clear(whole=True)
        self.globals = {}

    def start_example(self) -> None:
        if self._bytes > MAX_BYTES // 2:
            self.clear()
        self._start, self._reads, self._whole = len(self._entries), [], True

    def add(self, request: bytes, reply: bytes, seconds: float) -> None:
        self._entries.append(Entry(request, reply, seconds))
        self._bytes += len(request) + len(reply) + _ENTRY_BYTES
        if self._bytes > MAX_BYTES:
            self.clear()

    def add_read(self, value: Any) -> None:
        """The last entry read an attribute with this value."""
        if self._whole:
            self._reads.append((len(self._entries) - 1, value))

    def drop_last(self) -> None:
        if len(self._entries) > self._start:
            self._entries.pop()

    def fold(self, count: int) -> bool:
        """Make one entry of the last ones, unless an attribute was read among them."""
        if not self._whole:
            return True
        start = len(self._entries) - count
        if start < self._start or (self._reads and self._reads[-1][0] >= start):
            return False
        first, *later = self._entries[start:]
        seconds = first.seconds + sum(entry.seconds for entry in later)
        self._entries[start:] = [first._replace(seconds=seconds, folded=tuple(later))]
        return True

    def clear(self, *, whole: bool = False) -> None:
        """Drop every entry. Unless `whole`, the current example can then have no script."""
        self._entries, self._reads = [], []
        self._bytes = self._start = 0
        self._whole = whole

    def history(self) -> History | None:
        if not self._whole:
            return None
        return History(self._entries, self._start, len(self._entries), self._reads[:], self.globals)
