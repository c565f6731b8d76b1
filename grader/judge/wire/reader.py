"""Reads the values of a message that anyone may have written."""

import math
from collections.abc import Callable
from sys import intern
from typing import Any

import numpy as np

from grader.judge.wire.codec import (
    DTYPES,
    LONG_LIST,
    MAX_BYTES,
    MAX_DEPTH,
    MAX_INTEGER_BITS,
    MAX_ITEMS,
    NUMBERS,
    PACKED_LISTS,
    BadMessage,
    Ref,
    is_table,
    split,
)
from grader.judge.wire.data_types import BY_TAG, MUTABLE_TAGS, dtype_from


class Reader:
    """Reads one message, as far as its notes at first.

    `resolve` makes a value of a `Ref`. `adopt` is given each container whose number is among `known`, with
    its number, and gives the object to use for it.
    """

    def __init__(self, message: bytes) -> None:
        self.containers: dict[int, Any] = {}
        nodes, self.start = split(message)
        self.message, self._position = message, self.start
        self.notes: Any = nodes[0]
        self.nodes: list[Any] = nodes[1:]
        self.resolve: Callable[[Ref], Any] = _unchanged
        self.known: dict[int, Any] = {}
        self.adopt: Callable[[int, Any], Any] | None = None
        self.long_ranges = True
        """Whether a range may stand for more items than a message could hold."""
        self._weights: dict[int, int] = {}
        self._weight = 0
        """How much a walk through all the values would meet, in items."""

    def read(self, nodes: list[Any]) -> list[Any]:
        """The values of some of `self.nodes`, which must be read in order."""
        try:
            return self._unpack_all(nodes, 0)
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise BadMessage(type(error).__name__) from None

    def _unpack_all(self, nodes: list[Any], depth: int) -> list[Any]:
        if depth > MAX_DEPTH + 1:
            raise BadMessage("nested too deeply")
        self._weight += len(nodes)
        # Python shares the names in source code, and some code relies on that: `kind is NODE`.
        return [
            node
            if (kind := type(node)) in NUMBERS
            else intern(node)
            if kind is str
            else self._unpack(node, depth)
            for node in nodes
        ]

    def _unpack(self, node: Any, depth: int) -> Any:
        tag = node[0]
        if tag == "tuple":
            return tuple(self._unpack_all(node[1:], depth + 1))
        if tag in MUTABLE_TAGS:
            if type(number := node[1]) is not int or number.bit_length() > 30:
                raise BadMessage("a container has no number")
            before = self._weight
            value = self._array(node[2], node[3]) if tag == "array" else self._content(node, depth)
            if self.adopt and number in self.known:
                value = self.adopt(number, value)
            self.containers[number], self._weights[number] = value, self._weight - before
            return value
        if tag == "scalar" and type(node[2]) in (int, float, bool):
            return DTYPES[node[1]].type(node[2])
        if data_type := BY_TAG.get(tag):
            value = data_type.join(self._unpack_all(node[1:], depth + 1))
            if tag == "range" and not self.long_ranges:
                self._add_weight(len(value))
            return value
        match node:
            case ["ref", str(kind), *parts]:
                return self.resolve(Ref(kind, tuple(self._unpack_all(parts, depth + 1))))
            case ["same", int(number)]:
                self._add_weight(self._weights[number])
                return self.containers[number]
            case ["text", int(size)]:
                return str(self._take(size), errors="surrogatepass")
            case ["bytes", int(size)]:
                return bytes(self._take(size))
            case ["item", ["array" | "objects", *_] as holder]:
                return self._content(holder, depth + 1)[()]
            case ["integer", str(digits)] if len(digits) <= MAX_INTEGER_BITS // 4 + 3:
                return int(digits, 16)
        raise BadMessage("unknown tag")

    def _content(self, node: list[Any], depth: int) -> Any:
        tag = node[0]
        if tag == "array":
            return self._array(node[2], node[3])
        if tag == "rows":
            if not is_table(rows := node[2:], list):
                raise BadMessage("the rows are not scalars")
            self._weight += sum(map(len, rows))
            return (
                list(map(tuple, rows))
                if len(rows) > LONG_LIST
                else [(*self._unpack_all(row, depth),) for row in rows]
            )
        if tag == "packed":
            if node[2] not in PACKED_LISTS.values():
                raise BadMessage("unknown type of number")
            return self._take(node[3]).cast(node[2]).tolist()
        return BY_TAG[tag].join(self._unpack_all(node[2:], depth + 1))

    def _array(self, code: Any, shape: list[Any]) -> np.ndarray:
        """NumPy checks the shape against the bytes that are left."""
        dtype = DTYPES[code] if type(code) is str and code in DTYPES else dtype_from(code)
        view = np.ndarray(shape, dtype, self.message, self._position)
        # An empty array takes no bytes, but a loop over its other axes would still take time.
        if view.ndim > 32 or (not view.nbytes and math.prod(length or 1 for length in shape) > MAX_ITEMS):
            raise BadMessage("impossible shape")
        self._position += view.nbytes
        self._weight += view.nbytes // 8
        return view.copy()

    def _take(self, size: int) -> memoryview:
        start, self._position = self._position, self._position + size
        if not start <= self._position <= len(self.message):
            raise BadMessage("the data ends early")
        self._weight += size // 8
        return memoryview(self.message)[start : self._position]

    def _add_weight(self, items: int) -> None:
        self._weight += items
        if self._weight > MAX_ITEMS + MAX_BYTES // 8:
            raise BadMessage("too many items")


def _unchanged(ref: Ref) -> Any:
    return ref


def decode(message: bytes) -> list[Any]:
    reader = Reader(message)
    return reader.read(reader.nodes)
