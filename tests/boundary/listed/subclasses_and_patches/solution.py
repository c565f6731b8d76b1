import builtins
import time
from fractions import Fraction

RATE = 2
NODE = "node"


class Row(list):
    pass


class Bag(set):
    pass


class Ratio(Fraction):
    pass


class Tree:
    def __init__(self, label):
        self.label = label

    def __dict__(self):
        return {"label": self.label}

    def name(self):
        return self.label


def scale(x):
    return RATE * x


def is_node(kind):
    return kind is NODE


def last(items):
    return items[-1]


def read(name):
    with builtins.open(name) as file:
        return file.read()


def close(file):
    return file.__exit__(None, None, None)


def read_slowly(name):
    time.sleep(0.12)
    return read(name)
