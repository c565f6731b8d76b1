import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import as_array, expect

magnitudes = st.floats(-8, 8).map(lambda exponent: 10**exponent)
priority_arrays = st.lists(magnitudes | st.just(0.0), min_size=1, max_size=12).filter(any).map(np.array)
alphas = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)


def test_proportional(solution):
    """At α = 1, probability is proportional to priority."""
    expect(solution.per_probabilities(np.array([1.0, 1.0, 2.0]), 1.0), [0.25, 0.25, 0.5])
    expect(solution.per_probabilities(np.array([5.0, 1.0, 2.0]), 1.0), [5 / 8, 1 / 8, 2 / 8])


def test_fractional_alpha(solution):
    """A fractional α evens the probabilities out."""
    expect(solution.per_probabilities(np.array([1.0, 4.0, 9.0]), 0.5), [1 / 6, 2 / 6, 3 / 6])
    expect(solution.per_probabilities(np.array([16.0, 81.0, 1.0]), 0.25), [2 / 6, 3 / 6, 1 / 6])
    expect(solution.per_probabilities(np.array([0.64, 0.36]), 0.5), [8 / 14, 6 / 14])


def test_uniform(solution):
    """At α = 0 replay is uniform, even where a priority is 0."""
    expect(solution.per_probabilities(np.array([3.0, 1.0, 8.0, 2.0]), 0.0), [0.25] * 4)
    expect(solution.per_probabilities(np.array([0.0, 5.0]), 0.0), [0.5, 0.5])


def test_zero_priority(solution):
    """For any α above 0, a priority of 0 is never replayed."""
    expect(solution.per_probabilities(np.array([9.0, 0.0, 1.0]), 0.5), [0.75, 0, 0.25])
    expect(solution.per_probabilities(np.array([0.0, 3.0, 0.0]), 1.0), [0, 1, 0])
    expect(solution.per_probabilities(np.array([2.0, 2.0, 0.0]), 1e-6), [0.5, 0.5, 0])


def test_equal_priorities(solution):
    """Equal priorities share equally, and a lone transition gets everything."""
    expect(solution.per_probabilities(np.array([7.0, 7.0, 7.0]), 0.6), [1 / 3] * 3)
    for alpha in (0.6, 0.0, 1.0):
        expect(solution.per_probabilities(np.array([0.3]), alpha), [1.0])


def test_extreme_priorities(solution):
    """Tiny and huge priorities keep their proportions."""
    expect(solution.per_probabilities(np.array([3e-8, 1e-8]), 1.0), [0.75, 0.25])
    expect(solution.per_probabilities(np.array([1e8, 2.5e7]), 0.5), [2 / 3, 1 / 3])
    expect(solution.per_probabilities(np.array([1e-8, 1e8]), 1.0), [1e-16, 1])


def test_small_differences(solution):
    """Nearly equal priorities are not equal, and an α near 1 is not 1."""
    expect(solution.per_probabilities(np.array([0.500002, 0.499998]), 1.0), [0.500002, 0.499998])
    expect(solution.per_probabilities(np.array([1e-8, 1.5e-8]), 1.0), [0.4, 0.6])
    expect(solution.per_probabilities(np.array([1e-8, 1e8]), 0.999999), [1e-16**0.999999, 1])


def test_sums_to_one(solution):
    """The probabilities of a long buffer sum to 1, and each keeps its share."""
    priorities = np.random.default_rng(0).uniform(0.01, 10, size=1200)
    probs = as_array(solution.per_probabilities(priorities, 0.6), (1200,))
    expect(probs.sum(), 1.0, note="This is the sum of your probabilities.")
    expect(probs, priorities**0.6 / np.sum(priorities**0.6))


@given(priorities=priority_arrays, alpha=alphas)
def test_any_priorities(solution, priorities, alpha):
    """The formula holds for any priorities and any α."""
    expect(solution.per_probabilities(priorities, alpha), priorities**alpha / np.sum(priorities**alpha))
