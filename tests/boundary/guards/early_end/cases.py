"""Tests that the right exception would end before they had checked anything."""

import unittest

from hypothesis import given, settings
from hypothesis import strategies as st


def test_function(solution):
    assert solution.double(2) == 4


def test_inside_map(solution):
    for got, expected in zip(map(solution.double, [1, 2]), [2, 4], strict=False):
        assert got == expected


def test_inside_all(solution):
    def is_right(n):
        return solution.double(n) == 2 * n

    assert all(map(is_right, [1, 2]))


def test_property(solution):
    @settings(max_examples=5, database=None, deadline=None)
    @given(st.integers())
    def check(n):
        assert solution.double(n) == 2 * n

    check()


class Methods(unittest.TestCase):
    def test_method(self):
        self.assertEqual(self.solution.double(2), 4)

    def test_subtest(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(self.solution.double(n), 2 * n)


class SetUp(unittest.TestCase):
    def setUp(self):
        self.got = self.solution.double(2)

    def test_after_set_up(self):
        self.assertEqual(self.got, 4)
