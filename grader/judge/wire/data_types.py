"""The types that cross as copies, each with the parts from which an equal value is made."""

import datetime
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from types import EllipsisType, MappingProxyType, NotImplementedType
from typing import Any, NamedTuple

import numpy as np

_DTYPE = re.compile(r"[<>|][biufcSUMm]\d{1,8}(\[\d{0,6}[a-zA-Z]{1,2}\])?")


class DataType(NamedTuple):
    tag: str
    split: Callable[[Any], list[Any]]
    join: Callable[[list[Any]], Any]
    """Its parts come from the other side, so it must be safe with any data at all."""
    refill: Callable[[Any, Any], None] | None = None
    """Gives one value the content of another. None for an immutable type."""


def _keys_and_values(mapping: Any) -> list[Any]:
    return [*mapping, *mapping.values()]


def _dict(parts: list[Any]) -> dict[Any, Any]:
    half = len(parts) // 2
    return dict(zip(_spread(parts[:half]), parts[half:], strict=True))


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys that were chosen to collide: a table of them takes quadratic time to build."""
    if len(keys) > 64 and sum(count**2 for count in Counter(map(hash, keys)).values()) > 64 * len(keys):
        raise ValueError("colliding keys")
    return keys


def _typed(parts: list[Any], *types: type) -> list[Any]:
    if tuple(map(type, parts)) != types:
        raise TypeError
    return parts


def _assign(old: Any, new: Any) -> None:
    old[:] = new


def _assign_array(old: Any, new: Any) -> None:
    if (old.shape, old.dtype) != (new.shape, new.dtype):
        raise ValueError("an array's shape or dtype was changed in place")
    old[...] = new


def _clear_and_update(old: Any, new: Any) -> None:
    old.clear()
    old.update(new)


def _clear_and_extend(old: Any, new: Any) -> None:
    old.clear()
    old.extend(new)


def _object_array(parts: list[Any]) -> np.ndarray:
    shape, *items = parts
    if not items and type(shape) is tuple and sum(shape) > 1000:
        raise ValueError("impossible shape")
    return np.fromiter(items, object, len(items)).reshape(shape)


def _masked_array(parts: list[Any]) -> Any:
    return np.ma.MaskedArray(*_typed(parts, np.ndarray, np.ndarray))


def _clock(value: Any) -> list[Any]:
    return [value.hour, value.minute, value.second, value.microsecond, value.tzinfo, value.fold]


def describe_dtype(dtype: np.dtype[Any]) -> Any:
    """JSON from which `dtype_from` makes this dtype, less any padding."""
    if dtype.names is None:
        return dtype.str
    return [[name, describe_dtype(dtype[name].base), dtype[name].shape] for name in dtype.names]


def dtype_from(description: Any) -> np.dtype[Any]:
    """Never one that holds pointers."""
    if type(description) is not str:
        return np.dtype([(str(name), dtype_from(part), tuple(shape)) for name, part, shape in description])
    if not _DTYPE.fullmatch(description):
        raise ValueError("unknown dtype")
    return np.dtype(description)


def array_parts(array: np.ndarray) -> tuple[Any, bytes]:
    """An array of one dimension, as values that cannot change."""
    return array.dtype.str, array.tobytes()


def array_from(description: Any, data: Any) -> np.ndarray:
    _typed([description, data], str, bytes)
    return np.frombuffer(data, dtype_from(description)).copy()


def _view(tag: str, make: Callable[[list[Any]], Iterable[Any]]) -> tuple[type, DataType]:
    return type(make([])), DataType(tag, list, make)


DATA_TYPES: dict[type, DataType] = dict(
    [
        (list, DataType("list", list, lambda parts: parts, _assign)),
        (tuple, DataType("tuple", list, tuple)),
        (dict, DataType("dict", _keys_and_values, _dict, _clear_and_update)),
        (set, DataType("set", list, lambda parts: set(_spread(parts)), _clear_and_update)),
        (frozenset, DataType("frozenset", list, lambda parts: frozenset(_spread(parts)))),
        (Counter, DataType("Counter", _keys_and_values, lambda p: Counter(_dict(p)), _clear_and_update)),
        (
            OrderedDict,
            DataType("OrderedDict", _keys_and_values, lambda p: OrderedDict(_dict(p)), _clear_and_update),
        ),
        (
            defaultdict,
            DataType(
                "defaultdict",
                lambda value: [value.default_factory, *_keys_and_values(value)],
                lambda parts: defaultdict(parts[0], _dict(parts[1:])),
                _clear_and_update,
            ),
        ),
        (deque, DataType("deque", lambda v: [v.maxlen, *v], lambda p: deque(p[1:], p[0]), _clear_and_extend)),
        (
            bytearray,
            DataType("bytearray", lambda v: [bytes(v)], lambda p: bytearray(*_typed(p, bytes)), _assign),
        ),
        # The codec sends an array as its bytes, unless it holds objects.
        (np.ndarray, DataType("objects", lambda v: [v.shape, *v.flat], _object_array, _assign_array)),
        (MappingProxyType, DataType("mappingproxy", _keys_and_values, lambda p: MappingProxyType(_dict(p)))),
        _view("keys", lambda parts: dict.fromkeys(_spread(parts)).keys()),
        _view("values", lambda parts: dict(enumerate(parts)).values()),
        _view("items", lambda parts: _dict([part[at] for at in (0, 1) for part in parts]).items()),
        (
            complex,
            DataType("complex", lambda v: [v.real, v.imag], lambda p: complex(*_typed(p, float, float))),
        ),
        (range, DataType("range", lambda v: [v.start, v.stop, v.step], lambda p: range(*p))),
        (slice, DataType("slice", lambda v: [v.start, v.stop, v.step], lambda p: slice(*p))),
        (EllipsisType, DataType("...", lambda _: [], lambda _: ...)),
        (NotImplementedType, DataType("NotImplemented", lambda _: [], lambda _: NotImplemented)),
        (
            Fraction,
            DataType(
                "Fraction",
                lambda value: [int(value.numerator), int(value.denominator)],
                lambda parts: Fraction(*_typed(parts, int, int)),
            ),
        ),
        (Decimal, DataType("Decimal", lambda v: [str(v)], lambda p: Decimal(*_typed(p, str)))),
        (datetime.date, DataType("date", lambda v: [v.year, v.month, v.day], lambda p: datetime.date(*p))),
        (datetime.time, DataType("time", _clock, lambda p: datetime.time(*p[:-1], fold=p[-1]))),
        (
            datetime.datetime,
            DataType(
                "datetime",
                lambda value: [value.year, value.month, value.day, *_clock(value)],
                lambda parts: datetime.datetime(*parts[:-1], fold=parts[-1]),
            ),
        ),
        (
            datetime.timedelta,
            DataType(
                "timedelta", lambda v: [v.days, v.seconds, v.microseconds], lambda p: datetime.timedelta(*p)
            ),
        ),
        (
            datetime.timezone,
            DataType("timezone", lambda v: list(v.__getinitargs__()), lambda p: datetime.timezone(*p)),
        ),
    ]
)
MASKED = DataType("masked", lambda v: [np.array(v.data), np.ma.getmaskarray(v).copy()], _masked_array)
MATRIX = DataType("matrix", lambda v: [np.array(v)], lambda p: np.asmatrix(*_typed(p, np.ndarray)))
DTYPE = DataType(
    "dtype", lambda v: [describe_dtype(v)], lambda p: np.dtype(object) if p == ["|O"] else dtype_from(*p)
)
BY_TAG = {kind.tag: kind for kind in (*DATA_TYPES.values(), MASKED, MATRIX, DTYPE)}
MUTABLE = {kind for kind, data_type in DATA_TYPES.items() if data_type.refill}
MUTABLE_TAGS = {"array", "rows", "packed", *(tag for tag, kind in BY_TAG.items() if kind.refill)}
SCALARS = frozenset({type(None), bool, int, float, str})


def register(kind: type, data_type: DataType) -> None:
    DATA_TYPES[kind] = BY_TAG[data_type.tag] = data_type
    if data_type.refill:
        MUTABLE.add(kind)
        MUTABLE_TAGS.add(data_type.tag)


def numpy_type(kind: type) -> DataType | None:
    """For the types that are known by their base. `numpy.ma` is imported only by code that uses it."""
    if issubclass(kind, np.dtype):
        return DTYPE
    if kind is np.matrix:
        return MATRIX
    return MASKED if kind.__module__.startswith("numpy.ma") and issubclass(kind, np.ndarray) else None
