"""Writes values as a message, in the format of `codec.py`."""

import array
import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from grader.judge.wire.codec import (
    CODES,
    LONG_LIST,
    MAX_BYTES,
    MAX_DEPTH,
    MAX_ITEMS,
    NUMBERS,
    PACKED_LISTS,
    SCALAR_CODES,
    Ref,
    TooLarge,
    Unsendable,
    is_table,
    join,
)
from grader.judge.wire.data_types import (
    DATA_TYPES,
    DataType,
    describe_dtype,
    dtype_from,
    numpy_type,
)

_LONG_TEXT = 1000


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
            if type(value[0]) is tuple and is_table(value, tuple):
                self._count(items=sum(map(len, value)) + len(value))
                return ["rows", number, *value]
            if len(value) > LONG_LIST and (packed := _packed_numbers(value)):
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
    if (code := PACKED_LISTS.get(type(items[0]))) and len(set(map(type, items))) == 1:
        with suppress(OverflowError):
            return array.array(code, items)
    return None


def encode(*values: Any) -> bytes:
    """A message of plain data alone."""
    writer = Writer()
    return writer.finish(writer.pack_all(values))
