"""Data crosses as a copy of the same type, in both directions."""

import collections
import datetime as dt
from decimal import Decimal
from fractions import Fraction

import numpy as np

NAMES = {"np": np, "dt": dt, "Decimal": Decimal, "Fraction": Fraction, **vars(collections)}


def crosses(solution, *sources):
    """Each expression's value is the same whichever side makes it and whichever side looks at it."""
    for source in sources:
        value = eval(source, NAMES)
        assert solution.describe(value) == (type(value).__name__, repr(value)), source
        for got in (solution.build(source), solution.same(value)):
            assert (type(got), repr(got)) == (type(value), repr(value)), source
            if isinstance(value, np.ndarray):
                assert (got.dtype, got.shape) == (value.dtype, value.shape), source


def test_constants(solution):
    crosses(solution, "None", "True", "False", "[0, False, 0.0, 1, True, 1.0]")


def test_integers(solution):
    crosses(solution, *(f"{sign}2**{n} + {d}" for sign in "+-" for n in (31, 53, 63, 64) for d in (-1, 0, 1)))


def test_huge_integers(solution):
    for n in (10**5000, -(7**40_000)):
        assert solution.same([n]) == [n]
    assert solution.total([10**5000, 1]) - 10**5000 == 1


def test_floats(solution):
    crosses(solution, "0.1", "-0.0", "5e-324", "1e308", "float('nan')", "[float('inf'), -float('inf')]")


def test_complex(solution):
    crosses(solution, "1 + 2j", "complex(-0.0, float('inf'))", "[1j, 2]")


def test_text(solution):
    crosses(solution, "''", r"'a\0\r\n'", "'é😀'", r"'\ud800'")


def test_bytes(solution):
    crosses(solution, "b''", "bytes(range(256))", "bytearray(b'ab')")


def test_containers(solution):
    crosses(solution, "[]", "()", "{}", "set()", "[(1,), [2, {3}], frozenset({4})]", "{'b': 1, 'a': 2}")


def test_keys(solution):
    crosses(solution, "{1: 0, '1': 0, (1, 2): 0, None: 0, 2.5: 0, frozenset({1}): 0, Fraction(1, 3): 0}")


def test_long_lists_of_mixed_numbers(solution):
    crosses(solution, "[1] * 500 + [True]", "[1.0] * 500 + [1]", "[1] * 500 + [2**70]", "(0.5,) * 500")


def test_fractions(solution):
    crosses(solution, "Fraction(-1, 3)", "Fraction(2)", "Fraction(1, 10**40)")


def test_decimals(solution):
    crosses(solution, "Decimal('1.10')", "Decimal('-0')", "Decimal('NaN')", "Decimal('1.' + '3' * 60)")


def test_dates_and_times(solution):
    crosses(
        solution, "dt.date(2020, 2, 29)", "dt.time(1, 2, 3, 4)", "dt.timedelta(-1, 2, 3)", "dt.datetime.max"
    )


def test_time_zones(solution):
    crosses(
        solution,
        "dt.datetime(2020, 1, 2, tzinfo=dt.UTC)",
        "dt.datetime(2020, 1, 2, fold=1, tzinfo=dt.timezone(dt.timedelta(hours=5.5), 'IST'))",
    )


def test_ranges(solution):
    crosses(solution, "range(0)", "range(9, 0, -2)", "range(10**20, 10**20 + 3)")


def test_deques(solution):
    crosses(solution, "deque()", "deque([1, [2]], maxlen=3)")


def test_counters_and_ordered_dicts(solution):
    crosses(solution, "Counter('abca')", "Counter(a=0, b=-1)", "OrderedDict(b=1, a=2)")


def test_default_dicts(solution):
    crosses(solution, "defaultdict(list, a=[1])", "defaultdict(int)", "defaultdict(None, a=1)")


def test_a_default_dict_with_the_submissions_factory(solution):
    groups = solution.groups()
    assert groups == {"a": "some"}
    assert groups["b"] == "none"


def test_a_default_dict_with_the_tests_factory(solution):
    assert solution.look_up(collections.defaultdict(lambda: 4, a=1), "a") == 1


def test_the_submissions_named_tuples(solution):
    pair = solution.Pair(1, right=[2])
    assert pair == (1, [2])
    assert (pair.left, pair._fields, repr(pair)) == (1, ("left", "right"), "Pair(left=1, right=[2])")
    assert solution.left_of(pair._replace(left=5)) == 5
    assert solution.Step(3)._asdict() == {"state": 3, "reward": 0.0}


def test_a_named_tuple_is_of_its_class(solution):
    assert isinstance(solution.Pair(1, 2), solution.Pair)
    assert isinstance(solution.Pair(1, 2), tuple)


def test_the_tests_named_tuples(solution):
    hand = collections.namedtuple("Hand", "left right")(1, 2)
    assert solution.left_of(hand) == 1
    assert solution.describe(hand) == ("Hand", "Hand(left=1, right=2)")
    assert solution.same(hand).right == 2


def test_numpy_scalars(solution):
    kinds = ["bool_", "int8", "uint64", "int64", "float16", "float32", "float64", "complex64", "complex128"]
    crosses(solution, *(f"np.{kind}(1)" for kind in kinds), "np.str_('a')")


def test_arrays_of_numbers(solution):
    crosses(solution, *(f"np.arange(6).reshape(2, 3).astype('{kind}')" for kind in "?bBhHfdeFD"))


def test_shapes_and_layouts(solution):
    grid = "np.arange(6.0).reshape(2, 3)"
    crosses(solution, "np.array(2.5)", "np.zeros((0, 3))", f"{grid}.T", f"{grid}[::-1, ::2]")
    crosses(solution, "np.broadcast_to(1.0, (2, 2))")


def test_arrays_of_strings(solution):
    crosses(solution, "np.array([['a', 'héllo']])", "np.array([b'a', b'bc'])")


def test_arrays_of_dates(solution):
    crosses(solution, "np.array(['2020-01-02', 'NaT'], 'datetime64[D]')", "np.timedelta64(3, 's')")


def test_arrays_of_objects(solution):
    crosses(solution, "np.array([1, 'a', None], dtype=object)")


def test_built_in_types_and_dtypes_as_arguments(solution):
    assert [solution.same(kind) for kind in (int, list, np.float32)] == [int, list, np.float32]
    assert solution.same(np.dtype("f4")) == np.dtype("f4")


def test_a_result_can_be_written_to(solution):
    array = solution.build("np.zeros(2)")
    array += 1
    assert array.tolist() == [1, 1]


def test_aliases_among_arguments(solution):
    for value in ([1], {"a": 1}, {1}, np.zeros(2)):
        assert solution.identical(value, value) is True
        assert solution.identical(value, value.copy()) is False
        assert solution.rows_are_shared([value, value]) is True


def test_aliases_in_a_result(solution):
    rows = solution.shared_rows()
    assert rows[0] is rows[1]


def test_a_generators_state_comes_back(solution):
    rng = np.random.default_rng(5)
    expected = np.random.default_rng(5).random(3).tolist()
    assert [solution.draw(rng), rng.random(), solution.draw(rng)] == expected


def test_a_million_integers(solution):
    assert solution.total(list(range(10**6))) == 499_999_500_000
    assert solution.count_to(10**6) == list(range(10**6))


def test_a_million_floats(solution):
    assert solution.total([0.5] * 10**6) == 500_000


def test_a_large_array(solution):
    array = np.arange(2e6)
    assert np.array_equal(solution.same(array), array)
