"""A right sampler fails each of the fewer than 100 checks of its draws with probability under 1e-12."""

import numpy as np
import pytest

from grader.testing import expect, expect_distribution

from .test_hidden import draw_rows, expect_independent

pytestmark = pytest.mark.points(3)


def unseen_transitions(seed):
    rng = np.random.default_rng(seed)
    for T, d, t in [(2, 3, 1), (6, 1, 2), (9, 4, 0), (15, 2, 11)]:
        yield rng.normal(size=(T + 1, d)), T, t


def test_unseen_final(solution):
    """The final strategy on unseen episodes, and unseen names that are no strategy."""
    for achieved, T, t in unseen_transitions(6001):
        expect(solution.sample_goals(achieved, t, 5, "final", np.random.default_rng(T)), [achieved[T]] * 5)
    for name in ("last", "FINAL", "future "):
        with pytest.raises(ValueError):
            solution.sample_goals(achieved, t, 5, name, np.random.default_rng(T))


def test_unseen_future(solution):
    """The future strategy on unseen episodes."""
    for achieved, T, t in unseen_transitions(6002):
        rows = draw_rows(solution, achieved, t, 1000, "future", seed=6002 + T)
        expect_distribution(rows, [0] * (t + 1) + [1 / (T - t)] * (T - t))


def test_unseen_episode(solution):
    """The episode strategy on unseen episodes."""
    for achieved, T, t in unseen_transitions(6003):
        rows = draw_rows(solution, achieved, t, 1000, "episode", seed=6003 + T)
        expect_distribution(rows, [0] + [1 / T] * T)


def test_unseen_draws(solution):
    """Unseen draws are independent, may repeat, and come from the given generator."""
    achieved = np.random.default_rng(6004).normal(size=(181, 2))
    for strategy in ("future", "episode"):
        rows = draw_rows(solution, achieved[:3], 0, 1000, strategy, seed=6005)
        expect_independent(rows[0::2], rows[1::2])
        rows = draw_rows(solution, achieved, 3, 140, strategy, seed=6006)
        assert len(set(rows)) < 140  # All differ with probability under 1e-33.
        assert np.array_equal(rows, draw_rows(solution, achieved, 3, 140, strategy, seed=6006))
        assert not np.array_equal(rows, draw_rows(solution, achieved, 3, 140, strategy, seed=6007))
