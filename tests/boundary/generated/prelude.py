"""What every generated test may use."""

# ruff: noqa: F401

import datetime as dt
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import count, islice

import numpy as np

Point = namedtuple("Point", "x y")


class Spy:
    def __init__(self):
        self.seen, self.mark = [], None

    def __call__(self, value):
        return self.note(value)

    def note(self, value):
        self.seen.append(repr(value))
        return len(self.seen)


def throw(error):
    raise error


def view(value):
    return f"{type(value).__name__}: {value!r}"


def view_error(error):
    """Python words its own errors differently in each version, so only their class counts."""
    if type(error) in (TypeError, AttributeError, IndexError, ZeroDivisionError):
        return type(error).__name__
    return f"{type(error).__name__}{error.args!r}: {error}"


@contextmanager
def raising(expected):
    got = "no exception"
    try:
        yield
    except Exception as error:
        got = view_error(error)
    assert got == expected
