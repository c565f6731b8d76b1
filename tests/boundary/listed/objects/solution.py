import enum
import functools
import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

LIMIT = 3


class Animal(ABC):
    legs = 4

    @abstractmethod
    def sound(self): ...


class Dog(Animal):
    """A dog."""

    def __init__(self, name="Rex"):
        self.name, self._age = name, 1

    def sound(self):
        return "woof"

    def me(self):
        return self

    @property
    def age(self):
        return self._age

    @age.setter
    def age(self, years):
        if years < 0:
            raise ValueError("negative age")
        self._age = years

    @property
    def shout(self):
        return self.name.upper()

    @classmethod
    def stray(cls):
        return cls("nobody")

    @staticmethod
    def human_years(years):
        return 7 * years

    class Collar:
        size = 2


class Puppy(Dog):
    pass


class Anything:
    def __getattr__(self, name):
        if name.startswith("get_"):
            return name[4:]
        raise AttributeError(name)


class Colour(enum.Enum):
    RED = 1
    GREEN = 2

    def other(self):
        return Colour(3 - self.value)


class Access(enum.Flag):
    READ = 1
    WRITE = 2


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int = 0


@dataclass
class Route:
    stops: list = field(default_factory=list)


def same(value):
    return value


def identical(a, b):
    return a is b


def limit():
    return LIMIT


def twice_the_limit():
    return 2 * limit()


def signature(a, /, b=2, *rest, c=3, **options):
    """Gives back its arguments."""
    return a, b, rest, c, options


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


def power(exponent):
    return functools.partial(pow, exp=exponent)


@functools.cache
def square(n):
    return n * n


class Source:
    def __init__(self):
        self.made, self.closed = 0, False

    def __iter__(self):
        try:
            while True:
                self.made += 1
                yield self.made
        finally:
            self.closed = True


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return self.n + 1


def totals():
    total = 0
    while True:
        try:
            amount = yield total
        except ValueError:
            total = 0
            continue
        if amount is None:
            return total
        total += amount


def breaks():
    yield 1
    raise KeyError("late")


def lazy():
    return map(str, range(2)), zip("a", "b", strict=True), {"k": 1}.items(), itertools.count(5)
