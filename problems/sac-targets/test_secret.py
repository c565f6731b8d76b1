import numpy as np
import pytest

from grader.testing import expect

from .test_hidden import expect_formula


@pytest.mark.points(5)
def test_unseen_targets(solution):
    """The targets of unseen batches."""
    rng = np.random.default_rng(6101)
    for B in (1, 2, 7, 256):
        for scale in (1e-6, 1, 1e6):
            r, q1, q2, log_pi = scale * rng.normal(size=(4, B))
            batch = [r, rng.random(B) < 0.3, q1, q2, log_pi]
            expect_formula(solution, batch, rng.random(), rng.uniform(0, 3))


@pytest.mark.points(3)
def test_unseen_networks(solution, reference):
    """The Polyak update of unseen networks."""
    rng = np.random.default_rng(6102)
    for shapes in [[(5,)], [(3, 3), (3, 3)], [(4, 8), (8,), (8, 1), (1,)], [(2, 3, 2, 2), (2,)]]:
        for tau in (0.003, rng.random(), 0.98):
            target = [rng.normal(size=shape) for shape in shapes]
            online = [rng.normal(size=shape) for shape in shapes]
            expected = tuple(reference.polyak_update(target, online, tau))
            expect(solution.polyak_update(target, online, tau), expected, terms=1)
