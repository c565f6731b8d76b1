"""What went wrong, as plain data. Both sides, and every kind of failure, use this one record."""

from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from grader.judge.report import Status

MAX_FRAMES = 8
_MAX_SUMMARY = 2000
_INFO = "__error_info__"
E = TypeVar("E", bound=BaseException)


class Kind(StrEnum):
    # The submission's side reports these.
    EXCEPTION = "exception"
    SIGNATURE = "signature"
    MISSING = "missing"
    SYNTAX = "syntax"
    FORBIDDEN = "forbidden"
    """It uses something that the problem forbids."""
    REFUSED = "refused"
    """It tried to exit, or to read input."""
    CHANGED_ARGUMENT = "changed argument"
    UNSENDABLE = "unsendable"
    MEMORY = "memory"
    TIMEOUT = "timeout"
    # The judge finds these.
    CRASHED = "crashed"
    NOT_RUN = "not run"
    """The function has already run out of time or memory too often. The key says which."""
    VALUE = "value"
    NOT_FINITE = "not finite"
    RANGE = "range"
    DISTRIBUTION = "distribution"
    SLOW = "slow"
    ASSERTION = "assertion"
    TEST_ERROR = "test error"
    """The test itself raised an exception, on something that the submission returned."""
    SKIPPED = "skipped"
    UNSUPPORTED = "unsupported"
    """The test did something that cannot cross the boundary."""


_FAILED = (
    *(Kind.CHANGED_ARGUMENT, Kind.UNSENDABLE, Kind.VALUE, Kind.NOT_FINITE),
    *(Kind.RANGE, Kind.DISTRIBUTION, Kind.SLOW, Kind.ASSERTION),
)
_STATUS: dict[Kind, Status] = {
    Kind.MEMORY: "memory",
    Kind.TIMEOUT: "timeout",
    Kind.CRASHED: "crashed",
    Kind.SKIPPED: "skipped",
    **dict.fromkeys(_FAILED, "failed"),
}
_REPORTED = {kind.value: kind for kind in list(Kind)[: list(Kind).index(Kind.CRASHED)]}


class ErrorInfo(NamedTuple):
    kind: Kind
    summary: str
    key: str = ""
    """What tells this error from others of its kind, however the code is written."""
    frames: tuple[tuple[int, str], ...] = ()
    """The submission's lines and functions, outermost first."""
    column: int | None = None

    @property
    def status(self) -> Status:
        return _STATUS.get(Kind(self.key) if self.kind is Kind.NOT_RUN else self.kind, "error")


class JudgeError(BaseException):
    """Every failure that the judge itself raises, on either side. `except Exception` does not catch it."""

    def __init__(self, info: ErrorInfo) -> None:
        super().__init__(info.summary)
        self.info = info


def with_error_info(error: E, info: ErrorInfo) -> E:
    """Mark an exception of any class as the submission's."""
    vars(error)[_INFO] = info
    return error


def error_info_of(error: BaseException) -> ErrorInfo | None:
    """None for an exception that is neither the judge's nor marked."""
    return error.info if isinstance(error, JudgeError) else vars(error).get(_INFO)


def checked_error(value: Any) -> ErrorInfo:
    """The record as a reply's JSON gives it, which the judge cannot trust. Raises TypeError if malformed."""
    match value:
        case [str(kind), str(summary), str(key), list(frames), None | int() as column] if kind in _REPORTED:
            lines = tuple(
                (line, function[:200])
                for line, function in frames[:MAX_FRAMES]
                if type(line) is int and type(function) is str
            )
            column = column and max(1, min(column, 1 << 20))
            return ErrorInfo(_REPORTED[kind], summary[:_MAX_SUMMARY], key[:200], lines, column)
    raise TypeError
