import numpy as np
import pytest

from grader.testing import expect

from .test_hidden import expect_found, expect_random_use, tree_of

pytestmark = pytest.mark.points(4)


def test_random_use(solution):
    """Unseen mixes of calls, at several capacities."""
    rng = np.random.default_rng(4301)
    for capacity in (1, 6, 13, 1000):
        expect_random_use(solution, capacity, 12, rng)


def test_every_boundary(solution):
    """Every boundary of unseen trees that hold zeros, and masses close to one."""
    rng = np.random.default_rng(4302)
    for capacity in (11, 16):
        priorities = rng.integers(4, size=capacity)
        owners = [index for index, priority in enumerate(priorities) for _ in range(priority)]
        expect_found(tree_of(solution, priorities), range(len(owners)), owners)
    priorities = rng.uniform(1, 2, size=9)
    tree, boundaries, margin = tree_of(solution, priorities), np.cumsum(priorities), 2e-9 * priorities.sum()
    expect_found(tree, boundaries - margin, range(9))
    expect_found(tree, boundaries[:-1] + margin, range(1, 9))


def test_spikes_leave_no_trace(solution):
    """Unseen huge priorities come and go without a trace."""
    rng = np.random.default_rng(4303)
    priorities = rng.uniform(1e-4, 1e-3, size=10)
    tree = tree_of(solution, priorities)
    for index in (7, 0, 4):
        tree.update(index, rng.uniform(1e14, 1e16))
    for index in (0, 7, 4):
        tree.update(index, float(priorities[index]))
    expect(tree.total(), priorities.sum())
    expect_found(tree, np.cumsum(priorities) - priorities / 2, range(10))
