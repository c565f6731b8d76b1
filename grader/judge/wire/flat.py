"""A quick writer and reader for the usual message, which holds a few numbers, small arrays and short lists.

The format is the codec's own, so either side may use either. Each function gives up on anything else.
Most of a short call's cost is the number of Python steps that it takes, and these take few.
"""

from collections.abc import Iterator, Sequence
from operator import index
from sys import intern
from typing import Any

import numpy as np

from grader.judge.wire.codec import CODES, DTYPES, NUMBERS, SCALAR_CODES

_MAX_VALUES = 32
_MAX_SIZE = 1000
"""Of a string or a list."""
_MAX_ARRAY_BYTES = 1 << 20
_MAX_ARRAYS = 16
_MAX_DEPTH = 2


def pack(
    values: Sequence[Any],
    numbers: Iterator[int],
    containers: dict[int, Any],
    buffers: list[bytes],
    depth: int = 0,
) -> list[Any] | None:
    """The nodes, or None. It fills `containers` and `buffers`."""
    if len(values) > _MAX_VALUES:
        return None
    nodes = []
    for value in values:
        kind = type(value)
        if kind in NUMBERS:
            nodes.append(value)
        elif kind is np.ndarray:
            if not (code := CODES.get(value.dtype)) or value.nbytes > _MAX_ARRAY_BYTES:
                return None
            containers[number := next(numbers)] = value
            buffers.append(value.tobytes())
            nodes.append(["array", number, code, value.shape])
        elif kind is str and len(value) <= _MAX_SIZE:
            nodes.append(value)
        elif code := SCALAR_CODES.get(kind):
            nodes.append(["scalar", code, value.item()])
        elif kind is list and len(value) <= _MAX_SIZE and NUMBERS.issuperset(map(type, value)):
            containers[number := next(numbers)] = value
            nodes.append(["list", number, *value])
        elif kind is tuple and depth < _MAX_DEPTH:
            if (parts := pack(value, numbers, containers, buffers, depth + 1)) is None:
                return None
            nodes.append(["tuple", *parts])
        else:
            return None
        if len(buffers) > _MAX_ARRAYS:
            return None
    if len(containers) > 1 and len({*map(id, containers.values())}) < len(containers):
        return None
    return nodes


def unpack(nodes: list[Any], message: bytes, start: int, containers: dict[int, Any]) -> list[Any] | None:
    """The values, or None. `start` is where the message's buffers begin. It fills `containers`."""
    try:
        return _unpack(nodes, message, start, containers, 0)[0]
    except (ValueError, TypeError, LookupError, ArithmeticError):
        return None


def _unpack(
    nodes: list[Any], message: bytes, position: int, containers: dict[int, Any], depth: int
) -> tuple[list[Any], int]:
    values = []
    for node in nodes:
        if type(node) in NUMBERS:
            value = node
        elif type(node) is str:
            value = intern(node)
        elif (tag := node[0]) == "array":
            value = containers[index(node[1])] = np.ndarray(
                node[3], DTYPES[node[2]], message, position
            ).copy()
            position += value.nbytes
            if not value.size or value.ndim > 32:
                raise ValueError
        elif tag == "scalar" and type(node[2]) in (int, float, bool):
            value = DTYPES[node[1]].type(node[2])
        elif tag == "list" and NUMBERS.issuperset(map(type, value := node[2:])):
            containers[index(node[1])] = value
        elif tag == "list" and depth < _MAX_DEPTH:
            value, position = _unpack(node[2:], message, position, containers, depth + 1)
            containers[index(node[1])] = value
        elif tag == "tuple" and depth < _MAX_DEPTH:
            parts, position = _unpack(node[1:], message, position, containers, depth + 1)
            value = tuple(parts)
        else:
            raise ValueError
        values.append(value)
    return values, position
