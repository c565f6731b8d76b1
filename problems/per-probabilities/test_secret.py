import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(5)


def test_ordinary_priorities(solution, reference):
    """Unseen buffers of many lengths."""
    rng = np.random.default_rng(4101)
    for length in (1, 2, 3, 5, 8, 21, 64, 300):
        priorities, alpha = rng.exponential(size=length), rng.random()
        expect(solution.per_probabilities(priorities, alpha), reference.per_probabilities(priorities, alpha))


def test_edges(solution, reference):
    """Unseen zeros and extreme priorities, across the range of α."""
    rng = np.random.default_rng(4102)
    for alpha in (0.0, 0.003, 0.37, 0.6, 0.998, 1.0):
        priorities = 10 ** rng.uniform(-8, 8, size=9)
        priorities[rng.integers(9, size=2)] = 0
        expect(solution.per_probabilities(priorities, alpha), reference.per_probabilities(priorities, alpha))
