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
"""Seconds after which two slow tries are enough."""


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
        measure = _stopwatch(little, make_steps(small))
        base = min(measure(), measure())
        calls = make_steps(large)
        measure = _stopwatch(big, calls)
        best = math.inf
        for tries in range(1, _TRIES + 1):
            best = min(best, measure())
            if best <= MAX_RATIO * base or (tries > 1 and best * tries > _PATIENCE):
                break
        if best > MAX_RATIO * base:
            names = ", ".join(f"`{name}`" for name in dict.fromkeys(call[0] for call in calls))
            raise CheckFailed(
                f"Calls of {names} cost over {MAX_RATIO} times as much at size {large:,} as at {small:,}, "
                "so their cost grows faster than log n. Does one of them go through every entry?",
                kind="slow",
            )


def _stopwatch(target: Any, calls: list[tuple[Any, ...]]) -> Callable[[], float]:
    """Measures the seconds that one round of calls takes, over as many rounds as the clock needs."""
    if type(target) is Remote:
        repeat = target._connection.timer(target, calls)
        shortest = target._connection.open().shortest_timing
    else:
        repeat, shortest = _local_timer(target, calls), 0.001
    rounds = 1

    def measure() -> float:
        nonlocal rounds
        while (seconds := repeat(rounds)) < shortest:
            rounds = math.ceil(rounds * 1.3 * shortest / max(seconds, shortest / 8))
        return seconds / rounds

    return measure


def _local_timer(target: Any, calls: list[tuple[Any, ...]]) -> Callable[[int], float]:
    bound = [(getattr(target, name), args) for name, *args in calls]

    def repeat(rounds: int) -> float:
        start = time.process_time()
        for function, args in bound * rounds:
            function(*args)
        return time.process_time() - start

    return repeat
