import decimal
import json
import statistics

import numpy as np


class StoreError(Exception):
    pass


class Full(StoreError):
    def __init__(self, capacity):
        super().__init__(f"holds only {capacity}")
        self.capacity = capacity


class Missing(StoreError, KeyError):
    def __str__(self):
        return "nothing there"


def fill():
    raise Full(3)


def find():
    raise Missing("key", 2)


def throw(kind, *args):
    raise kind(*args)


def throw_this(error):
    raise error


def built_in(name, *args):
    import builtins

    raise getattr(builtins, name)(*args)


def chained():
    try:
        {}["k"]
    except KeyError as error:
        raise StoreError("wrapped") from error


def invert(matrix):
    return np.linalg.inv(matrix)


def parse(text):
    return json.loads(text)


def mean(values):
    return statistics.mean(values)


def to_decimal(text):
    return decimal.Decimal(text)


def decode(data):
    return data.decode()


def group():
    raise ExceptionGroup("several", [ValueError(1), Full(2)])


def as_result():
    return ValueError("kept")
