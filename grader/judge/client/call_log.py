"""The messages that a submission has answered since it was loaded.

They are kept as the bytes that crossed. That costs a passing test next to nothing, and holds each argument
as it was at the call, whatever the test does to it afterwards.
"""

from typing import Any, NamedTuple

MAX_BYTES = 16 << 20
_ENTRY_BYTES = 200

Entry = tuple[bytes, bytes, float, int]
"""A request, its reply, the seconds that it took, and the number of the test case that made it."""


class History(NamedTuple):
    """The log at the moment of a failure. `entries[start:end]` belong to the example that failed."""

    entries: list[Entry]
    start: int
    end: int
    reads: list[tuple[int, Any]]
    """Each attribute that the example read: its entry's index, and the value that the test was given."""


class CallLog:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._reads: list[tuple[int, Any]] = []
        self._bytes = self._case = self._start = 0
        self._whole = True
        """Whether all of the current example is here."""

    def start_case(self) -> None:
        """The numbers of handles start again."""
        self._case += 1

    def start_example(self) -> None:
        if self._bytes > MAX_BYTES // 2:
            self.clear()
        self._start, self._reads, self._whole = len(self._entries), [], True

    def add(self, request: bytes, reply: bytes, seconds: float) -> None:
        self._entries.append((request, reply, seconds, self._case))
        self._bytes += len(request) + len(reply) + _ENTRY_BYTES
        if self._bytes > MAX_BYTES:
            self.clear()

    def add_read(self, value: Any) -> None:
        """The last entry read an attribute with this value."""
        if self._whole:
            self._reads.append((len(self._entries) - 1, value))

    def clear(self, *, whole: bool = False) -> None:
        """Drop every entry. Unless `whole`, the current example can then have no script."""
        self._entries, self._reads = [], []
        self._bytes = self._start = 0
        self._whole = whole

    def history(self) -> History | None:
        if not self._whole:
            return None
        return History(self._entries, self._start, len(self._entries), self._reads[:])
