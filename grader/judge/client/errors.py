"""The ways in which a test ends without passing."""

import builtins
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from grader.judge.report import Status
from grader.judge.submission.explain import ErrorInfo


@dataclass
class Comparison:
    got: Any
    expected: Any
    differs: np.ndarray | None = None
    """Which elements differ, where both sides are arrays of one shape."""


class CheckFailed(AssertionError):
    """A check of `grader.testing` did not hold. `subject` is the value that the test gave it."""

    def __init__(
        self,
        summary: str,
        *,
        subject: Any = None,
        comparison: Comparison | None = None,
        note: str | None = None,
        kind: str = "value",
        draws: int = 0,
    ) -> None:
        super().__init__(summary)
        self.summary = summary
        self.subject = subject
        self.comparison = comparison
        self.note = note
        self.kind = kind
        self.draws = draws
        """How many draws the compared frequencies count, if that is what they are."""


class StudentError(Exception):
    """The submission raised an exception. It is also of that exception's class, for `pytest.raises`."""

    trouble: ErrorInfo


class Ended(BaseException):
    """The submission broke a rule or a limit. A test's own `except Exception` does not catch this."""

    def __init__(self, status: Status, trouble: ErrorInfo) -> None:
        super().__init__(trouble.summary)
        self.status = status
        self.trouble = trouble


def student_error(trouble: ErrorInfo) -> StudentError:
    base = next((name for name in trouble.types if name in _CATCHABLE), "Exception")
    error = _error_class(base)(trouble.summary)
    error.trouble = trouble
    return error


# Not those that steer a loop or a test run, nor those that need special arguments.
_CATCHABLE = {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type)
    and issubclass(value, Exception)
    and not issubclass(value, StopIteration | StopAsyncIteration | UnicodeError | ExceptionGroup)
}


@cache
def _error_class(base: str) -> type[StudentError]:
    return StudentError if base == "Exception" else type(base, (StudentError, getattr(builtins, base)), {})
