import numpy as np


class Record:
    def __init__(self):
        self.value = number()


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return isinstance(other, Money) and self.cents == other.cents

    def __lt__(self, other):
        return self.cents < other.cents

    def __sub__(self, other):
        return Money(self.cents - other.cents)

    def __abs__(self):
        return Money(abs(self.cents))


def number():
    return 3


def numbers():
    return [1, 2]


def word():
    return "yes"


def nested():
    return {"a": [number()]}


def array():
    return np.array([number()], dtype=object)


def stream():
    yield number()


def complain():
    raise ValueError(number())


def tell(listener):
    listener(number())


def fill(items):
    items.append(number())
