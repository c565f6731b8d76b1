"""The worker's estimate of its share of the processor, on a clock that the test drives."""

from itertools import accumulate, cycle

import pytest

from grader.runtimes.browser.worker import clock


@pytest.mark.parametrize(
    ("steps", "share"),
    [
        ([0.0001], 1),
        ([0.0001] * 30 + [0.007], 0.3),
        ([0.0001, 1.0], 0.2),
    ],
)
def test_jumps_of_the_clock_are_time_spent_waiting(monkeypatch, steps, share):
    monkeypatch.setattr(clock, "now", accumulate(cycle(steps)).__next__)
    monkeypatch.setattr(clock, "resolution", lambda: 0.0001)
    assert clock.processor_share() == pytest.approx(share, abs=0.05)
