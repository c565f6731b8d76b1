import math


class Metres:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == getattr(other, "value", other)

    def __lt__(self, other):
        return self.value < getattr(other, "value", other)


class Row(list):
    def total(self):
        return sum(self)


class Log:
    def __init__(self):
        self.lines = []

    def add(self, line):
        self.lines.append(line)


def same(value):
    return value


def is_exactly(value, kind):
    return type(value) is kind


def peek(thing):
    return thing._hidden


def library():
    return math


def keys(table):
    return table.keys()


def nest(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def documented(a, b=2):
    """Adds."""
    return a + b
