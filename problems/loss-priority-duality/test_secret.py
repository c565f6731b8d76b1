import numpy as np
import pytest

from grader.testing import expect

pytestmark = pytest.mark.points(4)


def test_unseen_priorities(solution, reference):
    """The probabilities and λ of unseen gradients."""
    rng = np.random.default_rng(5701)
    for N in (1, 2, 3, 9, 100):
        for decades in (1, 8):
            u, v = rng.choice([-1, 1], N) * 10 ** rng.uniform(-decades, decades, size=(2, N))
            expect(solution.equivalent_priorities(u, v), reference.equivalent_priorities(u, v))


def test_unseen_variances(solution, reference):
    """The variance of unseen gradients."""
    rng = np.random.default_rng(5702)
    for N in (2, 3, 9, 100):
        for scale in (1e-6, 1, 1e6):
            g, p = scale * rng.normal(0.5, size=N), rng.dirichlet(np.ones(N))
            expect(solution.gradient_variance(g, p), reference.gradient_variance(g, p), terms=max(p * g**2))
