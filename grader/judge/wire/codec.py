"""The format of a message between the tests and a submission.

A message is a four-byte length, that many bytes of JSON, and then the bytes of its arrays and long texts, in
order. The JSON is a list: the notes, and then values. None, booleans, numbers and short strings stand for
themselves. Anything else is a list that opens with a tag. A mutable container has a number after its tag, so
that it is one object wherever it occurs. Reading a message runs none of its author's code in this process,
and allocates in proportion to its length.
"""

import array
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from sys import get_int_max_str_digits, int_info, intern
from typing import Any, NamedTuple

import numpy as np

from grader.judge.wire.data_types import (
    BY_TAG,
    DATA_TYPES,
    SCALARS,
    DataType,
    describe_dtype,
    dtype_from,
    numpy_type,
)

MAX_BYTES = 32 << 20
MAX_JSON_BYTES = 32 << 20
MAX_ITEMS = 4_000_000
MAX_DEPTH = 100
MAX_INTEGER_BITS = 400_000

_LONG_TEXT = 1000
_LONG_LIST = 64
_JSON_INTEGER_BITS = 2000
"""Python can be set to refuse to print an integer of over 640 digits."""
NUMBERS = SCALARS - {str}
_PACKED_LISTS = {float: "d", int: "q"}
DTYPES = {np.dtype(code).str: np.dtype(code) for code in "?bBhHiIqQlLefdFD"}
CODES = {dtype: code for code, dtype in DTYPES.items()}
SCALAR_CODES = {dtype.type: code for dtype, code in CODES.items() if dtype.kind != "c"}
_MUTABLE_TAGS = {"array", "rows", "packed", *(tag for tag, kind in BY_TAG.items() if kind.refill)}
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


def _refuse(value: Any) -> Ref:
    raise Unsendable(f"an object of type {type(value).__name__}, which is not plain data")


class Writer:
    """Builds one message.

    `refer` gives what to send for a value that is not plain data. `known` has the numbers, by id, of the
    containers that the other side has seen before, and `numbers` supplies those of the others.
    """

    def __init__(
        self,
        refer: Callable[[Any], Any] = _refuse,
        known: dict[int, int] | None = None,
        numbers: Iterator[int] | None = None,
    ) -> None:
        self.containers: dict[int, Any] = {}
        """The mutable containers that were packed, by number, each after those that it holds."""
        self.long_ranges = True
        """As for `Reader`."""
        self._refer = refer
        self._known = {} if known is None else known
        self._numbers = numbers or itertools.count()
        self._sizes: dict[int, tuple[int, int] | None] = {}
        self._buffers: list[bytes] = []
        self._bytes = self._items = 0

    def pack(self, value: Any, depth: int = 0) -> Any:
        """Copy a value as it is now. Hand the copies to `finish` in the order in which they were made."""
        kind = type(value)
        if kind in NUMBERS:
            return value
        if kind is np.ndarray and id(value) not in self._known and (code := CODES.get(value.dtype)):
            return self._pack_new_array(value, code)
        if kind is str:
            if len(value) > _LONG_TEXT:
                return ["text", self._add_buffer(value.encode(errors="surrogatepass"))]
            self._bytes += len(value)
            return value
        if depth > MAX_DEPTH:
            raise Unsendable(f"a {kind.__name__} that holds itself, or is nested over {MAX_DEPTH} deep")
        if kind is tuple:
            return ["tuple", *self._pack_parts(value, depth)]
        if data_type := DATA_TYPES.get(kind):
            if data_type.refill:
                return self._pack_container(value, data_type, depth)
            if kind is range and not self.long_ranges:
                self._count(items=len(value[: MAX_ITEMS + 1]))
            return [data_type.tag, *self._pack_parts(data_type.split(value), depth)]
        if code := SCALAR_CODES.get(kind):
            return ["scalar", code, value.item()]
        if kind is Ref:
            return ["ref", value.kind, *self._pack_parts(value.parts, depth)]
        if kind is bytes:
            return ["bytes", self._add_buffer(value)]
        if issubclass(kind, np.generic):
            return ["item", self.pack(np.asarray(value), depth + 1)]
        if data_type := numpy_type(kind):
            return [data_type.tag, *self._pack_parts(data_type.split(value), depth)]
        return self.pack(self._refer(value), depth + 1)

    def pack_all(self, values: Iterable[Any]) -> list[Any]:
        return [value if type(value) in NUMBERS else self.pack(value) for value in values]

    def start_again(self) -> None:
        """Containers may have changed since they were packed, so those that come again are packed again."""
        self._sizes.clear()

    def finish(self, packed: list[Any], notes: Any = None) -> bytes:
        """`notes` is plain JSON."""
        return join(notes, packed, self._buffers)

    def _pack_new_array(self, value: np.ndarray, code: str) -> list[Any]:
        """What `_pack_container` would do, in fewer steps."""
        if self._bytes + (size := value.nbytes) > MAX_BYTES:
            self._count(size)
        self._bytes += size
        number = self._known[id(value)] = next(self._numbers)
        self.containers[number], self._sizes[number] = value, (size, 0)
        self._buffers.append(value.tobytes())
        return ["array", number, code, value.shape]

    def _pack_container(self, value: Any, data_type: DataType, depth: int) -> list[Any]:
        if (number := self._known.get(id(value))) is None:
            number = self._known[id(value)] = next(self._numbers)
        elif number in self._sizes:
            if (sizes := self._sizes[number]) is None:
                raise Unsendable(f"a {type(value).__name__} that holds itself")
            self._count(*sizes)  # Whoever walks the copy meets it again in full.
            return ["same", number]
        self._sizes[number], size, items = None, self._bytes, self._items
        try:
            node = self._pack_content(value, data_type, number, depth)
        finally:
            self.containers[number] = value
        self._sizes[number] = self._bytes - size, self._items - items
        return node

    def _pack_content(self, value: Any, data_type: DataType, number: int, depth: int) -> list[Any]:
        if type(value) is np.ndarray and value.dtype.kind != "O":
            self._count(size=value.nbytes)
            if (code := CODES.get(value.dtype)) is None:
                code, value = _portable(value)
            self._buffers.append(value.tobytes())
            return ["array", number, code, value.shape]
        if type(value) is list and len(value) > 1:
            if type(value[0]) is tuple and _is_table(value, tuple):
                self._count(items=sum(map(len, value)) + len(value))
                return ["rows", number, *value]
            if len(value) > _LONG_LIST and (packed := _packed_numbers(value)):
                self._count(items=len(value))
                return ["packed", number, packed.typecode, self._add_buffer(packed.tobytes())]
        return [data_type.tag, number, *self._pack_parts(data_type.split(value), depth)]

    def _pack_parts(self, parts: Any, depth: int) -> list[Any]:
        self._count(items=len(parts) + 1)
        return [part if type(part) in NUMBERS else self.pack(part, depth + 1) for part in parts]

    def _add_buffer(self, data: bytes) -> int:
        self._count(size=len(data))
        self._buffers.append(data)
        return len(data)

    def _count(self, size: int = 0, items: int = 0) -> None:
        self._bytes += size
        self._items += items
        if self._bytes > MAX_BYTES:
            raise TooLarge(f"more than the limit of {MAX_BYTES >> 20} MiB of data")
        if self._items > MAX_ITEMS:
            raise TooLarge(f"more than the limit of {MAX_ITEMS:,} items outside arrays")


def _portable(value: np.ndarray) -> tuple[Any, np.ndarray]:
    """A rarer dtype's description, and the array in it. Extended precision differs between machines."""
    if value.dtype.char in "gG":
        value = value.astype(np.float64 if value.dtype.char == "g" else np.complex128)
    elif value.dtype.kind == "T":
        value = np.array(value.tolist(), dtype=str)
    description = describe_dtype(value.dtype)
    try:
        return description, value.astype(dtype_from(description))
    except ValueError:
        raise Unsendable(f"an array of dtype {value.dtype}") from None


def _packed_numbers(items: list[Any]) -> "array.array[Any] | None":
    if (code := _PACKED_LISTS.get(type(items[0]))) and len(set(map(type, items))) == 1:
        with suppress(OverflowError):
            return array.array(code, items)
    return None


def _is_table(rows: list[Any], row_type: type) -> bool:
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
        if tag in _MUTABLE_TAGS:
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
            if not _is_table(rows := node[2:], list):
                raise BadMessage("the rows are not scalars")
            self._weight += sum(map(len, rows))
            return (
                list(map(tuple, rows))
                if len(rows) > _LONG_LIST
                else [(*self._unpack_all(row, depth),) for row in rows]
            )
        if tag == "packed":
            if node[2] not in _PACKED_LISTS.values():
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


def encode(*values: Any) -> bytes:
    """A message of plain data alone."""
    writer = Writer()
    return writer.finish(writer.pack_all(values))


def decode(message: bytes) -> list[Any]:
    reader = Reader(message)
    return reader.read(reader.nodes)
