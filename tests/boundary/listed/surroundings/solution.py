import random
import sys
import warnings

import numpy as np


class Dated(UserWarning):
    pass


def say(text):
    print(text)


def complain(text):
    print(text, file=sys.stderr)


def around(function):
    print("before")
    function()
    print("after")


def say_and_fail():
    print("last words")
    raise ValueError


def old():
    warnings.warn("use new", DeprecationWarning, stacklevel=2)
    return 1


def dated():
    warnings.warn("dated", Dated, stacklevel=2)


def logarithm(x):
    return np.log(x)


def ask():
    return int(input("First: ")) + int(input("Second: "))


def roll():
    return random.random()


def noise():
    return np.random.rand()
