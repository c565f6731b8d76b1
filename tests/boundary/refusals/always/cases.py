"""Tests that no boundary can carry. A comment marks the line that the refusal must name."""

import sys
from unittest import mock

import numpy as np
import pytest


def test_subclass(solution):
    class Square(solution.Shape):  # refused
        def area(self):
            return 4

    assert Square().describe() == "area 4"


def test_temporary_path(solution, tmp_path):
    path = tmp_path / "notes.txt"
    assert solution.file_name(path) == "notes.txt"  # refused


def test_temporary_path_as_text(solution, tmp_path):
    path = str(tmp_path / "notes.txt")
    assert solution.size(path) == len(path)  # refused


def test_patch_of_a_library(solution):
    with mock.patch("math.floor", return_value=7):
        assert solution.floor(2.5) == 7  # refused


def test_module(solution):
    assert solution.kind(sys.modules[__name__]) == "module"  # refused


def test_module_inside_data(solution):
    assert solution.kind({"tools": [pytest]}) == "dict"  # refused


def test_frame(solution):
    assert solution.kind(sys._getframe()) == "frame"  # refused


def test_code_object(solution):
    assert solution.kind((lambda: 0).__code__) == "code"  # refused


def test_too_many_bytes(solution):
    assert solution.size(bytes(33 * 2**20)) == 33 * 2**20  # refused


def test_too_much_in_all(solution):
    first, second = np.zeros(2_200_000), np.ones(2_200_000)
    assert solution.size(first, second) == 4_400_000  # refused


def test_a_refusal_that_the_test_catches(solution):
    try:
        answer = solution.kind(pytest)  # refused
    except Exception:
        answer = "module"
    assert answer == "module"
