import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(4)


def test_whole_buffers(solution, reference):
    """Unseen buffers of many lengths."""
    rng = np.random.default_rng(4201)
    for N in (1, 2, 3, 5, 8, 21, 64, 300):
        probs, beta = rng.dirichlet(np.ones(N)), rng.random()
        expect(solution.is_weights(probs, N, beta), reference.is_weights(probs, N, beta))


def test_batches(solution, reference):
    """Unseen batches from large buffers, across the range of β."""
    rng = np.random.default_rng(4202)
    for beta in (0.0, 0.003, 0.4, 0.73, 0.998, 1.0):
        probs, N = 10 ** rng.uniform(-12, -1, size=9), int(rng.integers(10, 10**7))
        expect(solution.is_weights(probs, N, beta), reference.is_weights(probs, N, beta))
