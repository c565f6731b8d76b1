"""The judge's ways of ending a test. The submission's own exceptions keep their classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind


@dataclass
class Comparison:
    got: Any
    expected: Any
    differs: np.ndarray | None = None
    """Which elements differ, where both sides are arrays of one shape."""


class CheckFailed(JudgeError, AssertionError):
    """A check of `grader.testing` did not hold. `subject` is the value that the test gave it."""

    def __init__(
        self,
        summary: str,
        *,
        subject: Any = None,
        comparison: Comparison | None = None,
        note: str | None = None,
        kind: Kind = Kind.VALUE,
        draws: int = 0,
    ) -> None:
        super().__init__(ErrorInfo(kind, summary))
        self.subject = subject
        self.comparison = comparison
        self.note = note
        self.draws = draws
        """How many draws the compared frequencies count, if that is what they are."""


class Ended(JudgeError):
    """The submission broke a rule or a limit."""


class Unsupported(JudgeError):
    """The test asked for more than the boundary carries. If the reference meets it, the author erred."""

    def __init__(self, summary: str, remedy: str, kind: Kind = Kind.UNSUPPORTED) -> None:
        super().__init__(ErrorInfo(kind, summary))
        self.remedy = remedy
