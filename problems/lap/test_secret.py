import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(3)


def unseen_batches(seed):
    """Errors on both sides of κ, with an α and that κ, at several lengths and scales."""
    rng = np.random.default_rng(seed)
    for N in (1, 4, 50):
        for scale in (1e-5, 0.3, 1, 1e5):
            kappa = scale * rng.uniform(0.5, 3)
            yield kappa * rng.choice([-1, 1], N) * 10 ** rng.uniform(-2, 2, N), rng.random(), kappa


def test_unseen_priorities(solution, reference):
    """The priorities of unseen batches."""
    for td_errors, alpha, kappa in unseen_batches(5401):
        expected = reference.lap_priorities(td_errors, alpha, kappa)
        expect(solution.lap_priorities(td_errors, alpha, kappa), expected)


def test_unseen_losses(solution, reference):
    """The loss of unseen batches."""
    for td_errors, _, kappa in unseen_batches(5402):
        expected = reference.huber_loss(td_errors, kappa)
        expect(solution.huber_loss(td_errors, kappa), expected)


def test_unseen_grads(solution, reference):
    """The gradient of unseen batches."""
    for td_errors, _, kappa in unseen_batches(5403):
        expected = reference.huber_grad(td_errors, kappa)
        expect(solution.huber_grad(td_errors, kappa), expected)
