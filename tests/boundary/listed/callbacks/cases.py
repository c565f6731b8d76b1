"""The submission may call a test's functions, and use the public members of its objects."""

import functools
import io
import itertools
import math
import operator
import random
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest


class Account:
    currency = "EUR"

    def __init__(self):
        self.owner, self._balance = "Al", 0

    def deposit(self, amount):
        self._balance += amount

    @property
    def balance(self):
        return self._balance


class Sized:
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return [1, 2][index]

    def __str__(self):
        return "sized"

    def __add__(self, other):
        return "add"

    def __radd__(self, other):
        return "radd"


@dataclass(frozen=True, order=True)
class Card:
    rank: int


class Mine(KeyError):
    pass


def throw(error):
    raise error


def test_a_key_function(solution):
    assert solution.order(["bb", "a", "ccc"], key=lambda word: -len(word)) == ["ccc", "bb", "a"]


def test_arguments_and_result(solution):
    assert solution.call(lambda *a, **k: (a, k), 1, [2], x={3}) == ((1, [2]), {"x": {3}})
    assert solution.call(lambda x: x * 2, np.ones(2)).tolist() == [2, 2]


def test_library_functions(solution):
    for function, argument, expected in [
        (len, "ab", 2),
        (math.sqrt, 4, 2),
        (np.abs, -1, 1),
        (np.mean, [1, 3], 2),
        (str.upper, "a", "A"),
        (int, "7", 7),
        (operator.itemgetter(1), "ab", "b"),
        (functools.partial(pow, 2), 3, 8),
    ]:
        assert solution.call(function, argument) == expected


def test_a_bound_method(solution):
    seen = []
    solution.call(seen.append, 1)
    assert seen == [1]


def test_a_callback_is_kept_for_later(solution):
    assert solution.Box(lambda x: x + 1).apply(2) == 3
    assert solution.compose(lambda x: x + 1, lambda x: x * 2)(5) == 11


def test_references_keep_their_identity(solution):
    for thing in (Account(), throw, object()):
        assert solution.same([thing])[0] is thing
        assert solution.Box(thing).value is thing
        assert solution.identical(thing, thing) is True


def test_a_callback_gets_the_submissions_object(solution):
    box = solution.Box(4)
    assert box.visit(lambda seen: (seen is box, seen.value)) == (True, 4)


def test_a_callback_returns_a_function(solution):
    assert solution.fold(lambda f, x: f(x), [1, 2], lambda a: lambda b: a + b) == 3


def test_nested_callbacks(solution):
    def factorial(n):
        return 1 if n == 0 else n * solution.call(factorial, n - 1)

    assert factorial(10) == math.factorial(10)


def test_thousands_of_callbacks(solution):
    assert solution.fold(lambda a, b: a + b, range(3000), 0) == sum(range(3000))


def test_the_submission_catches_a_callbacks_exception(solution):
    assert solution.rescue(lambda: throw(KeyError("k"))) == ("KeyError", ("k",))
    assert solution.rescue(lambda: throw(Mine("k"))) == ("Mine", ("k",))
    assert solution.rescue(lambda: throw(solution.Stop(1))) == ("Stop", (1,))


def test_a_callbacks_exception_comes_back_out(solution):
    error = Mine("k")
    with pytest.raises(Mine) as caught:
        solution.call(throw, error)
    assert caught.value is error


def test_an_exception_passes_through_a_callback(solution):
    assert solution.rescue(lambda: solution.stop()) == ("Stop", ("now",))


def test_a_decorator(solution):
    @solution.counted
    def add(a, b=1):
        return a + b

    assert (add(1), add(1, b=5), add.calls) == (2, 6, 2)


def test_a_decorator_keeps_the_name(solution):
    @solution.counted
    def add(a, b):
        """Adds."""

    assert (add.__name__, add.__doc__) == ("add", "Adds.")


def test_a_decorated_function_recurses(solution):
    calls = []

    @solution.memoized
    def fibonacci(n):
        calls.append(n)
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    assert (fibonacci(12), len(calls)) == (144, 13)


def test_the_tests_iterators_are_lazy(solution):
    for numbers in (itertools.count(), (n for n in range(9)), iter([0, 1, 2, 3])):
        assert solution.take(numbers, 3) == [0, 1, 2]
        assert next(numbers) == 3


def test_public_members(solution):
    account = Account()
    assert solution.use(account) == (5, False, "EUR")
    assert (account.balance, account.owner) == (5, "Bo")


def test_operators(solution):
    assert solution.measure(Sized()) == (2, 2, True, [1, 2], True, "sized", "add", "radd")


def test_comparison_and_hash(solution):
    assert solution.order([Card(2), Card(1)]) == [Card(1), Card(2)]
    assert solution.distinct([Card(1), Card(1), Card(2)]) == 2


def test_a_stream(solution):
    stream = io.StringIO("text")
    assert solution.read_inside(stream) == "text"
    assert stream.closed


def test_a_namespace(solution):
    service = SimpleNamespace(status="up", mail=SimpleNamespace(send=lambda text, urgent: None))
    assert solution.notify(service) == "up"


def test_a_random_number_generator(solution):
    rng, twin = random.Random(1), random.Random(1)
    assert [solution.call(rng.random), rng.random()] == [twin.random(), twin.random()]


def test_a_mock_function(solution):
    function = mock.Mock(side_effect=[1, KeyError("k")])
    assert solution.call(function, "a", b=2) == 1
    assert solution.rescue(function) == ("KeyError", ("k",))
    assert function.call_args_list == [mock.call("a", b=2), mock.call()]


def test_a_mock_object(solution):
    service = mock.Mock(status="up")
    assert solution.notify(service) == "up"
    assert service.mock_calls == [mock.call.mail.send("hello", urgent=True)]


def test_a_magic_mock(solution):
    manager = mock.MagicMock()
    manager.__enter__.return_value.read.return_value = "text"
    assert solution.read_inside(manager) == "text"
    manager.__exit__.assert_called_once_with(None, None, None)
