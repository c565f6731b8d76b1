import numpy as np
import pytest

from .test_hidden import draining_rounds, expect_tops, random_rounds

pytestmark = pytest.mark.points(4)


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
    expect_tops(solution.GreedyQueue(19), [[(13, 0.0)], [(17, 0.0)], [(6, 0.0)]])


def test_greedy_replay(solution):
    """An unseen run of greedy replay, and a long series of updates to one index."""
    expect_tops(solution.GreedyQueue(21), draining_rounds(np.random.default_rng(4803), 21))
    falling = [(2, 1 / step) for step in range(1, 1200)]
    expect_tops(solution.GreedyQueue(5), [[(4, 1e-4), *falling]])
