import operator
from contextlib import contextmanager
from functools import total_ordering


class Trace:
    """Every operator says which method was called, and with what."""

    def __init__(self, name):
        self.name = name


def traced(method):
    return lambda self, *others: (method, self.name, *(getattr(other, "name", other) for other in others))


BINARY = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor"
for stem in BINARY.split():
    for method in (stem, f"r{stem}", f"i{stem}"):
        setattr(Trace, f"__{method}__", traced(method))
for method in ("divmod", "rdivmod", "neg", "pos", "abs", "invert", "round", "floor", "ceil", "trunc"):
    setattr(Trace, f"__{method}__", traced(method))


@total_ordering
class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __lt__(self, other):
        return self.cents < other.cents if isinstance(other, Money) else NotImplemented

    def __hash__(self):
        return self.cents

    def __bool__(self):
        return self.cents != 0

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __int__(self):
        return self.cents // 100

    def __float__(self):
        return self.cents / 100

    def __complex__(self):
        return complex(self.cents, 1)

    def __bytes__(self):
        return b"money"

    def __str__(self):
        return f"${self.cents / 100:.2f}"

    def __repr__(self):
        return f"Money({self.cents})"

    def __format__(self, spec):
        return format(float(self), spec) if spec else str(self)


class Tax:
    def __radd__(self, money):
        return Money(money.cents * 2)


class Position:
    def __init__(self, index):
        self.index = index

    def __index__(self):
        return operator.index(self.index)


class Plain:
    pass


class Shelf:
    def __init__(self, *items):
        self.items = list(items)

    def __eq__(self, other):
        return self.items == other.items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, item):
        self.items[index] = item

    def __delitem__(self, index):
        del self.items[index]

    def __iadd__(self, items):
        self.items += items
        return self


class Evens:
    def __contains__(self, n):
        return n % 2 == 0

    def __getitem__(self, key):
        return repr(key)

    def __reversed__(self):
        return iter([4, 2, 0])

    def __call__(self, n, *, start=0):
        return start + 2 * n


class Door:
    def __init__(self, swallows=()):
        self.swallows, self.events = swallows, []

    def __enter__(self):
        self.events.append("open")
        return self

    def __exit__(self, kind, error, traceback):
        self.events.append((kind and kind.__name__, error and error.args))
        return kind is not None and kind.__name__ in self.swallows

    def jam(self):
        raise KeyError("jammed")


@contextmanager
def opened(door):
    door.events.append("before")
    try:
        yield 7
    finally:
        door.events.append("after")
