import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(3)


def test_priorities(solution, reference):
    """Priorities of unseen batches."""
    rng = np.random.default_rng(4401)
    for length in (1, 2, 5, 32, 300):
        scale = 10 ** rng.uniform(-4, 6)
        arguments = scale * rng.normal(size=length), scale * rng.random()
        expect(solution.proportional_priorities(*arguments), reference.proportional_priorities(*arguments))


def test_schedules(solution, reference):
    """β along unseen schedules."""
    rng = np.random.default_rng(4402)
    for T in (2, 37, 123_457):
        beta_0 = rng.random()
        for t in (0, int(rng.integers(1, T)), T, 3 * T + 1):
            expect(solution.anneal_beta(beta_0, t, T), reference.anneal_beta(beta_0, t, T))


def test_losses(solution, reference):
    """Losses of unseen batches."""
    rng = np.random.default_rng(4403)
    for length in (1, 2, 5, 32, 300):
        td_errors, weights = 10 ** rng.uniform(-4, 6) * rng.normal(size=length), rng.random(length)
        expect(solution.weighted_loss(td_errors, weights), reference.weighted_loss(td_errors, weights))
