import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(4)


def unseen_batches(seed):
    """Errors on both sides of κ, with an α and that κ, at several lengths and scales."""
    rng = np.random.default_rng(seed)
    for N in (1, 4, 50):
        for scale in (1e-5, 0.3, 1, 1e5):
            kappa = scale * rng.uniform(0.5, 3)
            yield kappa * rng.choice([-1, 1], N) * 10 ** rng.uniform(-2, 2, N), rng.random(), kappa


def test_unseen_losses(solution, reference):
    """The loss of unseen batches."""
    for td_errors, alpha, kappa in unseen_batches(5501):
        expected = reference.pal_loss(td_errors, alpha, kappa)
        expect(solution.pal_loss(td_errors, alpha, kappa), expected)


def test_unseen_grads(solution, reference):
    """The gradient of unseen batches."""
    for td_errors, alpha, kappa in unseen_batches(5502):
        expected = reference.pal_grad(td_errors, alpha, kappa)
        expect(solution.pal_grad(td_errors, alpha, kappa), expected)
