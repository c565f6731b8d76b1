"""Failures on problems unlike the built-in course's, for the tests of a failure's script."""

import random
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Case:
    """The last test of `tests` fails on `code`. `ends` is how its script's output must end."""

    tests: str
    code: str
    ends: str


def _third_draw():
    rng = np.random.default_rng(5).spawn(2)[1]
    return [int(rng.integers(high, dtype=np.uint32)) for high in (9, 10**9, 10**9)][-1]


def _second_noise():
    seeds, plain, legacy = random.Random(0), random.Random(0), np.random.RandomState(0)
    rngs = [np.random.default_rng(seeds.getrandbits(128)) for _ in range(2)]
    return [(rng.random(), plain.random(), legacy.rand()) for rng in rngs][-1]


def _shares_of_flips():
    return np.bincount(np.random.default_rng(0).random(2000) < 0.9) / 2000


REPRODUCED = {
    "long string": Case(
        """
        def test_it(solution):
            expect(solution.count_words("it's a \\"dog\\"\\\\ é😀\\n" * 60 + "..."), 241)
        """,
        "def count_words(text): return len(text.split(' '))",
        "181",
    ),
    "long list": Case(
        """
        def test_it(solution):
            expect(solution.total([i * i for i in range(300)]), 8955050)
        """,
        "def total(values): return sum(values[:-1])",
        "8865649",
    ),
    "nested containers": Case(
        """
        def test_it(solution):
            graph = {f"n{i}": {"to": {i + 1, i + 2}, "at": (i,), "raw": b"\\xff"} for i in range(40)}
            expect(solution.edges(graph, skip=set(), also=frozenset({1})), 80)
        """,
        """
        def edges(graph, skip, also):
            return [sum(len(n["to"] - skip) + len(n["at"]) for n in graph.values()), type(skip).__name__]
        """,
        "[120, 'set']",
    ),
    "last digits of floats": Case(
        """
        def test_it(solution):
            expect(solution.distinct(np.array([0.1 + 0.2, 0.3, 1 + 2e-16, 1.0])), 4)
        """,
        "def distinct(x): return len(set(x.tolist())) + 1",
        "5",
    ),
    "types of numbers": Case(
        """
        def test_it(solution):
            empty = np.ones((0, 3), "int16")
            expect(solution.kinds(np.float32(0.1), np.uint8(200), empty, np.array(2.5)), "")
        """,
        "def kinds(a, b, c, d): return f'{float(a)} {b.dtype} {c.dtype} {c.shape} {d.shape}'",
        "'0.10000000149011612 uint8 int16 (0, 3) ()'",
    ),
    "not finite": Case(
        """
        def test_it(solution):
            expect(solution.clean([float("nan"), -float("inf"), -0.0], np.array([np.inf, np.nan])), "")
        """,
        "def clean(a, b): return str(a + b.tolist())",
        "'[nan, -inf, -0.0, inf, nan]'",
    ),
    "long history": Case(
        """
        def test_it(solution):
            account = solution.Account("Ada")
            for amount in range(120):
                account.deposit(amount)
            expect(account.balance, 7140)
        """,
        """
        class Account:
            def __init__(self, owner): self.balance = 0
            def deposit(self, amount): self.balance += amount if amount != 57 else 0
        """,
        "7083",
    ),
    "items and membership": Case(
        """
        def test_it(solution):
            cache = solution.LRU(2)
            cache["a"] = 1
            cache["b"] = 2
            cache["a"]
            cache["c"] = 3
            assert len(cache) == 2
            expect("a" in cache, True)
        """,
        """
        class LRU:
            def __init__(self, size): self.size, self.items = size, {}
            def __setitem__(self, key, value):
                self.items[key] = value
                if len(self.items) > self.size: del self.items[next(iter(self.items))]
            def __getitem__(self, key): return self.items[key]
            def __contains__(self, key): return key in self.items
            def __len__(self): return len(self.items)
        """,
        "False",
    ),
    "objects made from objects": Case(
        """
        def test_it(solution):
            a, b = solution.Vector(1), solution.Vector(20)
            a.scale(3)
            c = solution.add_all([a, b], start=a.plus(b))
            expect(c.x, 46)
        """,
        """
        class Vector:
            def __init__(self, x): self.x = x
            def scale(self, k): self.x *= k
            def plus(self, other): return Vector(self.x + other.x)
        def add_all(vectors, start): return Vector(start.x + vectors[0].x)
        """,
        "26",
    ),
    "an earlier call's result is checked": Case(
        """
        def test_it(solution):
            stack = solution.Stack()
            results = list(play(stack, [("push", 1), ("push", 2), ("pop",), ("pop",)]))
            expect(results[2], 2)
        """,
        """
        class Stack:
            def __init__(self): self.items = []
            def push(self, item): self.items.append(item)
            def pop(self): return self.items.pop(0)
        """,
        "1",
    ),
    "the test changes its list afterwards": Case(
        """
        def test_it(solution):
            values = [3, 1, 2]
            got = solution.largest(values)
            values.clear()
            expect(got, 3)
        """,
        "def largest(values): return values[-1]",
        "2",
    ),
    "a default that remembers": Case(
        """
        def test_it(solution):
            expect(solution.collect("a"), ["a"])
            expect(solution.collect("b"), ["b"])
        """,
        """
        def collect(item, into=[]):
            into.append(item)
            return into
        """,
        "['a', 'b']",
    ),
    "a cache that an earlier test filled": Case(
        """
        def test_first(solution):
            expect(solution.ways(4, [1, 2]), 5)
        def test_it(solution):
            expect(solution.ways(4, [2]), 1)
        """,
        """
        memo = {0: 1}
        def ways(n, steps):
            if n not in memo: memo[n] = sum(ways(n - s, steps) for s in steps if s <= n)
            return memo[n]
        """,
        "5",
    ),
    "a list shared by a class": Case(
        """
        def test_first(solution):
            solution.Cart().add("tea")
        def test_it(solution):
            cart = solution.Cart()
            cart.add("jam")
            expect(cart.count(), 1)
        """,
        """
        class Cart:
            items = []
            def add(self, item): self.items.append(item)
            def count(self): return len(self.items)
        """,
        "2",
    ),
    "an exception that the test expected": Case(
        """
        def test_it(solution):
            account = solution.Account()
            with pytest.raises(ValueError):
                account.withdraw(5)
            expect(account.balance, 0)
        """,
        """
        class Account:
            balance = 0
            def withdraw(self, amount):
                self.balance -= amount
                if self.balance < 0: raise ValueError("too little")
        """,
        "-5",
    ),
    "an exception": Case(
        """
        def test_it(solution):
            expect(solution.look_up({str(i): i for i in range(100)}, "100"), None)
        """,
        "def look_up(table, key): return table[key]",
        "KeyError: '100'",
    ),
    "a changed argument": Case(
        """
        def test_it(solution):
            expect(solution.median([3, 1, 2]), 2)
        """,
        """
        def median(values):
            values.sort()
            return values[len(values) // 2]
        """,
        "[1, 2, 3]",
    ),
    "the student's own names": Case(
        """
        def test_it(solution):
            node = solution.node(2)
            other = solution.Class(node)
            expect(solution.rng(other, np.array([1.5]), np.random.default_rng(0), float("inf")), 0)
        """,
        """
        np = float = "mine"
        class node:
            def __init__(self, n): self.n = n
        class Class:
            def __init__(self, inner): self.inner = node(inner.n + 1)
        def rng(other, x, generator, limit): return f"{other.inner.n} {x[0]} {np} {limit}"
        """,
        "'3 1.5 mine inf'",
    ),
    "a missing return": Case(
        "def test_it(solution): expect(solution.double(2), 4)", "def double(x): 2 * x", "None"
    ),
    "a wrong signature": Case(
        "def test_it(solution): solution.double(2)",
        "def double(): pass",
        "TypeError: double() takes 0 positional arguments but 1 was given",
    ),
    "an exception that is not raised": Case(
        """
        def test_it(solution):
            with pytest.raises(ValueError):
                solution.root(-4)
        """,
        "def root(x): return abs(x) ** 0.5",
        "2.0",
    ),
    "an exception in a property": Case(
        "def test_it(solution): solution.Series([]).mean",
        """
        class Series:
            def __init__(self, values): self.values = values
            @property
            def mean(self): return sum(self.values) / len(self.values)
        """,
        "ZeroDivisionError: division by zero",
    ),
    "an exception in the middle of a play": Case(
        """
        def test_it(solution):
            play(solution.Stack(), [("push", 1), ("push", 2)] + [("pop",)] * 6)
        """,
        """
        class Stack(list):
            push = list.append
            def pop(self): return list.pop(self)
        """,
        "IndexError: pop from empty list",
    ),
    "two results are compared": Case(
        """
        def test_it(solution):
            for word in ("level", "noon", "Anna"):
                assert solution.key(word) == solution.key(word.lower())
        """,
        "def key(word): return ''.join(sorted(word))",
        "'Aann'\n'aann'",
    ),
    "results are added up": Case(
        """
        def test_it(solution):
            expect(sum(solution.share(i) for i in range(3)), 1)
        """,
        "def share(i): return i / 4",
        "0.0\n0.25\n0.5",
    ),
    "a count that equals an earlier result by chance": Case(
        """
        def test_it(solution):
            bag = solution.Bag()
            bag.add("a")
            bag.add("a")
            expect(len(bag.distinct()), 1)
        """,
        """
        class Bag(list):
            def add(self, item):
                self.append(item)
                return len(self)
            def distinct(self): return list(self)
        """,
        "['a', 'a']",
    ),
    "a plain assert after many cases": Case(
        """
        def test_it(solution):
            for n in range(3000):
                assert solution.digits(n) == len(str(n))
        """,
        "def digits(n): return len(str(n % 2500))",
        "1",
    ),
    "objects inside a result": Case(
        """
        def test_it(solution):
            ends = solution.pipe()
            ends["write"].send("hello")
            expect(list(ends["read"][0]), ["hello"])
        """,
        """
        class End:
            def __init__(self, items): self.items = items
            def send(self, item): self.items.extend(item[:2])
            def __iter__(self): return iter(self.items)
        def pipe():
            items = []
            return {"write": End(items), "read": [End(items)]}
        """,
        "['h', 'e']",
    ),
    "a closure": Case(
        """
        def test_it(solution):
            count = solution.counter(step=2)
            for _ in range(2000):
                count()
            expect(count(), 4002)
        """,
        """
        import itertools
        def counter(step): return itertools.count(0, step).__next__
        """,
        "4000",
    ),
    "a variable of the module": Case(
        """
        def test_it(solution):
            solution.visit()
            solution.visit()
            expect(solution.visits, 2)
        """,
        """
        visits = 0
        def visit():
            global visits
            visits += 2
        """,
        "4",
    ),
    "a generator that the test has drawn from": Case(
        """
        def test_it(solution):
            rng = np.random.default_rng(5).spawn(2)[1]
            rng.integers(9, dtype=np.uint32)
            solution.pick(rng)
            expect_integer(solution.pick(rng), -1)
        """,
        "def pick(rng): return int(rng.integers(10**9, dtype='uint32'))",
        str(_third_draw()),
    ),
    "global generators": Case(
        """
        def test_first(solution):
            solution.noise()
        def test_it(solution):
            expect(solution.noise()[0], 0)
        """,
        """
        import random, numpy as np
        def noise(): return np.random.default_rng().random(), random.random(), np.random.rand()
        """,
        repr(_second_noise()),
    ),
    "draws from many calls": Case(
        """
        def test_it(solution):
            rng = np.random.default_rng(0)
            expect_distribution([solution.flip(rng) for _ in range(2000)], [0.5, 0.5])
        """,
        "def flip(rng): return int(rng.random() < 0.9)",
        repr(_shares_of_flips()),
    ),
    "big inputs with a pattern": Case(
        """
        def test_it(solution):
            countdown = list(range(90_000, 0, -1))
            expect(solution.sizes(countdown, "ab" * 10**5, np.ones((500, 400)), [0] * 10**5), 0)
        """,
        "def sizes(a, b, c, d): return a[1] + len(b) + int(c.sum()) + len(d)",
        "589999",
    ),
    "a shrunk example": Case(
        """
        @given(st.lists(st.integers(0, 1000)))
        def test_it(solution, values):
            expect(solution.total(values), sum(values))
        """,
        "def total(values): return sum(values[:2])",
        "0",
    ),
    "more is printed than the pane shows": Case(
        "def test_it(solution): expect(solution.total(3000), 0)",
        "def total(n): return sum(print(i) or i for i in range(n))",
        "4498500",
    ),
}

NOT_OFFERED = {
    "an input that is too long": (
        "def test_it(solution): expect(solution.total(np.random.default_rng(0).random(5000)), 0)",
        "def total(x): return x.sum()",
    ),
    "a history that is too long": (
        """
        def test_it(solution):
            bag = solution.Bag()
            play(bag, [("append", i) for i in range(9000)])
            expect(len(bag), 0)
        """,
        "class Bag(list): pass",
    ),
    "an endless loop": ("def test_it(solution): solution.f()", "def f():\n    while True: pass"),
    "too much memory": ("def test_it(solution): solution.f()", "def f(): return bytearray(10**10)"),
    "a crash": ("def test_it(solution): solution.f()", "import ctypes\ndef f(): ctypes.string_at(1)"),
    "a missing function": ("def test_it(solution): solution.f()", "def g(): pass"),
    "the clock": (
        "def test_it(solution): expect(solution.f(), 0)",
        "import time\ndef f(): return time.monotonic_ns()",
    ),
    "draws that the test works on": (
        """
        def test_it(solution):
            expect_distribution(solution.roll(1000, np.random.default_rng(0)) // 2, [0.5, 0.5])
        """,
        "def roll(n, rng): return rng.integers(2, size=n)",
    ),
    "a script that hangs where the test did not": (
        "def test_it(solution): expect(solution.f(), 1)",
        """
        import math
        def f():
            while hasattr(math, "called"): pass
            math.called = True
            return 0
        """,
    ),
}
"""Each is a test and the code that fails it."""
