import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

sizes = st.integers(1, 1000).map(lambda hundredths: hundredths / 100)
signs = st.sampled_from([1, -1])
signed_pairs = st.lists(st.tuples(signs, sizes, sizes), min_size=1, max_size=10)
weighted_grads = st.lists(st.tuples(signs, sizes, st.integers(1, 20)), min_size=1, max_size=10)


def test_priorities(solution):
    """Probabilities follow the ratio of the gradients, and λ is its mean."""
    expect(solution.equivalent_priorities(np.array([1.0, -3.0]), np.array([1.0, -1.0])), ([0.25, 0.75], 2))
    result = solution.equivalent_priorities(np.array([-12.0, 0.5, 1.5]), np.array([-2.0, 0.5, 3.0]))
    expect(result, ([12 / 15, 2 / 15, 1 / 15], 2.5))


def test_proportional_losses(solution):
    """Losses that differ by a constant factor need only uniform sampling."""
    expect(solution.equivalent_priorities(np.array([1.0, -2.0]), np.array([4.0, -8.0])), ([0.5, 0.5], 0.25))
    expect(solution.equivalent_priorities(np.array([-6.0]), np.array([-2.0])), ([1], 3))


def test_extreme_priorities(solution):
    """Tiny and huge gradients, and a long batch, keep their proportions."""
    tiny, huge = np.array([3e-8, -1e-8]), np.array([1e8, -1e8])
    expect(solution.equivalent_priorities(tiny, huge), ([0.75, 0.25], 2e-16))
    expect(solution.equivalent_priorities(huge, tiny), ([0.25, 0.75], 2e16 / 3))
    expect(solution.equivalent_priorities(np.array([1e-8, 1e8]), np.array([1.0, 1.0])), ([1e-16, 1], 5e7))
    counts = np.arange(1.0, 1201)
    expect(solution.equivalent_priorities(counts**2, counts), (counts / 720_600, 600.5))


@given(rows=signed_pairs)
def test_any_priorities(solution, rows):
    """The probabilities and λ follow the formulas for any gradients."""
    sign, u, v = np.transpose(rows)
    ratio = u / v
    expect(solution.equivalent_priorities(sign * u, sign * v), (ratio / sum(ratio), sum(ratio) / len(rows)))


def expect_variance(solution, grads, probs, variance):
    grads, probs = np.array(grads, dtype=float), np.array(probs, dtype=float)
    expect(solution.gradient_variance(grads, probs), variance, terms=max(probs * grads**2))


def test_variance(solution):
    """Both the mean and the squared deviations are weighted by the probabilities."""
    expect_variance(solution, [2, -2], [0.25, 0.75], 3)
    expect_variance(solution, [1, -3], [0.5, 0.5], 4)
    expect_variance(solution, [4, -1, 0], [0.5, 0.2, 0.3], 4.96)


def test_gradients_that_are_never_drawn(solution):
    """A gradient of probability 0 adds nothing, and a certain gradient has no variance."""
    expect_variance(solution, [1, 100, -3], [0.5, 0, 0.5], 4)
    expect_variance(solution, [5, -2], [0, 1], 0)
    expect_variance(solution, [3, 3, 3], [0.2, 0.7, 0.1], 0)
    expect_variance(solution, [-7], [1], 0)


def test_extreme_variances(solution):
    """Tiny and huge gradients, a rare one, a large mean and a long batch."""
    expect_variance(solution, [2e-8, -2e-8], [0.25, 0.75], 3e-16)
    expect_variance(solution, [1e8, -1e8], [0.25, 0.75], 7.5e15)
    expect_variance(solution, [1e8, 0], [1e-10, 1 - 1e-10], 1e6)
    expect_variance(solution, [10_002, 9998], [0.25, 0.75], 3)
    expect_variance(solution, range(1200), [1 / 1200] * 1200, (1200**2 - 1) / 12)


@given(rows=weighted_grads)
def test_any_variance(solution, rows):
    """The variance follows the formula for any gradients and probabilities."""
    sign, size, weight = np.transpose(rows)
    g, p = sign * size, weight / sum(weight)
    expect_variance(solution, g, p, sum(p * (g - sum(p * g)) ** 2))
