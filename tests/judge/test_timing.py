"""The verdict of `expect_log_time` on made-up clocks, so that no real time is measured."""

import random

import pytest

from grader.judge import timing
from grader.judge.failures import CheckFailed

ROUND = 2e-5


def verdicts(monkeypatch, ratio, overhead, spikes):
    rng = random.Random(0)

    def timer(size, _calls):
        cost = ROUND * (ratio if size > 64 else 1)
        return lambda rounds: (
            overhead * rng.uniform(0.8, 1.2) + rounds * cost + 0.004 * (rng.random() < spikes)
        )

    monkeypatch.setattr(timing, "_local_timer", timer)
    found = set()
    for _ in range(300):
        try:
            timing.expect_log_time(lambda size: size, lambda size: [("top",)])
            found.add("passed")
        except CheckFailed:
            found.add("failed")
    return found


@pytest.mark.parametrize("overhead", [0, 0.0002, 0.002])
@pytest.mark.parametrize("spikes", [0, 0.02])
def test_a_costly_round_trip_or_a_busy_machine_changes_no_verdict(monkeypatch, overhead, spikes):
    assert verdicts(monkeypatch, 4, overhead, spikes) == {"passed"}
    assert verdicts(monkeypatch, 40, overhead, spikes) == {"failed"}
