import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.testing import expect

errors = st.integers(-1000, 1000).map(lambda hundredths: hundredths / 100)
batches = st.lists(errors, min_size=1, max_size=10).map(np.array)
alphas = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
kappas = st.integers(1, 500).map(lambda hundredths: hundredths / 100)

LONG_BATCH = np.linspace(3, -2, 1200)


def test_priorities(solution):
    """Priorities are flat up to κ, which is 1 unless given, and grow as |δ|^α beyond it."""
    expect(solution.lap_priorities(np.array([0.5, -4.0]), 0.5), [1, 2])
    expect(solution.lap_priorities(np.array([9.0, 0.0, -1.0, 1.21]), 0.5), [3, 1, 1, 1.1])
    expect(solution.lap_priorities(np.array([-3.0]), 1.0), [3])
    expect(solution.lap_priorities(np.array([0.0, -5.0]), 0.0), [1, 1])


def test_priorities_with_other_kappas(solution):
    """The power α applies to κ too, at any scale."""
    expect(solution.lap_priorities(np.array([-9.0, 2.0, 4.0]), 0.5, 4.0), [3, 2, 2])
    expect(solution.lap_priorities(np.array([0.1, -0.64, 0.0]), 0.5, 0.25), [0.5, 0.8, 0.5])
    expect(solution.lap_priorities(np.array([0.0, -4e-8]), 0.5, 1e-8), [1e-4, 2e-4])
    expect(solution.lap_priorities(np.array([-1e8, 1.0]), 1.0, 1e6), [1e8, 1e6])
    expect(solution.lap_priorities(LONG_BATCH, 0.4, 1.5), [max(abs(d), 1.5) ** 0.4 for d in LONG_BATCH])


@settings(max_examples=30)
@given(td_errors=batches, alpha=alphas, kappa=kappas)
def test_any_priorities(solution, td_errors, alpha, kappa):
    """Priorities follow the formula for any errors, α and κ."""
    expected = [max(abs(delta), kappa) ** alpha for delta in td_errors]
    expect(solution.lap_priorities(td_errors, alpha, kappa), expected)


def loss_by_formula(td_errors, kappa):
    return [d**2 / 2 if abs(d) <= kappa else kappa * (abs(d) - kappa / 2) for d in td_errors]


def test_loss(solution):
    """The loss is quadratic up to κ, which is 1 unless given, and linear beyond it."""
    expect(solution.huber_loss(np.array([0.5, -4.0])), [0.125, 3.5])
    expect(solution.huber_loss(np.array([1.5, 0.0, -1.0, -0.2, 1.0])), [1, 0, 0.5, 0.02, 0.5])
    expect(solution.huber_loss(np.array([3.0])), [2.5])
    expect(solution.huber_loss(np.array([1e-8, -1e8])), [5e-17, 1e8 - 0.5])


def test_loss_with_other_kappas(solution):
    """Beyond κ the loss has slope κ, at any scale."""
    expect(solution.huber_loss(np.array([-4.0, 1.5, 2.0]), 2.0), [6, 1.125, 2])
    expect(solution.huber_loss(np.array([0.25, -0.75]), 0.5), [0.03125, 0.25])
    expect(solution.huber_loss(np.array([1e-8, -4e-8]), 2e-8), [5e-17, 6e-16])
    expect(solution.huber_loss(np.array([-1e8, 1e6]), 2e7), [1.8e15, 5e11])
    expect(solution.huber_loss(LONG_BATCH, 1.5), loss_by_formula(LONG_BATCH, 1.5))


@settings(max_examples=30)
@given(td_errors=batches, kappa=kappas)
def test_any_loss(solution, td_errors, kappa):
    """The loss follows the formula for any errors and κ."""
    expect(solution.huber_loss(td_errors, kappa), loss_by_formula(td_errors, kappa))


def grad_by_formula(td_errors, kappa):
    return [d if abs(d) <= kappa else kappa * np.sign(d) for d in td_errors]


def test_grad(solution):
    """The gradient is δ up to κ, which is 1 unless given, and keeps its sign beyond it."""
    expect(solution.huber_grad(np.array([0.5, -4.0])), [0.5, -1])
    expect(solution.huber_grad(np.array([1.5, 0.0, -1.0, -0.2, 1.0])), [1, 0, -1, -0.2, 1])
    expect(solution.huber_grad(np.array([3.0])), [1])
    expect(solution.huber_grad(np.array([4e-8 / 3, -1e8])), [4e-8 / 3, -1])


def test_grad_with_other_kappas(solution):
    """Beyond κ the gradient is ±κ, at any scale."""
    expect(solution.huber_grad(np.array([-4.0, 1.5, 2.0, 3.0]), 2.0), [-2, 1.5, 2, 2])
    expect(solution.huber_grad(np.array([0.25, -0.75]), 0.5), [0.25, -0.5])
    expect(solution.huber_grad(np.array([1e-8, -4e-8]), 2e-8), [1e-8, -2e-8])
    expect(solution.huber_grad(np.array([-1e8, 1e6]), 2e7), [-2e7, 1e6])
    expect(solution.huber_grad(LONG_BATCH, 1.5), grad_by_formula(LONG_BATCH, 1.5))


@settings(max_examples=30)
@given(td_errors=batches, kappa=kappas)
def test_any_grad(solution, td_errors, kappa):
    """The gradient is the loss's derivative for any errors and κ."""
    expect(solution.huber_grad(td_errors, kappa), grad_by_formula(td_errors, kappa))
