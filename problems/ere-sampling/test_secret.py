"""A right sampler fails each of the fewer than 100 distribution checks with probability under 1e-12."""

import numpy as np
import pytest

from grader.testing import expect, expect_distribution

from .test_hidden import draw


@pytest.mark.points(3)
def test_unseen_schedules(solution, reference):
    """Unseen schedules, before and after their end."""
    rng = np.random.default_rng(5801)
    for T in (1, 7, 1000, 3_000_000):
        for t in (0, T // 3, T - 1, T, 2 * T + 1):
            eta_0, eta_T = rng.uniform(0.01, 1, size=2).tolist()
            expect(solution.anneal_eta(eta_0, eta_T, t, T), reference.anneal_eta(eta_0, eta_T, t, T))


@pytest.mark.points(8)
def test_unseen_rings(solution):
    """Unseen rings, with windows that wrap and windows that do not."""
    for size, cursor, window in [(2, 1, 1), (9, 9, 4), (11, 0, 7), (13, 4, 9), (17, 12, 5), (23, 22, 23)]:
        probs = np.zeros(size)
        probs[np.arange(cursor - window, cursor)] = 1 / window
        expect_distribution(draw(solution, size, cursor, window, 1500, seed=5802 + size), probs)
