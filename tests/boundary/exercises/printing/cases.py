import contextlib
import io
from unittest import mock


def test_columns(solution, capsys):
    solution.receipt({"tea": 2.5, "bread": 11})
    assert capsys.readouterr().out == "tea     2.50\nbread  11.00\n"


def test_complaints_go_to_standard_error(solution, capsys):
    solution.receipt({"refund": -1})
    assert tuple(capsys.readouterr()) == ("", "skipped refund\n")


def test_greeting(solution):
    with mock.patch("builtins.input", return_value=" Ada "), contextlib.redirect_stdout(io.StringIO()) as out:
        solution.greet()
    assert out.getvalue() == "Hello, Ada!\n"
