"""The check that a cost grows no faster than log n."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple

from grader.judge.client.errors import CheckFailed
from grader.judge.client.proxy import forwarder_of
from grader.judge.submission.repeat import repeat
from grader.judge.wire.error_info import Kind

__tracebackhide__ = True

Calls = list[tuple[Any, ...]]
Steps = Callable[[int], Calls]

MAX_RATIO = 12
"""From 2^6 to 2^20, logarithmic code slows by up to about 4 times, and linear code by 28 or more."""
_HEATS = 20
"""So many decide, unless the first ones are clear."""
_LEAD = 5
"""Code that is this many heats ahead need not run the rest."""
_LOPSIDED = 3
"""A side that wins no more heats than this has lost."""
_PATIENCE = 0.3
"""Seconds after which code that loses every heat has lost."""


def expect_log_time(
    build: Callable[[int], Any],
    *steps: Steps,
    small: int = 64,
    large: int = 2**20,
    max_ratio: int = MAX_RATIO,
) -> None:
    """Calls on `build(large)` cost at most `max_ratio` times as much as on `build(small)`.

    Each of `steps` gives, for a size, a list of calls as `play` takes them, which must bear repeating.
    Each list is timed as a whole, from outside the submission, at the two sizes in turn.
    Building is not timed, and may take four times a test's limit. The small object may be built many times.
    Keep `max_ratio` at three times log(large) / log(small) or more, so that right code has room.
    """
    if not steps:
        raise TypeError("expect_log_time needs steps to time")
    if type(max_ratio) is not int or max_ratio < 2:
        raise TypeError("expect_log_time needs a whole number of 2 or more for max_ratio")
    little = build(small)
    forwarder = forwarder_of(little)
    with forwarder.state.budget.building() if forwarder else nullcontext():
        big = build(large)
    for number, make_steps in enumerate(steps):
        if number:
            little = build(small)  # The last list's calls may have made it grow.
        calls = make_steps(large)
        if not _keeps_up(_Race(little, make_steps(small), big, calls, max_ratio), lambda: build(small)):
            names = ", ".join(f"`{name}`" for name in dict.fromkeys(call[0] for call in calls))
            raise CheckFailed(
                f"Calls of {names} cost over {max_ratio} times as much at size {large:,} as at {small:,}, "
                "so their cost grows faster than log n. Does one of them go through every entry?",
                kind=Kind.SLOW,
            )


class _Heat(NamedTuple):
    rounds: int
    allowed: float
    """The little object's seconds."""
    taken: float
    """The big one's."""

    @property
    def won(self) -> bool:
        return self.taken <= self.allowed


class _Race:
    """Some rounds of calls on the big object, against `ratio` times as many on the little one.

    The two run back to back, and at the limit take equally long. So the round trip, a slow spell and the
    chance of being interrupted, all of which a browser's clock counts, favour neither.
    """

    def __init__(self, little: Any, little_calls: Calls, big: Any, big_calls: Calls, ratio: int) -> None:
        self._little_calls = little_calls
        self._time_little, self._time_big = _timer(little, little_calls), _timer(big, big_calls)
        self._ratio = ratio
        self._rounds = 1
        self._best_paces = [math.inf, math.inf]
        forwarder = forwarder_of(little)
        shortest = forwarder.module.channel.shortest_timing if forwarder else 0.001
        self._shortest = max(shortest, 4 * min(self._time_little(0), self._time_little(0)))

    def replace_little(self, little: Any) -> None:
        self._time_little = _timer(little, self._little_calls)

    def run(self, stretch: float) -> _Heat:
        """One heat, of `stretch` times the rounds that the clock needs."""
        while True:
            rounds = math.ceil(stretch * self._rounds)
            allowed = self._time_little(self._ratio * rounds)
            taken = self._time_big(rounds)
            # One interruption must not make a heat seem long enough, and a coarse clock can read 0.
            paces = (max(seconds, self._shortest / 8) / rounds for seconds in (allowed, taken))
            self._best_paces = [*map(min, self._best_paces, paces)]
            if (longer := rounds * max(self._best_paces)) >= self._shortest:
                return _Heat(rounds, allowed, taken)
            self._rounds = math.ceil(rounds * 1.3 * self._shortest / longer)


def _keeps_up(race: _Race, build_little: Callable[[], Any]) -> bool:
    heats: list[_Heat] = []
    for number in range(_HEATS):
        if not all(heat.won for heat in heats):
            # Code that slows with every call must not win by wearing the little object out.
            race.replace_little(build_little())
        # Heats of one length could keep step with the scheduler, and be interrupted at one place.
        heats.append(race.run(2 if number == 1 and heats[0].won else max(1, (7 + number) / 8)))
        if _clearly_fast(heats):
            return True
        if _clearly_slow(heats):
            return False
    wins = sum(heat.won for heat in heats)
    return _best_wins(heats) if _LOPSIDED < wins < _HEATS - _LOPSIDED else wins > _LOPSIDED


def _best_wins(heats: list[_Heat]) -> bool:
    """Interruptions can only add time, so where they decide heats, each side's best tells more."""
    best_allowed = min(heat.allowed / heat.rounds for heat in heats)
    return min(heat.taken / heat.rounds for heat in heats) <= best_allowed


def _clearly_fast(heats: list[_Heat]) -> bool:
    match heats:
        case [first, second] if first.won and second.won:
            # An interruption can win a heat, but unlike work it does not grow in step with the rounds.
            return 0.75 < (second.allowed / second.rounds) / (first.allowed / first.rounds) < 1.25
    return sum(1 if heat.won else -1 for heat in heats) >= _LEAD and _best_wins(heats)


def _clearly_slow(heats: list[_Heat]) -> bool:
    if len(heats) < 2 or any(heat.won for heat in heats):
        return False
    return len(heats) * min(heat.taken for heat in heats) > _PATIENCE


def _timer(target: Any, calls: Calls) -> Callable[[int], float]:
    """Gives the seconds of so many rounds."""
    forwarder = forwarder_of(target)
    return forwarder.timer(target, calls) if forwarder else _local_timer(target, calls)


def _local_timer(target: Any, calls: Calls) -> Callable[[int], float]:
    bound = [(getattr(target, name), args) for name, *args in calls]

    def seconds(rounds: int) -> float:
        start = time.process_time()
        repeat(bound, rounds)
        return time.process_time() - start

    return seconds
