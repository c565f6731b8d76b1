import numpy as np
import pytest

from .test_hidden import Env, Policy, expect_formula, expect_one_question_a_step

pytestmark = pytest.mark.points(4)


def expect_episode(solution, rng, rewards, ending, n, gamma, *, reuses_array=False):
    states = rng.uniform(0, 9, size=(len(rewards) + 1, rng.integers(1, 5)))
    env, policy = Env(rewards.tolist(), ending, reuses_array=reuses_array, states=states), Policy()
    expect_formula(solution, env, n, gamma, policy)
    expect_one_question_a_step(env, policy)


def test_terminated(solution):
    """Unseen episodes that terminate."""
    rng = np.random.default_rng(6201)
    for T, n, scale in [(1, 3, 1.0), (4, 4, 1e-7), (7, 1, 1e7), (12, 5, 1.0)]:
        expect_episode(solution, rng, scale * rng.normal(size=T), "terminated", n, rng.uniform(0.5, 1))
    expect_episode(solution, rng, rng.integers(-5, 6, size=6), "terminated and truncated", 3, 0.7)


def test_truncated(solution):
    """Unseen episodes that are truncated."""
    rng = np.random.default_rng(6202)
    for T, n, gamma in [(1, 1, 0.4), (3, 8, 0.99), (5, 2, 0.0), (6, 5, 1.0), (19, 7, 0.15)]:
        expect_episode(solution, rng, rng.normal(size=T), "truncated", n, gamma)


def test_reused_arrays(solution):
    """Unseen episodes in environments that reuse their state array."""
    rng = np.random.default_rng(6203)
    for T, n, ending in [(1, 2, "truncated"), (5, 1, "truncated"), (9, 3, "terminated")]:
        expect_episode(solution, rng, rng.normal(size=T), ending, n, 0.95, reuses_array=True)
