"""The format of a message between the tests and a submission.

A message is a four-byte length, that many bytes of JSON, and then the bytes of its arrays and long texts, in
order. The JSON is a list: the notes, and then values. None, booleans, numbers and short strings stand for
themselves. Anything else is a list that opens with a tag. A mutable container has a number after its tag, so
that it is one object wherever it occurs. Reading a message runs none of its author's code in this process,
and allocates in proportion to its length. `writer.py` and `reader.py` do the work.
"""

import itertools
import json
import math
from sys import get_int_max_str_digits, int_info
from typing import Any, NamedTuple

import numpy as np

from grader.judge.wire.data_types import (
    SCALARS,
)

MAX_BYTES = 32 << 20
MAX_JSON_BYTES = 32 << 20
MAX_ITEMS = 4_000_000
MAX_DEPTH = 100
MAX_INTEGER_BITS = 400_000

LONG_LIST = 64
_JSON_INTEGER_BITS = 2000
"""Python can be set to refuse to print an integer of over 640 digits."""
NUMBERS = SCALARS - {str}
PACKED_LISTS = {float: "d", int: "q"}
DTYPES = {np.dtype(code).str: np.dtype(code) for code in "?bBhHiIqQlLefdFD"}
CODES = {dtype: code for code, dtype in DTYPES.items()}
SCALAR_CODES = {dtype.type: code for dtype, code in CODES.items() if dtype.kind != "c"}
_load_json = json.JSONDecoder().raw_decode
# What `json.dumps` builds anew for each call, which costs more than encoding a short message does.
_dump_json = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, None, json.encoder.encode_basestring_ascii, None, ":", ",", False, False, True
)


class Unsendable(Exception):
    """A value cannot cross. The text is a noun phrase that says what it is."""


class TooLarge(Unsendable):
    pass


class BadMessage(Exception):
    """Bytes that no `Writer` made."""


class Ref(NamedTuple):
    """Stands for a value that is not plain data. `objects.py` defines the kinds."""

    kind: str
    parts: tuple[Any, ...]


def is_table(rows: list[Any], row_type: type) -> bool:
    """Long lists of calls are rows of scalars, and these need no work item by item."""
    return (
        set(map(type, rows)) == {row_type}
        and sum(map(len, rows)) <= MAX_ITEMS
        and SCALARS.issuperset(map(type, itertools.chain.from_iterable(rows)))
    )


def _with_long_integers(node: Any) -> Any:
    """The node with each integer that is too long for JSON in hexadecimal."""
    if type(node) is int and node.bit_length() > _JSON_INTEGER_BITS:
        if node.bit_length() > MAX_INTEGER_BITS:
            raise Unsendable(f"an integer of over {int(MAX_INTEGER_BITS * math.log10(2)):,} digits")
        return ["integer", hex(node)]
    if type(node) is not list:
        return node
    if node[:1] == ["rows"]:
        node = ["list", node[1], *(["tuple", *row] for row in node[2:])]
    return [*map(_with_long_integers, node)]


def _has_too_many_items(header: bytes) -> bool:
    """Parsing makes some 50 bytes of each, so they are counted first."""
    return sum(map(header.count, (b",", b"[", b"{"))) > 2 * MAX_ITEMS


def join(notes: Any, nodes: list[Any], buffers: list[bytes]) -> bytes:
    if get_int_max_str_digits() != int_info.default_max_str_digits:  # The other side could not read more.
        nodes = [*map(_with_long_integers, nodes)]
    try:
        header = "".join(_dump_json([notes, *nodes], 0)).encode()
    except ValueError:
        header = "".join(_dump_json([notes, *map(_with_long_integers, nodes)], 0)).encode()
    if len(header) > MAX_ITEMS and (len(header) > MAX_JSON_BYTES or _has_too_many_items(header)):
        raise TooLarge(f"more than the limit of {MAX_JSON_BYTES >> 20} MiB of data")
    return b"".join([len(header).to_bytes(4, "little"), header, *buffers])


def split(message: bytes) -> tuple[list[Any], int]:
    """The notes followed by the nodes, and where the buffers begin."""
    end = 4 + int.from_bytes(message[:4], "little")
    header = message[4:end]
    if end > len(message) or (end > MAX_ITEMS and (end > 4 + MAX_JSON_BYTES or _has_too_many_items(header))):
        raise BadMessage("the header's length is wrong")
    try:
        nodes = _load_json(header.decode("ascii"))[0]
    except (ValueError, RecursionError) as error:
        raise BadMessage(type(error).__name__) from None
    if type(nodes) is not list or not nodes:
        raise BadMessage("the header is not a list")
    return nodes, end
