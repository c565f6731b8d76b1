"""The usual ways to compare a result with plain data, wherever the result may arrive."""

import math
import unittest

import numpy as np
import pytest

from grader.testing import expect


def test_equal(solution):
    assert solution.number() == 3


def test_equal_reflected(solution):
    expected = [1, 2]
    assert expected == solution.numbers()


def test_not_unequal(solution):
    if solution.word() != "yes":
        pytest.fail("another word")


def test_tolerance(solution):
    assert abs(solution.number() - 3) < 1e-6


def test_tolerance_reflected(solution):
    assert abs(3 - solution.number()) < 1e-6


def test_between(solution):
    assert 2.9 < solution.number() < 3.1


def test_truth(solution):
    assert solution.word()


def test_contains(solution):
    assert 2 in solution.numbers()


def test_among(solution):
    assert solution.word() in ("yes", "y")


def test_in_a_set(solution):
    assert solution.number() in {3, 4}


def test_approx(solution):
    assert solution.number() == pytest.approx(3)


def test_is_close(solution):
    assert math.isclose(solution.number(), 3)


def test_all_close(solution):
    assert np.allclose(solution.numbers(), [1, 2])


def test_array_equal(solution):
    assert np.array_equal(solution.numbers(), [1, 2])


def test_elementwise(solution):
    assert np.all(np.array([1, 2]) == solution.numbers())


def test_expect(solution):
    expect(solution.number(), 3)


def test_inside_data(solution):
    assert solution.nested() == {"a": [3]}


def test_inside_an_array(solution):
    assert solution.array()[0] == 3


def test_attribute(solution):
    assert solution.Record().value == 3


def test_yielded(solution):
    assert list(solution.stream()) == [3]


def test_argument_of_an_exception(solution):
    with pytest.raises(ValueError) as caught:
        solution.complain()
    assert caught.value.args == (3,)


def test_argument_of_a_callback(solution):
    seen = []
    solution.tell(seen.append)
    assert seen == [3]


def test_written_back(solution):
    items = []
    solution.fill(items)
    assert items == [3]


class Assertions(unittest.TestCase):
    def test_assert_equal(self):
        self.assertEqual(self.solution.numbers(), [1, 2])

    def test_assert_almost_equal(self):
        self.assertAlmostEqual(self.solution.number(), 3.0)
