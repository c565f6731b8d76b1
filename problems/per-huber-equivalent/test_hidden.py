import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

errors = (
    st.integers(-400, 400).map(lambda hundredths: hundredths / 100).filter(lambda d: abs(d) not in (0, 1))
)
batches = st.lists(errors, min_size=1, max_size=10).map(np.array)
fractions = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)


def expect_formula(solution, td_errors, alpha, beta):
    sizes = abs(td_errors)
    eta = min(sizes ** (alpha * beta)) / sum(sizes**alpha)
    e = np.array([2 if size <= 1 else 1 for size in sizes]) + alpha - alpha * beta
    expect(solution.per_huber_equivalent_loss(td_errors, alpha, beta), eta * len(sizes) * sizes**e / e)


def test_small_errors(solution):
    """Errors below 1 in size have τ = 2."""
    expect(solution.per_huber_equivalent_loss(np.array([0.75, -0.25]), 1.0, 0.0), [9 / 32, 1 / 96])
    expect(solution.per_huber_equivalent_loss(np.array([-0.5]), 0.5, 0.5), [1 / 9])


def test_large_errors(solution):
    """Errors above 1 in size have τ = 1, whatever their sign."""
    expect(solution.per_huber_equivalent_loss(np.array([-81.0, 16.0]), 0.5, 0.5), [3888 / 65, 512 / 65])
    expect(solution.per_huber_equivalent_loss(np.array([5.0]), 0.5, 0.5), [4])


def test_one_eta_for_all(solution):
    """Small and large errors share one η and one N, and keep their order."""
    expect(solution.per_huber_equivalent_loss(np.array([4.0, -0.5, 1.5]), 1.0, 1.0), [1, 1 / 32, 3 / 8])
    expect_formula(solution, np.array([0.5, -2.0, 4.0]), 1.0, 0.5)
    expect_formula(solution, np.array([3.0, 0.2, -3.0, -0.7, 0.2]), 0.6, 0.4)


def test_no_prioritization(solution):
    """At α = 0 the loss is δ²/2 for small errors and |δ| for large ones."""
    expect(solution.per_huber_equivalent_loss(np.array([-3.0, 0.5]), 0.0, 0.4), [3, 0.125])


def test_threshold(solution):
    """The exponent changes at |δ| = 1."""
    expect_formula(solution, np.array([0.999999, -1.000001, 1.000001, -0.999999]), 0.6, 0.4)


def test_extreme_batches(solution):
    """Tiny errors, huge errors and a long batch."""
    expect_formula(solution, np.array([4e-8, -1e-8]), 1.0, 0.4)
    expect_formula(solution, np.array([-1e8, 3e7]), 1.0, 0.1)
    expect_formula(solution, np.array([1e8, -1e-8, 2.0]), 0.9, 0.8)
    expect_formula(solution, np.random.default_rng(0).normal(size=1200), 0.6, 0.4)


@given(td_errors=batches, alpha=fractions, beta=fractions)
def test_any_batch(solution, td_errors, alpha, beta):
    """The formula holds for any errors, α and β."""
    expect_formula(solution, td_errors, alpha, beta)
