import numpy as np
import pytest

from .test_hidden import draining_rounds, expect_tops, random_rounds

pytestmark = pytest.mark.points(5)


def test_random_use(solution):
    """Unseen mixes of calls, with tiny and huge priorities."""
    rng = np.random.default_rng(4801)
    for capacity in (1, 7, 1000):
        values = 10 ** rng.uniform(-8, 8, size=50)
        expect_tops(solution.GreedyQueue(capacity), random_rounds(rng, capacity, 15, values))


def test_ties(solution):
    """Unseen mixes of calls that are full of ties and zeros."""
    rng = np.random.default_rng(4802)
    for capacity in (3, 11):
        expect_tops(solution.GreedyQueue(capacity), random_rounds(rng, capacity, 25, [0.0, 0.0, 0.3]))


def test_greedy_replay(solution):
    """An unseen run of greedy replay."""
    expect_tops(solution.GreedyQueue(21), draining_rounds(np.random.default_rng(4803), 21))
