import numpy as np
import pytest

from grader.testing import expect_integer

from .test_hidden import draws, sample

pytestmark = pytest.mark.points(4)


def test_batches(solution):
    """Unseen buffers and batches of many sizes."""
    rng = np.random.default_rng(4601)
    for N, k in [(1, 2), (2, 7), (5, 1), (9, 9), (30, 11), (300, 32), (17, 100)]:
        priorities, uniforms = 10 ** rng.uniform(-6, 6) * rng.uniform(0.01, 1, size=N), rng.random(k)
        expect_integer(sample(solution, priorities, uniforms), draws(priorities, uniforms))


def test_boundaries(solution):
    """Unseen masses on boundaries, next to priorities of 0."""
    rng = np.random.default_rng(4602)
    for N, k in [(6, 2), (12, 8), (20, 16), (25, 4)]:
        # Whole priorities that sum to 16, and quarters for u, keep all the arithmetic exact.
        priorities = np.bincount(rng.integers(N, size=16).tolist(), minlength=N)
        uniforms = rng.integers(4, size=k) / 4
        expect_integer(sample(solution, priorities, uniforms), draws(priorities, uniforms))
