import collections
import datetime as dt
import typing
from decimal import Decimal
from fractions import Fraction

import numpy as np

Pair = collections.namedtuple("Pair", "left right")


class Step(typing.NamedTuple):
    state: int
    reward: float = 0.0


def same(value):
    return value


def describe(value):
    return type(value).__name__, repr(value)


def build(source):
    return eval(source, {"np": np, "dt": dt, "Decimal": Decimal, "Fraction": Fraction, **vars(collections)})


def identical(a, b):
    return a is b


def rows_are_shared(rows):
    return rows[0] is rows[1]


def shared_rows():
    return [[0]] * 2


def groups():
    return collections.defaultdict(lambda: "none", a="some")


def look_up(table, key):
    return table[key]


def left_of(pair):
    return pair.left


def total(numbers):
    return sum(numbers)


def count_to(n):
    return list(range(n))


def draw(rng):
    return rng.random()
