"""A right sampler fails each of the fewer than 100 distribution checks with probability under 1e-12."""

import numpy as np
import pytest

from grader.testing import expect, expect_distribution

from .test_hidden import draw_rows

pytestmark = pytest.mark.points(4)


def unseen_transitions(seed):
    rng = np.random.default_rng(seed)
    for T, d, t in [(2, 3, 1), (6, 1, 2), (9, 4, 0), (15, 2, 11)]:
        yield rng.normal(size=(T + 1, d)), T, t


def test_unseen_final(solution):
    """The final strategy on unseen episodes."""
    for achieved, T, t in unseen_transitions(6001):
        expect(solution.sample_goals(achieved, t, 5, "final", np.random.default_rng(T)), [achieved[T]] * 5)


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
