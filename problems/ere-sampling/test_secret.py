"""A right sampler fails each of the fewer than 100 checks of its draws with probability under 1e-12."""

import numpy as np
import pytest

from grader.testing import expect, expect_distribution

from .test_hidden import draw, expect_independent


@pytest.mark.points(3)
def test_unseen_schedules(solution, reference):
    """Unseen schedules, before and after their end."""
    rng = np.random.default_rng(5801)
    for T in (1, 7, 1000, 3_000_000):
        for t in (0, T // 3, T - 1, T, 2 * T + 1):
            eta_0, eta_T = rng.uniform(0.01, 1, size=2).tolist()
            expect(solution.anneal_eta(eta_0, eta_T, t, T), reference.anneal_eta(eta_0, eta_T, t, T))


@pytest.mark.points(4)
def test_unseen_rings(solution):
    """Unseen rings, with windows that wrap and windows that do not."""
    for size, cursor, window in [(2, 1, 1), (9, 9, 4), (11, 0, 7), (13, 4, 9), (17, 12, 5), (23, 22, 23)]:
        probs = np.zeros(size)
        probs[np.arange(cursor - window, cursor)] = 1 / window
        expect_distribution(draw(solution, size, cursor, window, 1500, seed=5802 + size), probs)


@pytest.mark.points(4)
def test_unseen_draws(solution):
    """Unseen draws are independent, may repeat, and come from the given generator."""
    slots = draw(solution, 6, 1, 2, 1000, seed=5803)
    expect_independent(slots[0::2], slots[1::2])
    slots = draw(solution, 400, 90, 180, 140, seed=5804)  # All differ with probability under 1e-33.
    assert len(set(slots)) < 140
    assert np.array_equal(slots, draw(solution, 400, 90, 180, 140, seed=5804))
    assert not np.array_equal(slots, draw(solution, 400, 90, 180, 140, seed=5805))
