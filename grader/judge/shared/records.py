"""What the submission's process says of shared tests. Each record crosses as a plain tuple."""

from typing import Any, NamedTuple

from grader.judge.wire.error_info import MAX_FRAMES, Kind

MAX_TEXT = 2000
_KINDS = (Kind.EXCEPTION, Kind.MISSING, Kind.REFUSED, Kind.ASSERTION, Kind.TEST_ERROR, Kind.SKIPPED)


class Collected(NamedTuple):
    """One test, with all its parameters."""

    id: str
    title: str
    points: float
    line: int
    place: int
    """Its place in the file. The tests are listed in the order in which pytest runs them."""
    cases: int
    wants_secrecy: bool


class Raised(NamedTuple):
    """The exception that ended a case, or the import of a test file."""

    kind: str
    summary: str
    key: str
    frames: tuple[tuple[int, str], ...]
    line: int
    """In the test file."""
    source: str
    note: str

    @classmethod
    def checked(cls, value: Any) -> "Raised":
        """Raises TypeError or ValueError if it is malformed."""
        match value:
            case (str(kind), str(summary), str(key), tuple(frames), int(line), str(source), str(note)):
                lines = tuple((int(at), str(name)[:200]) for at, name in frames[:MAX_FRAMES])
                kind = kind if kind in _KINDS else Kind.ASSERTION
                summary, source, note = (text[:MAX_TEXT] for text in (summary, source, note))
                return cls(kind, summary, key[:200], lines, line % (1 << 30), source, note)
        raise TypeError


class Outcome(NamedTuple):
    """Of one case."""

    raised: Raised | None
    skipped_subtests: int = 0
    used_threads: bool = False

    def plain(self) -> tuple[Any, ...]:
        return self.raised and tuple(self.raised), self.skipped_subtests, self.used_threads

    @classmethod
    def checked(cls, value: Any) -> "Outcome":
        match value:
            case (raised, int(skipped), bool(used_threads)):
                return cls(None if raised is None else Raised.checked(raised), skipped, used_threads)
        raise TypeError
