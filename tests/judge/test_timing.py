"""The verdict of `expect_log_time` on made-up machines, so that no real time is measured."""

import random
from functools import partial
from itertools import product

import pytest

from grader.judge.checks import timing
from grader.judge.client.errors import CheckFailed

ROUND = 2e-5


class Machine:
    """A wall clock, which also counts the time for which the work had to wait."""

    def __init__(self, rng, overhead=0.0):
        self.rng, self.overhead = rng, overhead
        self.worked = 0.0

    def run(self, seconds):
        seconds += self.overhead * self.rng.uniform(0.8, 1.2)
        waited = self.wait(seconds)
        self.worked += seconds
        return seconds + waited

    def wait(self, seconds):
        return 0


class Coarse(Machine):
    """Counts whole tenths of a millisecond, as Chromium does."""

    def run(self, seconds):
        assert seconds < 0.1, "the rounds grow without end"
        return super().run(seconds) // 1e-4 * 1e-4


class Spiky(Machine):
    def wait(self, seconds):
        return 0.004 * (self.rng.random() < 0.02)


class TurnsBusy(Machine):
    """From some moment on, everything takes five times as long."""

    def __init__(self, rng, overhead):
        super().__init__(rng, overhead)
        self.onset = rng.uniform(0, 0.02)

    def wait(self, seconds):
        return 4 * min(seconds, max(0, self.worked + seconds - self.onset))


class TakesTurns(Machine):
    """Seven other programs each get a slice of time after ours."""

    def __init__(self, rng, overhead):
        super().__init__(rng, overhead)
        self.slice = rng.uniform(0.0005, 0.004)
        self.worked = rng.uniform(0, self.slice)

    def wait(self, seconds):
        return 7 * self.slice * ((self.worked + seconds) // self.slice - self.worked // self.slice)


class Freezes(TakesTurns):
    """Once, it also stands still for half a second."""

    def __init__(self, rng, overhead):
        super().__init__(rng, overhead)
        self.moment = rng.uniform(0, 0.02)

    def wait(self, seconds):
        return super().wait(seconds) + 0.5 * (self.worked <= self.moment < self.worked + seconds)


def verdict(monkeypatch, machine, build, **options):
    """`build(size)` gives a function from a number of rounds to their seconds of work."""
    monkeypatch.setattr(timing, "_local_timer", lambda work, _: lambda rounds: machine.run(work(rounds)))
    try:
        timing.expect_log_time(build, lambda size: [("top",)], **options)
    except CheckFailed:
        return "failed"
    return "passed"


def costing(ratio, size):
    return lambda rounds: rounds * ROUND * (ratio if size > 64 else 1)


@pytest.mark.parametrize(
    ("kind", "overhead"),
    [
        *product([Machine, Spiky], [0, 0.0002, 0.002]),
        # Only a browser's clock counts waiting, and there a call does not leave the process.
        *product([TurnsBusy, TakesTurns, Freezes], [0, 0.00005]),
    ],
)
@pytest.mark.parametrize(("ratio", "expected"), [(1, "passed"), (4, "passed"), (40, "failed")])
def test_a_costly_round_trip_or_a_busy_machine_changes_no_verdict(
    monkeypatch, kind, overhead, ratio, expected
):
    rng = random.Random(0)
    found = [verdict(monkeypatch, kind(rng, overhead), partial(costing, ratio)) for _ in range(300)]
    assert found.count(expected) == 300


@pytest.mark.parametrize(("ratio", "expected"), [(1, "passed"), (4, "passed"), (40, "failed")])
def test_calls_that_are_too_quick_for_a_coarse_clock_are_repeated_until_they_show(
    monkeypatch, ratio, expected
):
    def build(size):
        return lambda rounds: costing(ratio, size)(rounds) / 100

    machine = Coarse(random.Random(0))
    assert verdict(monkeypatch, machine, build) == expected


@pytest.mark.parametrize(("ratio", "expected"), [(2, "passed"), (10, "failed")])
def test_an_author_may_allow_less(monkeypatch, ratio, expected):
    machine = Spiky(random.Random(0), 0.0002)
    assert verdict(monkeypatch, machine, partial(costing, ratio), max_ratio=6) == expected


@pytest.mark.parametrize("max_ratio", [0, 1, 2.5, "6"])
def test_a_ratio_that_cannot_be_timed_is_refused(monkeypatch, max_ratio):
    with pytest.raises(TypeError, match="max_ratio"):
        verdict(monkeypatch, Machine(random.Random(0)), partial(costing, 1), max_ratio=max_ratio)


def test_code_that_slows_with_every_call_gains_nothing_by_slowing_the_small_object(monkeypatch):
    def build(size):
        entries = min(size, 8192)

        def scan_a_growing_log(rounds):
            nonlocal entries
            before, entries = entries, entries + 6 * rounds
            return 6 * rounds * 3e-8 * (before + entries) / 2

        return scan_a_growing_log

    assert verdict(monkeypatch, Machine(random.Random(0)), build) == "failed"


def test_one_list_of_calls_does_not_wear_the_small_object_out_for_the_next(monkeypatch):
    def timer(entries, calls):
        def seconds(rounds):
            if calls == [("scan",)]:
                return rounds * len(entries) * 1e-8
            entries.extend(range(rounds))
            return rounds * 1e-6

        return seconds

    monkeypatch.setattr(timing, "_local_timer", timer)
    with pytest.raises(CheckFailed, match="scan"):
        timing.expect_log_time(
            lambda size: [0] * size, lambda size: [("append",)], lambda size: [("scan",)], large=4096
        )


@pytest.mark.parametrize("seconds", [0.01, 0.1, 0.4])
def test_very_slow_code_is_told_so_before_its_time_runs_out(monkeypatch, seconds):
    machine = Machine(random.Random(0))
    assert verdict(monkeypatch, machine, partial(costing, seconds / ROUND)) == "failed"
    assert machine.worked < 1
