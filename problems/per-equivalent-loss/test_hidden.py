import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

errors = st.integers(-5000, 5000).filter(bool).map(lambda hundredths: hundredths / 100)
batches = st.lists(errors, min_size=1, max_size=10).map(np.array)
fractions = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
taus = st.integers(100, 300).map(lambda hundredths: hundredths / 100)

EXTREME_BATCHES = [
    np.array([0.5, -0.5, 2.0, 0.5]),
    np.array([4e-8, -1e-8]),
    np.array([-1e8, 3e7]),
    np.array([1e8, -1e-8, 1.0]),
    np.random.default_rng(0).normal(size=1200),
]


def loss_by_formula(td_errors, alpha, beta, tau):
    e = tau + alpha - alpha * beta
    eta = min(abs(td_errors) ** (alpha * beta)) / sum(abs(td_errors) ** alpha)
    return eta * len(td_errors) * abs(td_errors) ** e / e


def grad_by_theorem(td_errors, alpha, beta, tau):
    N = len(td_errors)
    P = abs(td_errors) ** alpha / sum(abs(td_errors) ** alpha)
    w = (N * P) ** -beta / max((N * P) ** -beta)
    return N * P * w * np.sign(td_errors) * abs(td_errors) ** (tau - 1)


def test_loss_examples(solution):
    """The loss of a few errors of either sign, in any order."""
    loss = solution.per_equivalent_loss(np.array([1.0, -2.0, 4.0]), 1.0, 0.5, 2.0)
    expect(loss, 3 / 7 * np.array([1, 2**2.5, 32]) / 2.5)
    loss = solution.per_equivalent_loss(np.array([-81.0, 16.0]), 0.5, 0.5, 1.0)
    expect(loss, 4 / 13 * np.array([243, 32]) / 1.25)


def test_loss_at_the_ends_of_the_ranges(solution):
    """The loss where α or β is 0 or 1, and for a single transition."""
    expect(solution.per_equivalent_loss(np.array([3.0, -2.0]), 0.0, 0.4, 2.0), [4.5, 2])
    expect(solution.per_equivalent_loss(np.array([3.0, -2.0]), 1.0, 0.0, 1.0), [1.8, 0.8])
    expect(solution.per_equivalent_loss(np.array([3.0, -2.0]), 1.0, 1.0, 3.0), [7.2, 32 / 15])
    expect(solution.per_equivalent_loss(np.array([-3.0]), 0.5, 0.5, 2.0), [4])


def test_loss_of_extreme_batches(solution):
    """The loss of repeated, tiny and huge errors, and of a long batch."""
    for td_errors in EXTREME_BATCHES:
        for alpha, beta, tau in [(0.6, 0.4, 1.5), (1.0, 0.9, 3.0)]:
            loss = solution.per_equivalent_loss(td_errors, alpha, beta, tau)
            expect(loss, loss_by_formula(td_errors, alpha, beta, tau))


@given(td_errors=batches, alpha=fractions, beta=fractions, tau=taus)
def test_any_loss(solution, td_errors, alpha, beta, tau):
    """The loss follows the formula for any errors, α, β and τ."""
    loss = solution.per_equivalent_loss(td_errors, alpha, beta, tau)
    expect(loss, loss_by_formula(td_errors, alpha, beta, tau))


def test_grad_examples(solution):
    """The gradient of a few errors has each error's sign."""
    grad = solution.per_equivalent_grad(np.array([1.0, -2.0, 4.0]), 1.0, 0.5, 2.0)
    expect(grad, 3 / 7 * np.array([1, -(2**1.5), 8]))
    grad = solution.per_equivalent_grad(np.array([-81.0, 16.0]), 0.5, 0.5, 1.0)
    expect(grad, [-12 / 13, 8 / 13])


def test_grad_at_the_ends_of_the_ranges(solution):
    """The gradient where α or β is 0 or 1, and for a single transition."""
    expect(solution.per_equivalent_grad(np.array([3.0, -2.0]), 0.0, 0.4, 2.0), [3, -2])
    expect(solution.per_equivalent_grad(np.array([3.0, -2.0]), 0.0, 0.0, 1.0), [1, -1])
    expect(solution.per_equivalent_grad(np.array([3.0, -2.0]), 1.0, 0.0, 1.0), [1.2, -0.8])
    expect(solution.per_equivalent_grad(np.array([3.0, -2.0]), 1.0, 1.0, 3.0), [7.2, -3.2])
    expect(solution.per_equivalent_grad(np.array([-3.0]), 0.5, 0.5, 2.0), [-3])


def test_grad_of_extreme_batches(solution):
    """The gradient of repeated, tiny and huge errors, and of a long batch."""
    for td_errors in EXTREME_BATCHES:
        for alpha, beta, tau in [(0.6, 0.4, 1.5), (1.0, 0.9, 3.0)]:
            grad = solution.per_equivalent_grad(td_errors, alpha, beta, tau)
            expect(grad, grad_by_theorem(td_errors, alpha, beta, tau))


@given(td_errors=batches, alpha=fractions, beta=fractions, tau=taus)
def test_theorem(solution, td_errors, alpha, beta, tau):
    """The theorem holds: the gradient over N is PER's probability × weight × gradient."""
    grad = solution.per_equivalent_grad(td_errors, alpha, beta, tau)
    expect(grad, grad_by_theorem(td_errors, alpha, beta, tau))
