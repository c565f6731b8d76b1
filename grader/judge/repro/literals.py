"""Plain data as source that gives exactly that data back. Nothing is ever left out."""

import math
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from grader.judge.repro.names import Names
from grader.judge.repro.steps import Global, ProvidedValue, Ref
from grader.judge.wire.provided_values import Form

BREAK = "\0"
"""Marks a space at which a line may be broken. No literal holds this character, since `repr` escapes it."""
COMMA = "," + BREAK
WIDTH = 80

_BY_REPR = (Fraction, Decimal, date, timedelta)
_DECIMAL_BITS = 2000
_LONG = 24
"""From this length on, a sequence with a simple pattern is written as that pattern."""
_TEXT_PIECE = 64
_UNBROKEN = 64
# The browser runs every script, and its default integer has 32 bits.
_INFERRED = {np.dtype(bool), np.dtype(float), *([np.dtype(int)] if np.dtype(int).itemsize == 4 else [])}


class Unwritable(Exception):
    """The script would be too long, or needs an object that none of its steps makes."""


class Literals:
    """`refer` gives the source for an object or a generator. No value may take over `limit` characters."""

    def __init__(self, names: Names, refer: Callable[[Ref | Global], str], limit: int) -> None:
        self._names = names
        self._refer = refer
        self._limit = limit

    def write(self, value: Any) -> str:
        source = self._source(value)
        # What fits on a line stays on one, such as a row of a matrix.
        return source if len(source) > _UNBROKEN else source.replace(BREAK, " ")

    def _source(self, value: Any) -> str:
        builtin = self._names.builtin
        if type(value) in _BY_REPR:
            return f"{self._names.module(type(value).__module__)}.{repr(value).removeprefix('datetime.')}"
        if type(value) in (Counter, OrderedDict):
            return f"{self._names.module('collections')}.{type(value).__name__}({self._source(dict(value))})"
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "biufc":
            raise Unwritable
        match value:
            case range() | slice():
                return (
                    f"{builtin(type(value).__name__)}({self._items([value.start, value.stop, value.step])})"
                )
            case ProvidedValue():
                return self._provided(value)
            case deque():
                limit = "" if value.maxlen is None else f"{COMMA}{value.maxlen}"
                return f"{self._names.module('collections')}.deque([{self._items(value)}]{limit})"
            case int() if value.bit_length() > _DECIMAL_BITS:
                return hex(value)
            case np.ndarray():
                return self._array(value)
            case np.generic():
                return f"{self._dtype(value.dtype)}({self.write(value.item())})"
            case float() if not math.isfinite(value):
                return f"{builtin('float')}('{value}')"
            case None | int() | float():
                return repr(value)
            case complex():
                return f"{builtin('complex')}({self._items([value.real, value.imag])})"
            case str() | bytes():
                return self._text(value)
            case list():
                return self._pattern(value) or f"[{self._items(value)}]"
            case tuple():
                return f"({self._items(value)}{',' * (len(value) == 1)})"
            case set():
                return f"{{{self._items(value)}}}" if value else f"{builtin('set')}()"
            case frozenset():
                return f"{builtin('frozenset')}([{self._items(value)}])"
            case dict() if type(value) is dict:
                pairs = (f"{self.write(key)}: {self.write(item)}" for key, item in value.items())
                return f"{{{self._join(pairs)}}}"
        if isinstance(value, Ref | Global):
            return self._refer(value)
        raise Unwritable

    def _provided(self, value: ProvidedValue) -> str:
        kind, parts = f"{self._names.module(value.module)}.{value.name}", value.parts
        if value.form == Form.ENUM:
            return f"{kind}.{parts[0]}" if type(parts[0]) is str else f"{kind}({parts[0]})"
        if value.form == Form.TUPLE:
            return f"{kind}({self._items(parts)})"
        pairs = zip(parts[0], parts[1:], strict=True)
        return f"{kind}({self._join(f'{name}={self.write(part)}' for name, part in pairs)})"

    def _array(self, array: np.ndarray) -> str:
        numpy = self._names.numpy
        dtype = f"{COMMA}dtype={self._dtype(array.dtype)}"
        if array.size == 0:
            return f"{numpy('empty')}({array.shape}{dtype})"
        if array.dtype in _INFERRED:
            dtype = ""
        if array.size >= _LONG and array.tobytes() == array.flat[:1].tobytes() * array.size:
            return f"{numpy('full')}({array.shape}, {self.write(array.item(0))}{dtype})"
        if array.size > self._limit:
            raise Unwritable
        return f"{numpy('array')}({self.write(array.tolist())}{dtype})"

    def _dtype(self, dtype: np.dtype[Any]) -> str:
        return self._names.numpy("bool_" if dtype.kind == "b" else dtype.name)

    def _pattern(self, items: list[Any]) -> str | None:
        """One number over and over, or evenly spaced integers."""
        if len(items) < _LONG or set(map(type, items)) not in ({int}, {float}, {bool}):
            return None
        first, step = items[0], items[1] - items[0]
        # Zeros of either sign are equal, but they print differently.
        if items.count(first) == len(items) and (first or len(set(map(repr, items))) == 1):
            return f"[{self.write(first)}] * {len(items)}"
        if (
            type(first) is int
            and step
            and items == list(span := range(first, first + step * len(items), step))
        ):
            return f"{self._names.builtin('list')}({self._names.builtin('range')}{repr(span)[5:]})"
        return None

    def _text(self, text: Any) -> str:
        if len(text) <= _TEXT_PIECE:
            return repr(text)
        if (period := (text + text).find(text, 1)) < len(text):
            return f"{self._text(text[:period])} * {len(text) // period}"
        pieces = (repr(text[start : start + _TEXT_PIECE]) for start in range(0, len(text), _TEXT_PIECE))
        return f"({self._join(pieces, BREAK)})"

    def _items(self, items: Iterable[Any]) -> str:
        return self._join(map(self.write, items))

    def _join(self, pieces: Iterable[str], separator: str = COMMA) -> str:
        kept, size = [], 0
        for piece in pieces:
            kept.append(piece)
            size += len(piece) + len(separator)
            if size > self._limit:
                raise Unwritable
        return separator.join(kept)


def wrapped(statement: str) -> str:
    """The statement in lines that fit an editor. Every BREAK is inside brackets."""
    if len(statement) <= WIDTH:
        return statement.replace(BREAK, " ")
    first, *pieces = statement.split(BREAK)
    lines = [first]
    for piece in pieces:
        if len(lines[-1]) + len(piece) < WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append("    " + piece)
    return "\n".join(lines)
