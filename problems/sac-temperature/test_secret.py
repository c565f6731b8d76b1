import numpy as np
import pytest

from .test_hidden import expect_policy_formula, expect_temperature_formula

pytestmark = pytest.mark.points(4)


def test_unseen_policy_losses(solution):
    """The policy's loss on unseen batches."""
    rng = np.random.default_rng(6201)
    for B in (1, 2, 7, 256):
        for scale in (1e-6, 1, 1e6):
            q1, q2, log_pi = scale * rng.normal(size=(3, B))
            expect_policy_formula(solution, q1, q2, log_pi, rng.uniform(0, 3))


def test_unseen_temperature_losses(solution):
    """The temperature's loss on unseen batches."""
    rng = np.random.default_rng(6202)
    for B in (1, 2, 7, 256):
        for action_dim in (1, 4, 21):
            expect_temperature_formula(solution, rng.uniform(-12, 4), rng.normal(2, 5, size=B), action_dim)
