import numpy as np
import pytest

from grader.testing import expect, expect_integer

pytestmark = pytest.mark.points(4)


def test_distinct_errors(solution, reference):
    """Probabilities of unseen buffers of many lengths."""
    rng = np.random.default_rng(4701)
    for length in (1, 2, 3, 8, 21, 300):
        td_errors, alpha = rng.choice([-1, 1], size=length) * 10 ** rng.uniform(-8, 8, length), rng.random()
        expect(solution.rank_probabilities(td_errors, alpha), reference.rank_probabilities(td_errors, alpha))


def test_tied_errors(solution, reference):
    """Probabilities of unseen buffers that are full of ties."""
    rng = np.random.default_rng(4702)
    for length in (4, 9, 40, 200):
        td_errors, alpha = rng.integers(-3, 4, size=length) / 4, rng.uniform(0.3, 1)
        expect(solution.rank_probabilities(td_errors, alpha), reference.rank_probabilities(td_errors, alpha))


def test_segments(solution, reference):
    """Ends of unseen segments."""
    for N, alpha, k in [
        (3, 0.9, 3),
        (23, 0.0, 7),
        (37, 0.95, 36),
        (64, 0.31, 1),
        (250, 0.62, 16),
        (999, 0.7, 7),
    ]:
        expect_integer(solution.segment_ends(N, alpha, k), reference.segment_ends(N, alpha, k))
