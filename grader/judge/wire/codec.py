"""The plain-data format in which calls and results cross between the judge and a submission.

A message is a four-byte length, that many bytes of JSON, and then the bytes of its arrays, in order.
The JSON is a list of values. None, booleans, numbers and strings stand for themselves; anything else is
a list that opens with a tag. Reading a message runs no code of its author's, and allocates in proportion
to its length.
"""

import json
import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import numpy as np

MAX_BYTES = 32 << 20
MAX_JSON_BYTES = 8 << 20
MAX_ITEMS = 400_000
MAX_DEPTH = 32

_NUMBERS = frozenset({type(None), bool, int, float})
_COLLECTIONS: dict[type, str] = {list: "list", tuple: "tuple", set: "set", frozenset: "frozenset"}
_DTYPES = {np.dtype(code).str: np.dtype(code) for code in "?bBhHiIqQlLefdFD"}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_SCALARS = _NUMBERS | {str}
_load_json = json.JSONDecoder().raw_decode
_dump_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Unsendable(Exception):
    """A value cannot cross. The text is a noun phrase that says what it is."""


class BadMessage(Exception):
    """Bytes that no `Writer` made."""


@dataclass(frozen=True)
class Handle:
    """Stands for an object that stays on the submission's side."""

    number: int
    type_name: str
    description: Any = None
    """Plain data from which the other side can make the object."""


def _refuse(value: Any) -> Any:
    raise Unsendable(f"an object of type {type(value).__name__}, which is not plain data")


class Writer:
    """Builds one message. `substitute` turns whatever is not plain data into something that is."""

    def __init__(self, substitute: Callable[[Any], Any] = _refuse) -> None:
        self._substitute = substitute
        self._buffers: list[bytes] = []
        self._bytes = self._items = 0

    def pack(self, value: Any, depth: int = 0) -> Any:
        """Copy a value as it is now. Hand the copies to `finish` in the order in which they were made."""
        kind = type(value)
        if kind in _NUMBERS:
            return value
        if kind is str:
            self._count(size=len(value))
            return value
        if depth > MAX_DEPTH:
            raise Unsendable(f"a {kind.__name__} that holds itself, or is nested over {MAX_DEPTH} deep")
        if kind is np.ndarray and (code := _CODES.get(value.dtype)):
            self._count(size=value.nbytes)
            self._buffers.append(value.tobytes())
            return ["array", code, value.shape]
        if kind is Handle:
            return ["handle", value.number, value.type_name, self.pack(value.description, depth + 1)]
        if kind is list and len(value) > 1 and _is_table(value, tuple):
            self._count(items=sum(map(len, value)) + len(value))
            return ["rows", *value]
        if kind in _COLLECTIONS:
            return self._pack_items(_COLLECTIONS[kind], value, depth)
        if kind is dict:
            return self._pack_items("dict", [part for pair in value.items() for part in pair], depth)
        if issubclass(kind, np.generic) and value.dtype.kind in "biuf" and (code := _CODES.get(value.dtype)):
            return ["scalar", code, value.item()]
        if kind is bytes:
            self._count(size=len(value))
            self._buffers.append(value)
            return ["bytes", len(value)]
        if kind is complex:
            return ["complex", value.real, value.imag]
        return self.pack(self._substitute(value), depth + 1)

    def pack_all(self, values: Iterable[Any], depth: int = 0) -> list[Any]:
        return [value if type(value) in _NUMBERS else self.pack(value, depth) for value in values]

    def finish(self, packed: list[Any]) -> bytes:
        try:
            header = _dump_json(packed).encode()
        except ValueError:
            raise Unsendable("an integer with thousands of digits, which is past the limit") from None
        if len(header) > MAX_JSON_BYTES:
            raise Unsendable(f"more than the limit of {MAX_JSON_BYTES >> 20} MiB outside arrays")
        return b"".join([len(header).to_bytes(4, "little"), header, *self._buffers])

    def _pack_items(self, tag: str, items: Any, depth: int) -> list[Any]:
        self._count(items=len(items) + 1)
        return [tag, *self.pack_all(items, depth + 1)]

    def _count(self, size: int = 0, items: int = 0) -> None:
        self._bytes += size
        self._items += items
        if self._bytes > MAX_BYTES:
            raise Unsendable(f"more than the limit of {MAX_BYTES >> 20} MiB of data")
        if self._items > MAX_ITEMS:
            raise Unsendable(f"more than the limit of {MAX_ITEMS:,} items outside arrays")


def _is_table(rows: list[Any], row_type: type) -> bool:
    """Long lists of calls are rows of scalars, and these need no work item by item."""
    return (
        len(rows) <= MAX_ITEMS
        and set(map(type, rows)) == {row_type}
        and sum(map(len, rows)) <= MAX_ITEMS
        and _SCALARS.issuperset(map(type, chain.from_iterable(rows)))
    )


def simplify(value: Any) -> Any:
    """The plain value for which a subclass or another kind of number stands; else the value itself."""
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(np.ma.filled(value, np.nan) if value.dtype.kind == "f" else value)
        if array.dtype.kind in "biufc":
            fits = array.dtype.newbyteorder("=")
            wide = np.float64 if array.dtype.kind == "f" else np.complex128
            return array.astype(fits if fits in _CODES else wide)[()]
        return array.tolist() if array.size <= MAX_ITEMS else value
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if type(value) in (range, deque):
        return list(islice(value, MAX_ITEMS + 1))
    if isinstance(value, str):
        return str.__str__(value)
    base: Any
    for base in (int, float, tuple, list, dict):
        if isinstance(value, base):
            return base(value)
    return value


def encode(*values: Any) -> bytes:
    writer = Writer()
    return writer.finish(writer.pack_all(values))


def decode(message: bytes, resolve: Callable[[Handle], Any] = lambda handle: handle) -> list[Any]:
    """The values of a message, with each handle replaced by what `resolve` makes of it."""
    end = 4 + int.from_bytes(message[:4], "little")
    if end > min(len(message), 4 + MAX_JSON_BYTES):
        raise BadMessage("the header's length is wrong")
    try:
        packed = _load_json(message[4:end].decode("ascii"))[0]
        if type(packed) is not list:
            raise BadMessage("the header is not a list")
        return _Reader(message, end, resolve).unpack_all(packed, 0)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise BadMessage(type(error).__name__) from None


class _Reader:
    def __init__(self, message: bytes, position: int, resolve: Callable[[Handle], Any]) -> None:
        self._message = memoryview(message)
        self._position = position
        self._resolve = resolve

    def unpack_all(self, nodes: list[Any], depth: int) -> list[Any]:
        if depth > MAX_DEPTH + 1:
            raise BadMessage("nested too deeply")
        return [node if type(node) in _SCALARS else self._unpack(node, depth) for node in nodes]

    def _unpack(self, node: Any, depth: int) -> Any:
        tag = node[0]
        if tag == "array":
            return self._array(_DTYPES[node[1]], node[2])
        if tag == "tuple":
            return tuple(self.unpack_all(node[1:], depth + 1))
        if tag == "list":
            return self.unpack_all(node[1:], depth + 1)
        match node:
            case ["scalar", str(code), int(number) | float(number)]:
                return _DTYPES[code].type(number)
            case ["handle", int(number), str(type_name), description]:
                (description,) = self.unpack_all([description], depth + 1)
                return self._resolve(Handle(number, type_name[:80], description))
            case ["rows", *rows] if _is_table(rows, list):
                return list(map(tuple, rows))
            case ["dict", *parts]:
                parts = self.unpack_all(parts, depth + 1)
                return dict(zip(_spread(parts[::2]), parts[1::2], strict=True))
            case ["set" | "frozenset", *items]:
                return (set if tag == "set" else frozenset)(_spread(self.unpack_all(items, depth + 1)))
            case ["bytes", int(size)]:
                return bytes(self._take(size))
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
        raise BadMessage("unknown tag")

    def _array(self, dtype: np.dtype[Any], shape: list[Any]) -> np.ndarray:
        if len(shape) > 32:
            raise BadMessage("too many axes")
        size = 1
        for length in shape:
            if type(length) is not int or not 0 <= length <= MAX_BYTES:
                raise BadMessage("impossible shape")
            size *= length
        # An empty array takes no bytes, but a loop over its other axes would still take time.
        if size == 0 and math.prod(length or 1 for length in shape) > MAX_ITEMS:
            raise BadMessage("impossible shape")
        return np.ndarray(shape, dtype, self._take(size * dtype.itemsize)).copy()

    def _take(self, size: int) -> memoryview:
        start, self._position = self._position, self._position + size
        if not start <= self._position <= len(self._message):
            raise BadMessage("the data ends early")
        return self._message[start : self._position]


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys that were chosen to collide: a table of them takes quadratic time to build."""
    hashes = set(map(hash, keys))
    if len(keys) - len(hashes) > max(64, len(keys) // 50):
        raise BadMessage("colliding keys")
    return keys
