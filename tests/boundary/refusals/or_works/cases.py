"""Tests that pass on the real module, and that the design leaves free to work or be refused."""

import copy
import inspect
import pickle

import numpy as np


class Private:
    _hidden = 7


def test_an_object_equals_plain_data(solution):
    assert solution.Metres(5) == 5


def test_an_object_is_ordered_against_plain_data(solution):
    assert solution.Metres(5) < 6


def test_a_list_subclass_is_both_list_and_object(solution):
    row = solution.Row([1, 2])
    assert row == [1, 2]
    assert row.total() == 3


def test_an_earlier_copy_follows_the_original(solution):
    log = solution.Log()
    lines = log.lines
    log.add("a")
    assert lines == ["a"]


def test_a_range_longer_than_any_list(solution):
    assert solution.same(range(10**20))[-1] == 10**20 - 1


def test_a_class_of_the_tests(solution):
    assert solution.is_exactly(Private(), Private)


def test_the_reference_reads_a_private_name(solution):
    assert solution.peek(Private()) == 7


def test_a_module_as_a_result(solution):
    assert solution.library().sqrt(4) == 2


def test_a_view_equals_a_set(solution):
    assert solution.keys({"a": 1}) == {"a"}


def test_deep_nesting(solution):
    value, depth = solution.nest(3000), 0
    while value:
        value, depth = value[0], depth + 1
    assert depth == 3000


def test_a_list_that_holds_itself(solution):
    items = []
    items.append(items)
    back = solution.same(items)
    assert back[0] is back


def test_deep_copy(solution):
    log = solution.Log()
    copy.deepcopy(log).add("a")
    assert log.lines == []


def test_pickle(solution):
    assert pickle.loads(pickle.dumps(solution.Metres(3))).value == 3


def test_signature(solution):
    assert str(inspect.signature(solution.documented)) == "(a, b=2)"


def test_source(solution):
    assert solution.documented.__code__.co_argcount == 2


def test_vars(solution):
    assert vars(solution.Metres(3)) == {"value": 3}


def test_masked_array(solution):
    assert solution.same(np.ma.array([1, 2], mask=[False, True])).sum() == 1


def test_structured_array(solution):
    assert solution.same(np.array([(1, 2.5)], dtype=[("n", "i4"), ("x", "f8")]))["x"][0] == 2.5
