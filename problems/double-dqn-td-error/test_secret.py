import numpy as np
import pytest

from .test_hidden import expect_formula, random_batch

pytestmark = pytest.mark.points(4)


def test_shapes(solution):
    """Unseen batches of many shapes."""
    rng = np.random.default_rng(4501)
    for B, A in [(1, 3), (2, 2), (7, 1), (5, 5), (3, 18), (64, 6)]:
        expect_formula(solution, random_batch(rng, B, A, 10.0), rng.random())


def test_magnitudes(solution):
    """Unseen tiny and huge values, across the range of γ."""
    rng = np.random.default_rng(4502)
    for scale, gamma in [(1e-7, 0.97), (1e-3, 1.0), (1.0, 0.0), (1e4, 0.02), (1e8, 0.999)]:
        expect_formula(solution, random_batch(rng, 12, 4, scale), gamma)
