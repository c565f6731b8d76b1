import numpy as np
import pytest

from grader.testing import expect_integer

pytestmark = pytest.mark.points(4)


def rounds_safely(N, eta, k, K):
    return k == 0 or 0.01 < N * eta ** (1000 * k / K) % 1 < 0.99


def test_whole_phases(solution, reference):
    """Every update after an episode, for unseen buffers."""
    for N, eta, K in [(731_009, 0.9953, 11), (48_611, 0.9971, 6), (4321, 0.9988, 3)]:
        for k in range(K + 1):
            if rounds_safely(N, eta, k, K):
                expect_integer(solution.ere_cutoff(N, eta, k, K), reference.ere_cutoff(N, eta, k, K))


def test_unseen_settings(solution, reference):
    """Unseen buffers, rates and lower limits."""
    rng = np.random.default_rng(5201)
    for _ in range(30):
        N, c_min = int(10 ** rng.uniform(1, 8)), int(10 ** rng.uniform(0, 4.5))
        k, K = sorted(rng.integers(1, 3000, size=2).tolist())
        eta = rng.uniform(0.992, 1)
        if rounds_safely(N, eta, k, K):
            expected = reference.ere_cutoff(N, eta, k, K, c_min)
            expect_integer(solution.ere_cutoff(N, eta, k, K, c_min), expected)
