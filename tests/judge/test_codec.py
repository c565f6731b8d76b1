import collections
import json
import tracemalloc
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended, StudentError
from grader.judge.client.time_budget import TimeBudget
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.fingerprint import fingerprint
from grader.judge.feedback.render import detail_of, message_of
from grader.judge.submission.explain import ErrorInfo
from grader.judge.wire import codec
from grader.judge.wire.codec import BadMessage, Unsendable, Writer, decode, encode
from grader.testing import expect

seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
numeric = arrays.arrays(
    st.sampled_from(["?", "i1", "u2", "i4", "i8", "u8", "f4", "f8", "c16"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
values = st.recursive(
    scalars
    | st.binary(max_size=5)
    | numeric
    | st.floats().map(np.float64)
    | st.sets(st.integers(), max_size=1),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)
tags = st.sampled_from(
    [
        "array",
        "scalar",
        "list",
        "tuple",
        "rows",
        "dict",
        "set",
        "frozenset",
        "bytes",
        "complex",
        "handle",
        "<f8",
        "|b1",
        "<i8",
        "|O",
    ]
)
headers = st.recursive(
    scalars | tags,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.builds(lambda tag, rest: [tag, *rest], tags, st.lists(inner, max_size=6))
    ),
    max_leaves=12,
)


def message(header, data=b""):
    text = json.dumps(header).encode()
    return len(text).to_bytes(4, "little") + text + data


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
    ("value", "plain"),
    [
        (collections.namedtuple("Pair", "a b")(1, 2), (1, 2)),
        (collections.Counter("aa"), {"a": 2}),
        (collections.deque([1, 2]), [1, 2]),
        (range(2), [0, 1]),
        (Fraction(1, 4), 0.25),
        (np.longdouble(0.5), np.float64(0.5)),
        (np.str_("a"), "a"),
        (np.array([1, 2], dtype=object), [1, 2]),
        (np.array([1.0], dtype=">f8"), np.array([1.0])),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), np.array([1.0, np.nan])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_types_become_plain(value, plain):
    writer = Writer(codec.simplify)
    assert repr(decode(writer.finish([writer.pack(value)]))) == repr([plain])


def test_limits_are_refused_by_name():
    doubling = [0]
    for _ in range(30):
        doubling = [doubling, doubling]
    for value, words in [
        (doubling, "items"),
        ("x" * (33 << 20), "32 MiB"),
        (10**5000, "digits"),
        (object(), "object"),
    ]:
        with pytest.raises(Unsendable, match=words):
            encode(value)


HOSTILE = {
    "deep": (200_000).to_bytes(4, "little") + b"[" * 200_000,
    "huge array": message([["array", "<f8", [2**24, 2**24]]]),
    "huge empty array": message([["array", "<f8", [2**24, 2**24, 0]]]),
    "objects": message([["array", "|O", [1]]], b"\1" * 8),
    "negative size": message([["bytes", -4]]),
    "one buffer used twice": message([["bytes", 4], ["bytes", 4]], b"1234"),
    "colliding keys": message([["set", *(n * (2**61 - 1) for n in range(20_000))]]),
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


class Liar:
    """A channel that loads, and then gives one reply of the test's choosing."""

    def __init__(self, reply, seconds=0.0):
        self.replies = [(encode(["f"], None, None, None), 0.0), (reply, seconds)]

    def exchange(self, request, seconds, serve, timed=False):
        return self.replies.pop(0)

    def close(self):
        pass


troubles = st.tuples(
    st.sampled_from(["exception", "memory", "missing", "changed", "syntax", "timeout", "?"]),
    st.text(),
    st.text(),
    st.lists(st.tuples(st.integers(), st.text()) | values).map(tuple),
    st.lists(st.sampled_from(["ValueError", "KeyboardInterrupt", "OSError", "SyntaxError", "int"])).map(
        tuple
    ),
    st.none() | st.integers(),
)
states = st.lists(st.tuples(*[st.integers()] * 5), min_size=1, max_size=1)
outputs = st.tuples(st.text(), st.integers(), st.text())
replies = (
    st.builds(message, st.lists(headers, max_size=5), st.binary(max_size=64))
    | st.builds(encode, values, st.none(), st.none() | states | values, st.none() | outputs | values)
    | st.builds(encode, troubles | values, st.none() | states, st.none() | outputs)
    | st.binary(max_size=40)
)


@settings(seeded, max_examples=400)
@given(replies)
def test_any_reply_is_the_submissions_failure_and_can_be_reported(reply):
    connection = Connection("def f(rng): ...", lambda: Liar(reply), TimeBudget(2), 512)
    with pytest.raises((Ended, StudentError, AssertionError)) as caught:
        expect(connection.solution.f(np.random.default_rng(0)), [0.123, 4.56])
    failure = Failure.of(caught.value, connection)
    assert failure.status != "passed"
    assert (message_of(detail_of(failure, connection.code)) + connection.output.text()).encode() is not None
    json.dumps(fingerprint(failure, 0, 0), allow_nan=False)


def test_running_out_of_memory_as_the_time_ends_is_reported_as_memory():
    reply = encode(tuple(ErrorInfo("memory", "")), None, None)
    connection = Connection("def f(): ...", lambda: Liar(reply, seconds=2.1), TimeBudget(2), 512)
    with pytest.raises(Ended) as caught:
        connection.solution.f()
    assert caught.value.status == "memory"
