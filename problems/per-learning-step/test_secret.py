import numpy as np
import pytest

from .test_hidden import expect_formula, expect_sample, random_step

pytestmark = pytest.mark.points(6)


def expect_step(solution, rng, S, A, batch_size, scale, rate):
    q, q_target, buffer = random_step(rng, S, A, batch_size, scale)
    beta = rng.random()
    expect_formula(solution, q, q_target, buffer, rate, beta)
    expect_sample(buffer, beta)


def test_shapes(solution):
    """Unseen tables and batches of many shapes."""
    rng = np.random.default_rng(6301)
    for S, A, batch_size in [(1, 2, 1), (4, 1, 5), (4, 4, 4), (3, 7, 3), (2, 3, 32), (50, 6, 16)]:
        expect_step(solution, rng, S, A, batch_size, 10.0, rng.uniform(0.05, 1))


def test_magnitudes(solution):
    """Unseen tiny and huge values, across the range of the rate."""
    rng = np.random.default_rng(6302)
    for scale, rate in [(1e-7, 0.6), (1e-3, 1.0), (1.0, 0.0), (1e4, 0.02), (1e8, 0.3)]:
        expect_step(solution, rng, 5, 3, 12, scale, rate)
