import collections
import functools
import itertools

import numpy as np

SCALE = 2
Pair = collections.namedtuple("Pair", "left right")


class Jam(Exception):
    def __str__(self):
        return f"jammed by {self.args[0]!r}"


@functools.total_ordering
class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"

    def __str__(self):
        return f"<{self.x} {self.y}>"

    def __eq__(self, other):
        return isinstance(other, Vector) and (self.x, self.y) == (other.x, other.y)

    def __lt__(self, other):
        return (self.x, self.y) < (other.x, other.y)

    def __hash__(self):
        return (self.x + 31 * self.y) % 1000

    def __bool__(self):
        return bool(self.x or self.y)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y) if isinstance(other, Vector) else NotImplemented

    def __iadd__(self, other):
        self.x, self.y = self.x + other.x, self.y + other.y
        return self

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __sub__(self, other):
        return self + -other

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor) if isinstance(factor, int) else NotImplemented

    __rmul__ = __mul__

    def __floordiv__(self, divisor):
        return Vector(self.x // divisor, self.y // divisor)

    def __matmul__(self, other):
        return self.x * other.x + self.y * other.y

    def __abs__(self):
        return abs(self.x) + abs(self.y)

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (self.x, self.y)[index]


class Box:
    def __init__(self):
        self.items, self.table = [0], {"rows": [[], [1]]}
        self.weights, self.tally = np.ones(3), collections.Counter()
        self.listener, self.exits = None, []

    @property
    def size(self):
        return len(self.items)

    def put(self, item):
        self.items.append(item)
        return self.listener and self.listener(self.size)

    def show(self):
        return repr((self.items, self.table, self.weights.tolist(), self.tally, self.exits))

    def stream(self, start):
        sent = None
        for n in range(start, 5):
            sent = yield n, sent, self.size
        return "spent"

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        self.exits.append(kind and kind.__name__)
        return kind is KeyError


def same(value):
    return value


def describe(value):
    return type(value).__name__, repr(value)


def gather(*values, **named):
    return [values, named]


def pair(left, right):
    return Pair(left, right)


def adder(n):
    return lambda m: n + m


def scaled(n):
    return SCALE * n


def take(items, n):
    return list(itertools.islice(items, n))


def fail(kind, argument):
    raise kind(argument)


def apply(function, value):
    return function(value)


def rescue(function, value):
    try:
        return function(value)
    except (KeyError, Jam) as error:
        return type(error).__name__, error.args


def visit(spy, value):
    spy.mark = repr(value)
    return spy.note(value), len(spy.seen)


def push(items, item):
    items.append(item)


def move(source, target):
    target.append(source.pop(0))


def turn(items):
    items.reverse()
    return items


def store(table, key, value):
    table[key] = value


def shift(array, by):
    array += by
