"""Exceptions keep their class, arguments, text and attributes."""

import decimal
import json
import statistics

import numpy as np
import pytest


def raised(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


@pytest.mark.parametrize(
    "kind", [ValueError, KeyError, IndexError, TypeError, AttributeError, ZeroDivisionError, Exception]
)
def test_built_in_classes(solution, kind):
    for args in [(), ("text",), ("text", 2, [3.5])]:
        error = raised(solution.built_in, kind.__name__, *args)
        assert (type(error), error.args, str(error)) == (kind, args, str(kind(*args)))


@pytest.mark.parametrize("kind", [AssertionError, NotImplementedError, OverflowError, TimeoutError, EOFError])
def test_classes_that_a_judge_might_take_for_its_own(solution, kind):
    with pytest.raises(kind, match=r"^mine$"):
        solution.built_in(kind.__name__, "mine")


def test_an_operating_system_error(solution):
    error = raised(solution.built_in, "FileNotFoundError", 2, "gone", "a.txt")
    assert (type(error), error.errno, error.filename) == (FileNotFoundError, 2, "a.txt")


def test_the_standard_librarys_classes(solution):
    assert type(raised(solution.mean, [])) is statistics.StatisticsError
    assert type(raised(solution.to_decimal, "x")) is decimal.InvalidOperation


def test_classes_with_constructors_of_their_own(solution):
    error = raised(solution.parse, "[1 2]")
    assert (type(error), error.pos) == (json.JSONDecodeError, 3)
    error = raised(solution.decode, b"a\xff")
    assert (type(error), error.start) == (UnicodeDecodeError, 1)


def test_linear_algebra_error(solution):
    with pytest.raises(np.linalg.LinAlgError, match="Singular"):
        solution.invert(np.zeros((2, 2)))


def test_the_submissions_class(solution):
    with pytest.raises(solution.Full, match="holds only 3") as caught:
        solution.fill()
    assert caught.type is solution.Full
    assert (caught.value.args, caught.value.capacity) == (("holds only 3",), 3)


def test_the_class_is_fetched_after_the_exception(solution):
    error = raised(solution.find)
    assert type(error) is solution.Missing
    assert (type(error).__name__, error.args, str(error)) == ("Missing", ("key", 2), "nothing there")


def test_hierarchy(solution):
    for base in (solution.StoreError, KeyError, LookupError, (OSError, solution.Missing)):
        with pytest.raises(base):
            solution.find()
    assert issubclass(solution.Full, solution.StoreError)
    assert issubclass(solution.StoreError, Exception)


def test_a_sibling_does_not_match(solution):
    assert not isinstance(raised(solution.fill), (solution.Missing, KeyError))


def test_except_clause(solution):
    capacity = None
    try:
        solution.fill()
    except solution.Missing:
        capacity = 0
    except solution.Full as error:
        capacity = error.capacity
    assert capacity == 3


def test_the_test_makes_one(solution):
    error = solution.Full(5)
    assert (str(error), error.capacity) == ("holds only 5", 5)
    assert raised(solution.throw_this, error).capacity == 5


def test_classes_as_arguments(solution):
    assert type(raised(solution.throw, KeyError, "k")) is KeyError
    assert raised(solution.throw, solution.Full, 8).capacity == 8


def test_cause(solution):
    cause = raised(solution.chained).__cause__
    assert (type(cause), cause.args) == (KeyError, ("k",))


def test_group(solution):
    first, second = raised(solution.group).exceptions
    assert (type(first), second.capacity) == (ValueError, 2)


def test_an_exception_as_a_result(solution):
    error = solution.as_result()
    assert isinstance(error, ValueError)
    assert error.args == ("kept",)
