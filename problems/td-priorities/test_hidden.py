import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

magnitudes = st.floats(-8, 8).map(lambda exponent: 10**exponent)
errors = magnitudes | magnitudes.map(lambda size: -size) | st.just(0.0)


def test_priorities(solution):
    """A priority is the size of the error, plus ε."""
    expect(solution.proportional_priorities(np.array([2.0, -0.5, 0.0]), 0.01), [2.01, 0.51, 0.01])
    expect(solution.proportional_priorities(np.array([-1.0, 1.0]), 2.0), [3, 3])
    expect(solution.proportional_priorities(np.array([-3.0]), 0.5), [3.5])


def test_extreme_priorities(solution):
    """ε may be 0, and errors may be tiny or huge."""
    expect(solution.proportional_priorities(np.array([0.0, -4.0]), 0.0), [0, 4])
    expect(solution.proportional_priorities(np.array([-1e8, 1e-8, -3e-8]), 2e-8), [1e8, 3e-8, 5e-8])


@given(td_errors=st.lists(errors, min_size=1, max_size=12).map(np.array), eps=magnitudes)
def test_any_priorities(solution, td_errors, eps):
    """Priorities are right for any errors and any ε."""
    expect(solution.proportional_priorities(td_errors, eps), np.abs(td_errors) + eps)


def test_beta_rises(solution):
    """β rises in a straight line from β₀ at step 0 to 1 at step T."""
    expect(solution.anneal_beta(0.4, 50, 100), 0.7)
    expect(solution.anneal_beta(0.4, 0, 100), 0.4)
    expect(solution.anneal_beta(0.4, 99, 100), 0.994)
    expect(solution.anneal_beta(0.4, 100, 100), 1)
    expect(solution.anneal_beta(0.25, 1, 7), 5 / 14)


def test_beta_stays(solution):
    """After step T, β stays at 1."""
    expect(solution.anneal_beta(0.4, 250, 100), 1)
    expect(solution.anneal_beta(0.4, 101, 100), 1)
    expect(solution.anneal_beta(0.0, 2_000_000_000, 3), 1)


def test_extreme_schedules(solution):
    """β₀ may be 0 or 1, and the schedule may be one step or very long."""
    expect(solution.anneal_beta(0.0, 3, 4), 0.75)
    expect(solution.anneal_beta(0.0, 0, 4), 0, terms=1)
    expect(solution.anneal_beta(1.0, 3, 4), 1)
    expect(solution.anneal_beta(1.0, 9, 4), 1)
    expect(solution.anneal_beta(0.5, 0, 1), 0.5)
    expect(solution.anneal_beta(0.5, 1, 1), 1)
    expect(solution.anneal_beta(0.0, 1, 10**8), 1e-8, terms=1)
    expect(solution.anneal_beta(0.0, 199_999, 200_000), 0.999995)
    expect(solution.anneal_beta(0.2, 1_500_000_000, 2_000_000_000), 0.8)


def test_loss(solution):
    """The loss is half the mean of the weighted squares."""
    expect(solution.weighted_loss(np.array([1.0, 3.0]), np.array([1.0, 0.5])), 1.375)
    expect(solution.weighted_loss(np.array([-2.0, 0.0, 4.0]), np.array([0.5, 1.0, 0.25])), 1)
    expect(solution.weighted_loss(np.array([-3.0]), np.array([1.0])), 4.5)


def test_weights_as_given(solution):
    """The loss takes its weights as they are, whatever their sum or maximum."""
    expect(solution.weighted_loss(np.array([2.0, -4.0]), np.array([0.5, 0.25])), 1.5)
    expect(solution.weighted_loss(np.array([2.0, 5.0]), np.array([3.0, 0.0])), 3)
    expect(solution.weighted_loss(np.array([0.0, 0.0]), np.array([1.0, 0.5])), 0)
    expect(solution.weighted_loss(np.array([2e-8, -4e-8]), np.array([0.5, 0.25])), 1.5e-16)


@given(batch=st.lists(st.tuples(errors, magnitudes), min_size=1, max_size=12))
def test_any_loss(solution, batch):
    """The loss is right for any errors and weights."""
    td_errors, weights = map(np.array, zip(*batch, strict=True))
    expect(solution.weighted_loss(td_errors, weights), np.mean(weights * td_errors**2) / 2)
