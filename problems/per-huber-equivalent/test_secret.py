import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(4)


def test_ordinary_batches(solution, reference):
    """Unseen batches of many lengths."""
    rng = np.random.default_rng(5601)
    for N in (1, 2, 3, 5, 8, 21, 64, 300):
        arguments = rng.normal(scale=1.5, size=N), rng.random(), rng.random()
        expected = reference.per_huber_equivalent_loss(*arguments)
        expect(solution.per_huber_equivalent_loss(*arguments), expected)


def test_all_scales(solution, reference):
    """Unseen batches of small errors, of large errors, and of both."""
    rng = np.random.default_rng(5602)
    for low, high in [(-8, -4), (-2, 0), (0, 2), (4, 8), (-8, 8)]:
        arguments = rng.choice([-1, 1], 7) * 10 ** rng.uniform(low, high, 7), rng.random(), rng.random()
        expected = reference.per_huber_equivalent_loss(*arguments)
        expect(solution.per_huber_equivalent_loss(*arguments), expected)
