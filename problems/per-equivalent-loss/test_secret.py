import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(4)


def unseen_arguments(seed):
    """Batches of several lengths and scales, each with its own α, β and τ."""
    rng = np.random.default_rng(seed)
    for N in (1, 2, 5, 64):
        for low, high in [(-8, -5), (-1, 1), (-8, 8)]:
            td_errors = rng.choice([-1, 1], N) * 10 ** rng.uniform(low, high, N)
            yield td_errors, rng.random(), rng.random(), rng.uniform(1, 3)


def test_losses(solution, reference):
    """The loss of unseen batches."""
    for arguments in unseen_arguments(5101):
        expect(solution.per_equivalent_loss(*arguments), reference.per_equivalent_loss(*arguments))


def test_grads(solution, reference):
    """The gradient of unseen batches."""
    for arguments in unseen_arguments(5102):
        expect(solution.per_equivalent_grad(*arguments), reference.per_equivalent_grad(*arguments))
