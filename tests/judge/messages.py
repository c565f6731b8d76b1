"""Strategies for the values that cross the boundary, and a way to write a message by hand."""

import json
from collections import Counter, deque

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
values = st.recursive(
    scalars
    | st.binary(max_size=5)
    | arrays.arrays(
        st.sampled_from(["?", "i1", "u2", "i4", "i8", "u8", "f4", "f8", "c16", "U2", "M8[D]"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
    )
    | st.floats().map(np.float64)
    | st.sets(st.integers(), max_size=1)
    | st.fractions()
    | st.decimals()
    | st.datetimes()
    | st.timedeltas()
    | st.text(max_size=3).map(Counter),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.lists(inner).map(deque)
        | st.dictionaries(st.text(max_size=3), inner)
    ),
    max_leaves=8,
)


def message(notes, nodes, data=b""):
    text = json.dumps([notes, *nodes]).encode()
    return len(text).to_bytes(4, "little") + text + data
