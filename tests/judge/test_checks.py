import numpy as np
import pytest

from grader.judge.client.errors import CheckFailed, Comparison
from grader.judge.feedback.relations import relation
from grader.judge.feedback.show import show, source
from grader.judge.wire.output import KEPT, Transcript
from grader.testing import as_array, expect, expect_distribution, expect_integer, unpack

LONG = np.linspace(1, 2, 100)


@pytest.mark.parametrize(
    ("got", "expected", "options"),
    [
        ((1, 2.0000001), [1, 2], {}),
        (np.float32(0.1), 0.1, {}),
        (np.array(3), 3.0, {}),
        (LONG * (1 + 9e-7), LONG, {}),
        (1e-13, 0.0, {"terms": 1}),
        ([1e-13, 1e-5], [0, 0], {"terms": np.array([1, 1e8])}),
        ([[1.0, 2.0], np.True_], ([1, 2], True), {}),
        ([np.ones(2), np.ones((1, 3))], [np.ones(2), np.ones((1, 3))], {}),
        ({"a": [1.0]}, {"a": np.ones(1)}, {}),
        (["a", None], ["a", None], {}),
        ([np.inf], [np.inf], {}),
        (10**30, 1e30, {}),
        ([], np.zeros(0), {}),
    ],
)
def test_equal_values_pass(got, expected, options):
    assert expect(got, expected, **options) is None


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (1.000002, 1, "wrong"),
        (LONG * (1 + 2e-6), LONG, "100 of 100"),
        (2e-16, 1e-16, "wrong"),
        (1e-300, 0, "wrong"),
        (5.0, np.inf, "wrong"),
        (np.full(50, 5.0), np.full(50, np.inf), "wrong"),
        (np.inf, 5.0, "infinity"),
        ([1, np.nan], [1, 2], "NaN"),
        (np.where(LONG > 1.5, np.nan, LONG), LONG, "NaN"),
        ([1.0], 1, r"shape \(1,\)"),
        (1.0, [1], r"shape \(\).*shape \(1,\)"),
        ("1", 1, "str"),
        (1 + 0j, 1, "complex"),
        (10**400, 1, "int"),
        ([1, [2]], [1, 2], "list of 2"),
        (np.uint8([255]), [-1], "wrong"),
        ((1, 2, 3), (1, 2), "tuple of 2"),
        (None, (1, 2), "returned None"),
        ({"a": 1}, {"b": 1}, "wrong"),
        ({"a": 1}, {"a": 2}, "wrong"),
        (np.array([1, 2]), "a", "array"),
        (0, None, "None"),
    ],
)
def test_different_values_fail_and_say_how(got, expected, words):
    with pytest.raises(CheckFailed, match=words):
        expect(got, expected)


def test_integers_are_exact_and_of_an_integer_type():
    expect_integer(np.uint8(3), 3)
    expect_integer((1, np.int32(2)), np.array([1, 2]))
    expect_integer(10**30, 10**30)
    for got, expected, words in [
        (3.0, 3, "integer type"),
        (True, 1, "integer type"),
        ([1.0], [1], "integer type"),
        (10**9 + 1, 10**9, "wrong"),
        (10**30 + 1, 10**30, "wrong"),
        ([3], 3, "shape"),
    ]:
        with pytest.raises(CheckFailed, match=words):
            expect_integer(got, expected)


def test_as_array_and_unpack_check_before_they_convert():
    assert as_array([1, 2], (2,)).dtype == np.float64
    assert unpack([1, 2], 2) == [1, 2]
    for check in (
        lambda: as_array([np.nan], (1,)),
        lambda: as_array([1.0], (1,), integer=True),
        lambda: unpack("ab", 2),
    ):
        with pytest.raises(CheckFailed):
            check()


def test_right_samplers_pass():
    probs = np.array([0.5, 0, 0.3, 0.1999, 0.0001])
    for seed in range(200):
        rng = np.random.default_rng(seed)
        assert expect_distribution(rng.choice(5, size=2000, p=probs), probs) is None
    stratified = np.searchsorted(np.cumsum(probs), (np.arange(500) + rng.random(500)) / 500)
    expect_distribution(stratified, probs)
    expect_distribution([0] * 50, [1.0])


@pytest.mark.parametrize(
    ("draws", "probs", "words"),
    [
        ([0] * 5500 + [1] * 4500, [0.5, 0.5], "55.00%"),
        ([0] * 9999 + [1], [1, 0], "never"),
        ([0, 2] * 50, [0.5, 0.5], "outside"),
        ([0, -1] * 50, [0.5, 0.5], "outside"),
        ([0.0, 1.0], [0.5, 0.5], "integer"),
        ([0, [1]], [0.5, 0.5], "list"),
        ([0], [0.5, 0.5], "at least 50"),
        (np.repeat(range(100), [110] * 50 + [90] * 50), [0.01] * 100, "0 to 49"),
    ],
)
def test_wrong_samplers_fail(draws, probs, words):
    with pytest.raises(CheckFailed, match=words):
        expect_distribution(draws, probs)


def compared(got, expected):
    return Comparison(np.array(got), np.array(expected), np.array(got) != np.array(expected))


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        ([2, 4, 10], [1, 2, 5], "times 2"),
        ([0, 1, 4], [1, 2, 5], "minus 1"),
        ([-3, 2], [3, -2], "negated"),
        ([5, 2, 1], [1, 2, 5], "reversed"),
        ([0, 1, 2, 5], [1, 2, 5, 7], "too late"),
        ([2, 5, 7, 7], [1, 2, 5, 7], "too early"),
    ],
)
def test_relations_are_named(got, expected, words):
    assert words in relation([compared(got, expected)])


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (6, 3),
        (-3, 3),
        ([2, 2], [1, 1]),
        ([0, 0], [1, 2]),
        ([1, 4, 9], [1, 2, 3]),
        ([0, 2, 0, 2], [1, 3, 1, 3]),
        ([2, 6, 2], [1, 3, 1]),
        ([2, 1], [1, 2]),
        ([0, 0, 1, 0], [0, 1, 0, 0]),
        ([1.5, 1e17, 2e17], [0.5, 1e17, 2e17]),
    ],
)
def test_coincidences_are_not_relations(got, expected):
    assert relation([compared(got, expected)]) is None


def test_single_numbers_show_a_relation_together():
    assert "times 0.5" in relation([compared(1, 2), compared(3, 6), compared(5, 10)])
    assert relation([compared(1, 2), compared(3, 6), compared(5, 11)]) is None
    assert relation([compared(1, 2), compared(3, 6), compared(1, 2)]) is None


def test_whole_numbers_have_a_constant_offset_only_if_they_are_never_right():
    low = [compared(0, 1), compared(2, 3), compared(6, 7)]
    assert "minus 1" in relation(low)
    assert relation(low, is_ever_right=True) is None


def test_a_long_array_is_shown_around_its_first_difference():
    values = np.arange(1000.0)
    shown = show(values, values == 500)
    assert shown.shape == "(1000,)"
    assert [shown.text[start:end] for start, end in shown.marks] == ["500.0"]
    assert shown.text.startswith("[…, 498.0")


def test_arguments_can_be_pasted():
    value = (
        np.array([[0.1, 1 / 3]]),
        [np.array([True]), np.float32([2])],
        np.int64(3),
        -np.inf,
        "a'",
        np.zeros(0, int),
    )
    assert repr(eval(source(value, {}))) == repr((*value[:2], 3, *value[3:]))


def test_a_transcript_counts_what_it_leaves_out():
    text = "".join(f"{n}\n" for n in range(20_000))
    whole = Transcript()
    for start in range(0, len(text), 9000):
        part = Transcript()
        for at in range(start, start + 9000, 300):
            part.add(text[at : at + 300])
        whole.extend(*part.parts())
    assert whole.parts() == (text[:KEPT], len(text) - 2 * KEPT, text[-KEPT:])


@pytest.mark.parametrize(
    ("got", "expected"),
    [(2_000_003, 2_000_004), ([10**7 + 1, 10**7], [10**7, 10**7 + 1]), ([1, 10**25 + 1], [1, 10**25])],
)
def test_integers_are_compared_exactly_unless_a_tolerance_is_given(got, expected):
    with pytest.raises(AssertionError, match="wrong"):
        expect(got, expected)
    expect(got, expected, rel=1e-6)
    expect(np.array(got, float), expected)
    expect(expected, expected)


def test_a_list_of_the_wrong_length_is_called_a_list():
    with pytest.raises(AssertionError, match="a list of length 0, and should have length 2"):
        expect([], [1, 2])
