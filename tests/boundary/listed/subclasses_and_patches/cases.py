"""Subclasses of plain types, names that Python shares, and patches."""

import io
from unittest import mock


def test_a_subclass_is_compared_by_its_value(solution):
    assert solution.Row([1, 2]) == [1, 2]
    assert solution.Row([1, 2]) != [2, 1]
    assert solution.Bag({1, 2}) - solution.Bag({2}) == solution.Bag({1})
    assert solution.Ratio(1, 2) + solution.Ratio(1, 2) == solution.Ratio(1)


def test_a_method_named_dict(solution):
    assert solution.Tree("x").__dict__() == {"label": "x"}


def test_a_name_keeps_its_identity(solution):
    name = "Rocket"
    assert solution.is_node(solution.NODE)
    assert solution.last(["first", name]) is name


def test_patch_by_name(solution):
    with mock.patch("solution.RATE", 5):
        assert solution.scale(2) == 10
    assert solution.scale(2) == 4


def test_a_patched_method_is_put_back(solution, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(solution.Tree, "name", lambda tree: tree.label.upper())
        assert solution.Tree("x").name() == "X"
    assert solution.Tree("x").name() == "x"


def test_patched_open(solution):
    with mock.patch("builtins.open", mock.mock_open(read_data="text")) as opened:
        assert solution.read("notes.txt") == "text"
    opened.assert_called_once_with("notes.txt")


def test_a_special_method_called_by_name(solution):
    solution.close(file := io.StringIO())
    assert file.closed


def test_patches_during_a_long_call(solution):
    clock = mock.patch.multiple("time", monotonic=None, perf_counter=None, process_time=None)
    with mock.patch("builtins.open", mock.mock_open(read_data="text")) as opened, clock:
        assert solution.read_slowly("notes.txt") == "text"
    opened.assert_called_once_with("notes.txt")
