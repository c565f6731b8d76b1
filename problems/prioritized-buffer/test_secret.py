import numpy as np
import pytest

from .test_hidden import buffer_of, expect_random_use, expect_shares, expect_weights

pytestmark = pytest.mark.points(7)


def test_small_buffers(solution):
    """Unseen mixes of calls that go round small buffers several times."""
    rng = np.random.default_rng(4901)
    for capacity, alpha, eps in [(2, 1.0, 0.3), (7, 0.45, 1e-3)]:
        expect_random_use(solution, capacity, alpha, eps, 7, rng)


def test_large_buffer(solution):
    """An unseen mix of calls on a larger buffer."""
    expect_random_use(solution, 26, 0.7, 0.05, 5, np.random.default_rng(4902))


def test_distributions(solution):
    """Shares and weights of unseen tiny and huge errors."""
    rng = np.random.default_rng(4903)
    for scale, alpha in [(1e-6, 0.85), (1e7, 0.55)]:
        td_errors, eps = scale * rng.normal(size=6), scale / 20
        buffer = buffer_of(solution, td_errors, capacity=9, alpha=alpha, eps=eps)
        expect_weights(buffer, np.abs(td_errors) + eps, alpha=alpha, beta=rng.random())
        expect_shares(buffer, (np.abs(td_errors) + eps) ** alpha, batch_size=100, batches=20)
