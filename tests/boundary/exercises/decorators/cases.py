from unittest import mock

import pytest


class Busy(Exception):
    pass


def test_tries_again(solution):
    fetch = mock.Mock(side_effect=[OSError, OSError, "page"])
    assert solution.retry(3)(fetch)("a", fast=True) == "page"
    assert fetch.call_args_list == [mock.call("a", fast=True)] * 3


def test_gives_up(solution):
    calls = []

    @solution.retry(2, on=Busy)
    def ring():
        calls.append("ring")
        raise Busy

    with pytest.raises(Busy):
        ring()
    assert calls == ["ring", "ring"]


def test_other_errors_are_not_retried(solution):
    with pytest.raises(KeyError):
        solution.retry(3, on=OSError)(mock.Mock(side_effect=[KeyError, "page"]))()


def test_keeps_the_name(solution):
    @solution.retry(2)
    def ring():
        return "hello"

    assert (ring.__name__, ring()) == ("ring", "hello")
