"""A small problem that a runtime grades while it is idle, so that no real submission pays for a first use."""

from grader.judge.spec import HIDDEN, Profile
from grader.judge.suite.pytest_adapter import Suite

_TESTS = """
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from grader.testing import as_array, expect, expect_distribution, expect_integer, play

@pytest.mark.parametrize("size", [60])
def test_example(solution, size):
    rng = np.random.default_rng(0)
    values = 10 ** rng.uniform(-1, 1, size)
    assert np.allclose(as_array(solution.shares(values), (size,)).sum(), 1)
    for draws, sides in play(solution.Die(2), [("roll", size, rng)]):
        expect_distribution(draws, [0.5, 0.5])
        expect_integer(sides, 2)

@settings(max_examples=3)
@given(arrays(np.float64, st.integers(1, 3), elements=st.floats(1, 2)), st.lists(st.integers(0, 3)))
def test_property(solution, values, unused):
    expect(solution.shares(values), np.where(values > 0, values, 0) / values.mean() / len(values))
"""
RIGHT = """
import numpy as np

def shares(values: np.ndarray, power: float = 1.0) -> np.ndarray:
    '''Each value over their sum.'''
    scaled = np.maximum(np.abs(np.asarray(values, dtype=float)), 0) ** power / values.max()
    return scaled / np.sum(scaled)

class Die:
    def __init__(self, sides):
        self.sides = sides

    def roll(self, count, rng):
        return rng.integers(self.sides, size=count), self.sides
"""
WRONG = RIGHT.replace("/ np.sum(scaled)", "* 3")
PROFILE = Profile(classes=["Die"], data_only=["shares"], habits=[], failed=[], faults={}, warnings=[])


def suite() -> Suite:
    return Suite({"slug": "", "version": "", "cpu_seconds": 60, "memory_mib": 512, "files": {HIDDEN: _TESTS}})
