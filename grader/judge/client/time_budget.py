"""How much time a submission has left, and which of its functions are no longer worth calling."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from grader.judge.wire.error_info import Kind

TOTAL_IN_LIMITS = 4
"""A whole submission may take this many times one test's limit."""
STRIKES = 2


class TimeBudget:
    def __init__(self, limit: float = math.inf) -> None:
        self.limit = limit
        self.test_used = self.total_used = 0.0
        self.callbacks, self.callback_seconds = 0, 0.0
        """Of the current test. That time is the judge's."""
        self._test_limit = limit
        self._strikes: list[tuple[frozenset[str], Kind]] = []

    def start_test(self) -> None:
        self.test_used, self.callbacks, self.callback_seconds = 0.0, 0, 0.0

    def left(self) -> float:
        return min(self._test_limit - self.test_used, self.limit * TOTAL_IN_LIMITS - self.total_used)

    def charge(self, seconds: float) -> None:
        self.test_used += seconds
        self.total_used += seconds

    def refund(self, seconds: float) -> None:
        self.charge(-min(seconds, self.test_used))

    def why_over(self) -> str:
        if self.test_used < self._test_limit:
            return f"Your code has used up the {self.limit * TOTAL_IN_LIMITS:g} s that all tests share."
        return (
            f"Your code ran for more than {self._test_limit:g} s. Is there a loop or a wait that never ends?"
        )

    def strike(self, names: frozenset[str], kind: Kind) -> None:
        """One of these functions ran out of time or memory."""
        self._strikes.append((names, kind))

    def struck_out(self, names: Iterable[str]) -> tuple[frozenset[str], Kind] | None:
        if not self._strikes:
            return None
        called = set(names)
        strikes = [strike for strike in self._strikes if strike[0] <= called]
        return strikes[-1] if len(strikes) >= STRIKES else None

    @contextmanager
    def building(self) -> Iterator[None]:
        """Making something large has a time of its own, which is charged only if it does not finish."""
        used, total = self.test_used, self.total_used
        self.test_used, self.total_used, self._test_limit = 0.0, 0.0, self.limit * TOTAL_IN_LIMITS
        try:
            yield
            self.total_used = 0.0
        finally:
            self.test_used, self._test_limit = used, self.limit
            self.total_used += total
