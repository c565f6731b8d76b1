"""The check that a cost grows no faster than log n."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from grader.judge.failures import CheckFailed
from grader.judge.proxy import Remote

__tracebackhide__ = True

Steps = Callable[[int], list[tuple[Any, ...]]]

MAX_RATIO = 12
"""From 2^6 to 2^20, logarithmic code slows by up to about 4 times, and linear code by 28 or more."""
_TRIES = 7
_PATIENCE = 0.3
"""Seconds after which two tries are enough."""
_LONG_ENOUGH = 0.01


def expect_log_time(build: Callable[[int], Any], *steps: Steps, small: int = 64, large: int = 2**20) -> None:
    """Calls on `build(large)` cost at most 12 times as much as on `build(small)`.

    Each of `steps` gives, for a size, a list of calls as `play` takes them, which must bear repeating.
    Each list is timed as a whole, from outside the submission, and the best of several tries counts.
    Building is not timed, and may take four times a test's limit.
    """
    if not steps:
        raise TypeError("expect_log_time needs steps to time")
    little = build(small)
    with little._connection.allowance.building() if type(little) is Remote else nullcontext():
        big = build(large)
    for make_steps in steps:
        base = _Stopwatch(little, make_steps(small)).settled()
        calls = make_steps(large)
        if not _Stopwatch(big, calls).gets_under(MAX_RATIO * base):
            names = ", ".join(f"`{name}`" for name in dict.fromkeys(call[0] for call in calls))
            raise CheckFailed(
                f"Calls of {names} cost over {MAX_RATIO} times as much at size {large:,} as at {small:,}, "
                "so their cost grows faster than log n. Does one of them go through every entry?",
                kind="slow",
            )


class _Stopwatch:
    """Measures the seconds that one round of calls takes.

    A measurement can only be too high: by the cost of the round trip, or by a busy machine. Each new try
    therefore runs twice as many rounds, which spreads both thinner, and the lowest counts.
    """

    def __init__(self, target: Any, calls: list[tuple[Any, ...]]) -> None:
        if type(target) is Remote:
            self._repeat = target._connection.timer(target, calls)
            self._shortest = target._connection.open().shortest_timing
        else:
            self._repeat, self._shortest = _local_timer(target, calls), 0.001
        self._shortest = max(self._shortest, 4 * min(self._repeat(0), self._repeat(0)))
        self._rounds = 1
        self._spent = 0.0

    def settled(self) -> float:
        """The cost, once more rounds no longer change it much."""
        best = self._measure()
        for _ in range(_TRIES):
            cost, before = self._measure(), best
            best = min(best, cost)
            if 0.75 * before < cost < 1.5 * before or self._spent > _PATIENCE:
                break
        return best

    def gets_under(self, limit: float) -> bool:
        for tries in range(_TRIES):
            if self._measure() <= limit:
                return True
            if tries and self._spent > _PATIENCE:
                break
        return False

    def _measure(self) -> float:
        while (seconds := self._repeat(self._rounds)) < self._shortest:
            self._rounds = math.ceil(self._rounds * 1.3 * self._shortest / max(seconds, self._shortest / 8))
        cost = seconds / self._rounds
        self._spent += seconds
        if seconds < _LONG_ENOUGH:
            self._rounds *= 2
        return cost


def _local_timer(target: Any, calls: list[tuple[Any, ...]]) -> Callable[[int], float]:
    bound = [(getattr(target, name), args) for name, *args in calls]

    def repeat(rounds: int) -> float:
        start = time.process_time()
        for function, args in bound * rounds:
            function(*args)
        return time.process_time() - start

    return repeat
