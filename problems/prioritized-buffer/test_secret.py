import numpy as np
import pytest

from grader.testing import expect, expect_integer, play

from .test_hidden import buffer_of, expect_random_use, expect_shares, expect_weights, read, update

pytestmark = pytest.mark.points(7)


def test_small_buffers(solution):
    """Unseen mixes of calls that go round small buffers, and replace their largest priority."""
    rng = np.random.default_rng(4901)
    for capacity, alpha, eps in [(2, 1.0, 0.3), (7, 0.45, 1e-3)]:
        expect_random_use(solution, capacity, alpha, eps, 7, rng)
    buffer = buffer_of(solution, [5.75, 2.75, 1.75], eps=0.25)
    update(buffer, [0, 1], [0.25, 0.75])
    buffer.add(13)
    expect_weights(buffer, [6, 1, 2])
    update(buffer, [2, 2], [-7.75, 2.75])
    buffer.add(14)
    expect_weights(buffer, [6, 8, 3])
    expect_integer(len(buffer), 3)


def test_large_buffer(solution):
    """An unseen mix of calls on a larger buffer, and the weights of batches that miss most of one."""
    expect_random_use(solution, 26, 0.7, 0.05, 5, np.random.default_rng(4902))
    priorities = np.linspace(9, 1, 30)
    buffer = buffer_of(solution, priorities - 0.5)
    for batch in play(buffer, [("sample", 2, 1.0, np.random.default_rng(4904))] * 10):
        slots, _, weights = read(batch, 2, 30)
        expect(weights, 1 / priorities[slots])


def test_distributions(solution):
    """Partly filled buffers of unseen tiny and huge errors, sampled with the given generator."""
    rng = np.random.default_rng(4903)
    for scale, alpha in [(1e-6, 0.85), (1e7, 0.55)]:
        td_errors, eps = scale * rng.normal(size=6), scale / 20
        buffer = buffer_of(solution, td_errors, capacity=9, alpha=alpha, eps=eps)
        expect_integer(len(buffer), 6)
        expect_weights(buffer, np.abs(td_errors) + eps, alpha=alpha, beta=rng.random())
        expect_shares(buffer, (np.abs(td_errors) + eps) ** alpha, batch_size=100, batches=20)
    first, again = (read(buffer.sample(200, 0.5, np.random.default_rng(4905)), 200, 6)[0] for _ in range(2))
    expect_integer(np.sort(again), np.sort(first))
