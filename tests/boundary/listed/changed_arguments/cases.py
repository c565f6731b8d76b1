"""With `may_change_arguments`, changes are written back into the test's own objects."""

from collections import Counter, OrderedDict, defaultdict, deque

import numpy as np
import pytest


def test_each_container(solution):
    for target, method, *arguments in [
        ([3, 1, 2], "sort"),
        ([1], "clear"),
        ([1], "__setitem__", 0, True),
        ({"a": 1, "b": 2}, "pop", "a"),
        ({1}, "add", 2),
        (bytearray(b"a"), "append", 98),
        (deque([1, 2], 2), "append", 3),
        (Counter("a"), "update", "ab"),
        (OrderedDict(a=1, b=2), "move_to_end", "a"),
        (defaultdict(list), "__getitem__", "a"),
        (np.array([2.0, 1.0]), "sort"),
    ]:
        expected = target.copy()
        getattr(expected, method)(*arguments)
        solution.apply(target, method, *arguments)
        assert repr(target) == repr(expected)


def test_a_keyword_argument_that_is_returned(solution):
    array = np.ones(2)
    assert solution.double(array=array) is array
    assert array.tolist() == [2, 2]


def test_a_view_changes_its_base(solution):
    grid = np.ones((2, 2))
    solution.double(array=grid[:, 0])
    assert grid.tolist() == [[2, 1], [2, 1]]


def test_inner_objects_keep_their_identity(solution):
    row = []
    rows = [row]
    solution.grow({"rows": rows})
    assert rows == [[1], [9]]
    assert rows[0] is row


def test_reordering_moves_the_objects(solution):
    first, second = [1], [2]
    rows = [first, second]
    solution.apply(rows, "reverse")
    assert rows[0] is second
    assert (first, second) == ([1], [2])


def test_an_object_moves_between_arguments(solution):
    item = {"a": 1}
    source, target = [item], []
    solution.move(source, target)
    assert source == []
    assert target[0] is item


def test_one_list_passed_twice(solution):
    items = [1, 2]
    solution.move(items, items)
    assert items == [1, 2]


def test_a_list_inside_a_tuple(solution):
    row = []
    with pytest.raises(AttributeError):
        solution.grow({"rows": (row,)})
    assert row == [1]


def test_changes_before_an_exception(solution):
    items = []
    with pytest.raises(ValueError):
        solution.fail_halfway(items)
    assert items == ["half"]


def test_a_callback_sees_changes_so_far(solution):
    items, seen = [], []
    solution.fill(items, lambda: seen.append(list(items)))
    assert seen == [[0], [0, 1]]


def test_changes_in_later_calls_from_both_sides(solution):
    log = []
    recorder = solution.Recorder(log)
    recorder.record("a")
    log.append("b")
    recorder.record("c")
    assert log == ["a", "b", "c"]


def test_a_result_follows_the_submissions_changes(solution):
    recorder = solution.Recorder([])
    log = recorder.log
    recorder.record("a")
    assert log == ["a"]
