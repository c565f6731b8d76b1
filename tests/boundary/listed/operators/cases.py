"""Operators and the built-in functions that call special methods."""

import math
import operator

import pytest

BINARY = ["add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow"]
BINARY += ["lshift", "rshift", "and", "or", "xor"]


@pytest.mark.parametrize("name", BINARY)
def test_binary(solution, name):
    apply = getattr(operator, f"__{name}__")
    assert apply(solution.Trace("a"), solution.Trace("b")) == (name, "a", "b")
    assert apply(solution.Trace("a"), 2) == (name, "a", 2)


@pytest.mark.parametrize("name", BINARY)
def test_reflected(solution, name):
    assert getattr(operator, f"__{name}__")(2, solution.Trace("a")) == (f"r{name}", "a", 2)


@pytest.mark.parametrize("name", BINARY)
def test_in_place(solution, name):
    assert getattr(operator, f"__i{name}__")(solution.Trace("a"), 2) == (f"i{name}", "a", 2)


def test_unary(solution):
    a = solution.Trace("a")
    assert [-a, +a, abs(a), ~a] == [("neg", "a"), ("pos", "a"), ("abs", "a"), ("invert", "a")]


def test_divmod_and_modular_power(solution):
    a = solution.Trace("a")
    assert [divmod(a, 2), divmod(2, a)] == [("divmod", "a", 2), ("rdivmod", "a", 2)]
    assert pow(a, 2, 5) == ("pow", "a", 2, 5)


def test_rounding(solution):
    a = solution.Trace("a")
    assert [round(a), round(a, 2)] == [("round", "a"), ("round", "a", 2)]
    assert [math.floor(a), math.ceil(a), math.trunc(a)] == [("floor", "a"), ("ceil", "a"), ("trunc", "a")]


def test_in_place_keeps_the_object(solution):
    shelf = alias = solution.Shelf(1)
    shelf += [2]
    assert shelf is alias
    assert alias.items == [1, 2]


def test_in_place_falls_back_to_a_new_object(solution):
    money = alias = solution.Money(1)
    money += solution.Money(2)
    assert (money.cents, alias.cents) == (3, 1)


def test_not_implemented_tries_the_other_side(solution):
    assert (solution.Money(3) + solution.Tax()).cents == 6


def test_unsupported_operators_raise_type_error(solution):
    money, plain = solution.Money(1), solution.Plain()
    for apply, *operands in [
        (operator.add, money, "a"),
        (operator.sub, money, money),
        (operator.lt, plain, plain),
        (operator.neg, plain),
        (operator.getitem, plain, 0),
        (len, plain),
        (iter, plain),
        (int, plain),
        (plain,),
    ]:
        with pytest.raises(TypeError):
            apply(*operands)


@pytest.mark.parametrize(
    "compare", [getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
)
def test_comparisons(solution, compare):
    for a, b in [(1, 1), (1, 2), (2, 1)]:
        assert compare(solution.Money(a), solution.Money(b)) is compare(a, b)


def test_equality_defaults_to_identity(solution):
    plain = solution.Plain()
    assert plain == plain
    assert plain != solution.Plain()


def test_an_object_differs_from_unrelated_data(solution):
    assert solution.Money(5) != 5
    assert solution.Money(5) not in [None, "5"]


def test_equality_called_by_name(solution):
    assert solution.Money(5).__eq__(solution.Money(5)) is True
    assert solution.Money(5).__eq__(5) is NotImplemented


def test_objects_inside_data_are_compared(solution):
    assert {"a": [solution.Money(1)]} == {"a": [solution.Money(1)]}
    assert [solution.Money(1), solution.Money(2)].index(solution.Money(2)) == 1


def test_sorted_max_and_sum(solution):
    amounts = [solution.Money(cents) for cents in (3, 1, 2)]
    assert [money.cents for money in sorted(amounts)] == [1, 2, 3]
    assert max(amounts) is amounts[0]
    assert sum(amounts) == solution.Money(6)


def test_hash(solution):
    assert hash(solution.Money(12)) == 12
    assert len({solution.Money(1), solution.Money(1), solution.Money(2)}) == 2
    assert {solution.Money(1): "a"}[solution.Money(1)] == "a"


def test_unhashable(solution):
    with pytest.raises(TypeError):
        hash(solution.Shelf())


def test_truth(solution):
    things = [solution.Money(0), solution.Money(1), solution.Shelf(), solution.Shelf(0), solution.Plain()]
    assert [bool(thing) for thing in things] == [False, True, False, True, True]


def test_conversions(solution):
    money = solution.Money(250)
    assert (int(money), float(money), complex(money), bytes(money)) == (2, 2.5, 250 + 1j, b"money")


def test_index(solution):
    assert "abc"[solution.Position(1)] == "b"


def test_text(solution):
    money = solution.Money(250)
    assert (str(money), repr(money), str([money])) == ("$2.50", "Money(250)", "[Money(250)]")
    assert f"{money} {money!r} {money:>6.1f}" == "$2.50 Money(250)    2.5"


def test_items(solution):
    shelf = solution.Shelf(1, 2, 3, 4)
    shelf[0] = 9
    del shelf[1]
    assert (len(shelf), shelf[0], shelf[-1]) == (3, 9, 4)
    with pytest.raises(IndexError):
        shelf[3]


def test_slices(solution):
    shelf = solution.Shelf(1, 2, 3, 4)
    shelf[1:3] = [7]
    assert shelf[::-1] == [4, 7, 1]
    assert solution.Evens()[1:, ..., None] == "(slice(1, None, None), Ellipsis, None)"


def test_the_sequence_protocol(solution):
    shelf = solution.Shelf(1, 2)
    first, second = shelf
    assert (first, second, list(reversed(shelf)), 2 in shelf, 3 in shelf) == (1, 2, [2, 1], True, False)


def test_contains_and_reversed(solution):
    evens = solution.Evens()
    assert (4 in evens, 5 in evens, list(reversed(evens))) == (True, False, [4, 2, 0])


def test_call(solution):
    assert solution.Evens()(3, start=1) == 7


def test_callable(solution):
    assert [callable(x) for x in (solution.Evens(), solution.Plain, solution.Plain())] == [True, True, False]


def test_with(solution):
    door = solution.Door()
    with door as entered:
        assert entered is door
        assert door.events == ["open"]
    assert door.events == ["open", (None, None)]


def test_with_sees_the_tests_exception(solution):
    door, error = solution.Door(), ValueError("draught")
    with pytest.raises(ValueError) as caught, door:
        raise error
    assert caught.value is error
    assert door.events == ["open", ("ValueError", ("draught",))]


def test_with_swallows_the_submissions_exception(solution):
    with solution.Door(("KeyError",)) as door:
        door.jam()
    assert door.events == ["open", ("KeyError", ("jammed",))]


def test_with_a_generator(solution):
    door = solution.Door()
    with solution.opened(door) as value:
        assert (value, door.events) == (7, ["before"])
    assert door.events == ["before", "after"]
