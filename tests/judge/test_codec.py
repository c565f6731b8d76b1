import collections
import datetime
import tracemalloc
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.wire.codec import BadMessage, Unsendable
from grader.judge.wire.reader import decode
from grader.judge.wire.writer import encode
from tests.judge.messages import message, seeded, values


@seeded
@given(values)
def test_values_come_back_the_same(value):
    (copy,) = decode(encode(value))
    assert repr(copy) == repr(value)
    assert encode(copy) == encode(value)


def test_rows_of_scalars_come_back_as_tuples():
    rows = [("update", 1, 2.0), ("total",), ()]
    assert decode(encode(rows)) == [rows]


def test_strided_arrays_keep_their_values():
    array = np.arange(12.0).reshape(3, 4).T[::2]
    (copy,) = decode(encode(array))
    assert copy.tolist() == array.tolist()
    assert copy.flags.writeable


@pytest.mark.parametrize(
    "value",
    [
        collections.Counter("aa"),
        collections.deque([1, 2], 3),
        range(2),
        Fraction(1, 4),
        Decimal("0.10"),
        datetime.datetime(2020, 2, 29, tzinfo=datetime.UTC),
        np.str_("a"),
        np.array([1, [2]], dtype=object),
        np.array([1.0], dtype=">f8"),
        np.ma.array([1.0, 2.0], mask=[0, 1]),
        [0.5] * 100,
        [2**70] * 100,
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_types_keep_their_type(value):
    assert repr(decode(encode(value))) == repr([value])


def test_a_container_that_occurs_twice_is_one_object():
    row = [1]
    first, [second] = decode(encode(row, [row]))
    assert first is second


def test_limits_are_refused_by_name():
    doubling = [0]
    for _ in range(30):
        doubling = [doubling, doubling]
    for value, words in [
        (doubling, "items"),
        ("x" * (33 << 20), "32 MiB"),
        (10**200_000, "digits"),
        (object(), "object"),
    ]:
        with pytest.raises(Unsendable, match=words):
            encode(value)


HOSTILE = {
    "deep": (200_000).to_bytes(4, "little") + b"[" * 200_000,
    "huge array": message({}, [["array", 1, "<f8", [2**24, 2**24]]]),
    "huge empty array": message({}, [["array", 1, "<f8", [2**24, 2**24, 0]]]),
    "huge empty array of objects": message({}, [["objects", 1, ["tuple", 2**24, 2**24, 0]]]),
    "pointers": message({}, [["array", 1, "|O", [1]]], b"\1" * 8),
    "pointers in a field": message({}, [["array", 1, [["a", "|O", []]], [1]]], b"\1" * 8),
    "negative size": message({}, [["bytes", -4]]),
    "one buffer used twice": message({}, [["bytes", 4], ["bytes", 4]], b"1234"),
    "colliding keys": message({}, [["set", 1, *(n * (2**61 - 1) for n in range(20_000))]]),
    "a list that doubles": message(
        {}, [["list", 0, 0], *(["list", n + 1, ["same", n], ["same", n]] for n in range(60))]
    ),
    "a list that holds itself": message({}, [["list", 1, ["same", 1]]]),
    "short": b"\xff\xff",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_messages_are_refused_in_little_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(BadMessage):
            decode(HOSTILE[name])
        assert tracemalloc.get_traced_memory()[1] < 100_000 + 20 * len(HOSTILE[name])
    finally:
        tracemalloc.stop()


@seeded
@given(values, st.data())
def test_damaged_messages_decode_or_are_refused(value, data):
    damaged = bytearray(encode(value))
    for _ in range(data.draw(st.integers(1, 3))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with suppress(BadMessage):
        assert type(decode(bytes(damaged))) is list
