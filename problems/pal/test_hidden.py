import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

# Errors are whole tenths and κ lies half-way between two, so no error is exactly ±κ.
errors = st.integers(-100, 100).map(lambda tenths: tenths / 10)
kappas = st.integers(0, 50).map(lambda tenths: (tenths + 0.5) / 10)
batches = st.lists(errors, min_size=1, max_size=10).map(np.array)
alphas = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)

EXTREME_BATCHES_AND_KAPPAS = [
    (np.array([1.9999, -2.0001, 2.0001, -1.9999]), 2.0),
    (np.array([1e-8, -4e-8, 0.0]), 2e-8),
    (np.array([-1e8, 1e6]), 2e7),
    (np.array([1e8, -1e-8, 3.0]), 1.0),
    (np.random.default_rng(0).normal(size=1200), 0.7),
]


def priorities(td_errors, alpha, kappa):
    return np.array([max(abs(delta), kappa) ** alpha for delta in td_errors])


def loss_by_formula(td_errors, alpha, kappa):
    within = kappa**alpha * td_errors**2 / 2
    beyond = kappa * abs(td_errors) ** (1 + alpha) / (1 + alpha)
    return np.where(abs(td_errors) <= kappa, within, beyond) / priorities(td_errors, alpha, kappa).mean()


def grad_by_lap(td_errors, alpha, kappa):
    p = priorities(td_errors, alpha, kappa)
    return len(td_errors) * p / p.sum() * td_errors.clip(-kappa, kappa)


def test_loss(solution):
    """The loss on both sides of κ, which is 1 unless given."""
    expect(solution.pal_loss(np.array([0.5, -9.0]), 0.5), [0.0625, 9])
    expect(solution.pal_loss(np.array([4.0, 0.0, -0.5]), 1.0), [4, 0, 0.0625])
    expect(solution.pal_loss(np.array([-3.0, 0.5, 0.0]), 0.0), [3, 0.125, 0])


def test_loss_with_other_kappas(solution):
    """The loss with another κ, also when all errors are on one side of it."""
    expect(solution.pal_loss(np.array([2.0, -36.0]), 0.5, 4.0), [1, 144])
    expect(solution.pal_loss(np.array([-3.0, 1.0]), 0.5, 4.0), [4.5, 0.5])
    expect(solution.pal_loss(np.array([0.75]), 0.5, 0.25), [0.125])


def test_loss_of_extreme_batches(solution):
    """The loss of errors close to κ, tiny errors, huge errors and a long batch."""
    for td_errors, kappa in EXTREME_BATCHES_AND_KAPPAS:
        for alpha in (0.4, 1.0):
            expect(solution.pal_loss(td_errors, alpha, kappa), loss_by_formula(td_errors, alpha, kappa))


@given(td_errors=batches, alpha=alphas, kappa=kappas)
def test_any_loss(solution, td_errors, alpha, kappa):
    """The loss follows the formula for any errors, α and κ."""
    expect(solution.pal_loss(td_errors, alpha, kappa), loss_by_formula(td_errors, alpha, kappa))


def test_grad(solution):
    """The gradient on both sides of κ, which is 1 unless given."""
    expect(solution.pal_grad(np.array([0.5, -9.0]), 0.5), [0.25, -1.5])
    expect(solution.pal_grad(np.array([4.0, 0.0, -0.5]), 1.0), [2, 0, -0.25])
    expect(solution.pal_grad(np.array([-3.0, 0.5, 0.0]), 0.0), [-1, 0.5, 0])


def test_grad_with_other_kappas(solution):
    """The gradient with another κ, also when all errors are on one side of it."""
    expect(solution.pal_grad(np.array([2.0, -36.0]), 0.5, 4.0), [1, -6])
    expect(solution.pal_grad(np.array([-3.0, 1.0]), 0.5, 4.0), [-3, 1])
    expect(solution.pal_grad(np.array([0.75]), 0.5, 0.25), [0.25])


def test_grad_of_extreme_batches(solution):
    """The gradient of errors close to κ, tiny errors, huge errors and a long batch."""
    for td_errors, kappa in EXTREME_BATCHES_AND_KAPPAS:
        for alpha in (0.4, 1.0):
            expect(solution.pal_grad(td_errors, alpha, kappa), grad_by_lap(td_errors, alpha, kappa))


@given(td_errors=batches, alpha=alphas, kappa=kappas)
def test_matches_lap(solution, td_errors, alpha, kappa):
    """The gradient over N is LAP's probability × Huber gradient."""
    expect(solution.pal_grad(td_errors, alpha, kappa), grad_by_lap(td_errors, alpha, kappa))
