import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import as_array, expect

small_probabilities = st.floats(2, 10).map(lambda exponent: 10**-exponent)
batches = st.lists(small_probabilities, min_size=1, max_size=12).map(np.array)
betas = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)


def test_full_correction(solution):
    """At β = 1, twice the probability means half the weight, and the largest weight is 1."""
    expect(solution.is_weights(np.array([0.25, 0.25, 0.5]), 3, 1.0), [1, 1, 0.5])
    expect(solution.is_weights(np.array([0.3, 0.1, 0.6]), 3, 1.0), [1 / 3, 1, 1 / 6])


def test_fractional_beta(solution):
    """A fractional β corrects in part."""
    expect(solution.is_weights(np.array([0.2, 0.8]), 2, 0.5), [1, 0.5])
    expect(solution.is_weights(np.array([16, 81, 1]) / 98, 3, 0.25), [1 / 2, 1 / 3, 1])


def test_no_correction(solution):
    """At β = 0, or with equal probabilities, every weight is 1."""
    expect(solution.is_weights(np.array([0.7, 0.1, 0.2]), 3, 0.0), [1, 1, 1])
    expect(solution.is_weights(np.array([0.25, 0.25, 0.25, 0.25]), 4, 0.4), [1, 1, 1, 1])
    expect(solution.is_weights(np.array([0.125, 0.125]), 50, 0.4), [1, 1])


def test_batch_from_larger_buffer(solution):
    """The batch may be a small part of the buffer, down to one transition."""
    expect(solution.is_weights(np.array([0.09, 0.01, 0.04]), 1000, 0.5), [1 / 3, 1, 1 / 2])
    expect(solution.is_weights(np.array([0.3]), 10, 0.4), [1.0])
    expect(solution.is_weights(np.array([1.0]), 1, 1.0), [1.0])


def test_extreme_probabilities(solution):
    """Tiny probabilities and huge buffers keep their proportions."""
    expect(solution.is_weights(np.array([4e-8, 1e-8]), 5, 1.0), [0.25, 1])
    expect(solution.is_weights(np.array([0.5, 0.125]), 10**8, 1.0), [0.25, 1])
    expect(solution.is_weights(np.array([1e-16, 0.5]), 3, 1.0), [1, 2e-16])


def test_likelier_weighs_less(solution):
    """For β above 0 a likelier transition weighs less, however small the difference."""
    weights = as_array(solution.is_weights(np.array([0.3, 0.5, 0.2]), 3, 0.4), (3,))
    assert weights[1] < weights[0] < weights[2], "The higher the probability, the lower the weight must be."
    expect(solution.is_weights(np.array([0.8, 0.2]), 2, 1e-4), [0.25**1e-4, 1])
    expect(solution.is_weights(np.array([0.500002, 0.499998]), 2, 1.0), [0.499998 / 0.500002, 1])


def test_long_batch(solution):
    """The maximum is taken over the whole of a long batch."""
    probs = np.random.default_rng(0).uniform(1e-5, 1e-4, size=1200)
    probs[-1] = 1e-6
    expect(solution.is_weights(probs, 20_000, 0.4), (1e-6 / probs) ** 0.4)


@given(probs=batches, N=st.integers(13, 10**8), beta=betas)
def test_any_batch(solution, probs, N, beta):
    """The formula holds for any batch and any β."""
    raw = (N * probs) ** -beta
    expect(solution.is_weights(probs, N, beta), raw / raw.max())
