"""Printing, input, warnings and global seeds."""

import io
import random
import warnings
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st


def test_capsys(solution, capsys):
    solution.say("é")
    solution.complain("oh")
    assert tuple(capsys.readouterr()) == ("é\n", "oh\n")
    solution.say("next")
    assert capsys.readouterr().out == "next\n"


def test_both_sides_print_in_order(solution, capsys):
    solution.around(lambda: print("between"))
    assert capsys.readouterr().out == "before\nbetween\nafter\n"


def test_printing_before_an_exception(solution, capsys):
    with pytest.raises(ValueError):
        solution.say_and_fail()
    assert capsys.readouterr().out == "last words\n"


def test_more_than_the_report_keeps(solution, capsys):
    solution.say("x" * 20_000)
    assert len(capsys.readouterr().out) == 20_001


def test_redirection(solution):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        solution.say("in")
        solution.complain("oh")
    solution.say("outside")
    assert (out.getvalue(), err.getvalue()) == ("in\n", "oh\n")


def test_a_warning_each_time(solution):
    for _ in range(2):
        with pytest.warns(DeprecationWarning, match="use new"):
            assert solution.old() == 1


def test_the_submissions_warning_class(solution):
    with pytest.warns(solution.Dated):
        solution.dated()


def test_recorded_warnings(solution):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        solution.old()
        solution.logarithm(1.0)
    assert [warning.category for warning in caught] == [DeprecationWarning]


def test_a_warning_as_an_error(solution):
    with warnings.catch_warnings(), pytest.raises(DeprecationWarning):
        warnings.simplefilter("error")
        solution.old()


def test_input_by_mock(solution):
    with mock.patch("builtins.input", side_effect=["1", "2"]) as typed:
        assert solution.ask() == 3
    assert typed.call_args_list == [mock.call("First: "), mock.call("Second: ")]


def test_input_by_monkeypatch(solution, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "4")
    assert solution.ask() == 8


def test_random_seed(solution):
    twin = random.Random(7)
    expected = [twin.random(), twin.random()]
    for _ in range(2):
        random.seed(7)
        assert [solution.roll(), solution.roll()] == expected


def test_numpy_seed(solution):
    for _ in range(2):
        np.random.seed(7)
        assert [solution.noise(), solution.noise()] == np.random.RandomState(7).rand(2).tolist()


def test_both_sides_draw_from_one_stream(solution):
    twin = random.Random(7)
    random.seed(7)
    assert [random.random(), solution.roll(), random.random()] == [twin.random() for _ in range(3)]


def test_printing_under_hypothesis(solution):
    @given(st.integers())
    def prints(n):
        with redirect_stdout(io.StringIO()) as out:
            solution.say(n)
        assert out.getvalue() == f"{n}\n"

    prints()
