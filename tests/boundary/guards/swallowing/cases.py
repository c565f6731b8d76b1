"""Checks made inside the submission's `with` block."""

import contextlib
import unittest

import numpy as np
import pytest

from grader.testing import expect


def test_assert(solution):
    with solution.Door() as width:
        assert width == 3


def test_generator(solution):
    with solution.opened() as width:
        assert width == 3


def test_exit_stack(solution):
    with contextlib.ExitStack() as stack:
        assert stack.enter_context(solution.Door()) == 3


def test_expect(solution):
    with solution.Door() as width:
        expect(width, 3)


def test_numpy(solution):
    with solution.Door() as width:
        np.testing.assert_allclose(width, 3)


def test_fail(solution):
    with solution.Door() as width:
        if width != 3:
            pytest.fail("another width")


def test_nothing_raised(solution):
    with solution.Door(), pytest.raises(ValueError):
        solution.check(4)


class Methods(unittest.TestCase):
    def test_method(self):
        with self.solution.Door() as width:
            self.assertEqual(width, 3)
