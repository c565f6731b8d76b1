"""Reads a student's values for the debugger without running any of their code.

So there is no `repr`, `len`, `getattr` or `isinstance` of an unknown value here: a class can define them all.
"""

import datetime
from array import ArrayType
from collections import OrderedDict, deque
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType, NoneType
from typing import Any, NamedTuple

import numpy as np

MISSING: Any = object()
SCALARS = frozenset({NoneType, bool, int, float, complex, str, bytes, *np.sctypeDict.values()} - {np.void})
"""Types whose values never change, and refer to nothing."""
PRINTABLE = frozenset({Decimal, Fraction, range, datetime.date, datetime.datetime, datetime.timedelta})
"""Other types whose own `repr` is safe."""

_MAX_TEXT = 200
_MAX_BITS = 600
_CONTAINERS = (list, tuple, OrderedDict, dict, deque, set, frozenset, bytearray, ArrayType)
_OPAQUE_MODULES = ("grader.", "_pytest.", "hypothesis.", "unittest.", "numpy.", "typing.", "logging.")
_CLASS = vars(type)


class Contents(NamedTuple):
    kind: type
    """The built-in container that the value is, or derives from."""
    size: int
    keys: list[Any] | None
    items: list[Any]


def is_a(value: Any, kinds: type | tuple[type, ...]) -> bool:
    return issubclass(type(value), kinds)


def class_name(kind: type) -> str:
    return str(_CLASS["__name__"].__get__(kind))


def class_attribute(kind: type, name: str) -> Any:
    """As it is stored, so a property is not evaluated."""
    for base in _CLASS["__mro__"].__get__(kind):
        if name in (members := _CLASS["__dict__"].__get__(base)):
            return members[name]
    return MISSING


def class_data(kind: type) -> list[Any]:
    """The values that a class and its bases hold, less methods, properties and Python's own."""
    return [
        value
        for base in _CLASS["__mro__"].__get__(kind)
        for name, value in _CLASS["__dict__"].__get__(base).items()
        if not name.startswith(("__", "_abc_")) and class_attribute(type(value), "__get__") is MISSING
    ]


def attributes(value: Any) -> dict[str, Any] | None:
    """What an object has in its `__dict__` and slots. None if its state is elsewhere, or is not data."""
    kind = type(value)
    module = class_attribute(kind, "__module__")
    if type(module) is not str or f"{module}.".startswith(_OPAQUE_MODULES) or is_a(value, (type, Enum)):
        return None
    found: dict[str, Any] | None = None
    for base in _CLASS["__mro__"].__get__(kind):
        members = _CLASS["__dict__"].__get__(base)
        if "__slots__" in members:
            found = (found or {}) | {
                name: held
                for name, slot in members.items()
                if type(slot) is MemberDescriptorType and (held := _slot_value(slot, value)) is not MISSING
            }
    if type(descriptor := class_attribute(kind, "__dict__")) is GetSetDescriptorType:
        own = dict.items(descriptor.__get__(value))
        found = (found or {}) | {name: held for name, held in own if type(name) is str}
    return found


def _slot_value(slot: MemberDescriptorType, owner: Any) -> Any:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return MISSING


def contents(value: Any, limit: int) -> Contents | None:
    """The first items of a container. None for anything else, iterators included."""
    if is_a(value, np.ndarray):
        array = np.asarray(value)
        return Contents(np.ndarray, array.size, None, list(array.flat[:limit]))
    kind: Any = next((kind for kind in _CONTAINERS if is_a(value, kind)), None)
    if kind is None:
        return None
    # An OrderedDict looks up each key as it iterates, which calls the key's own `__hash__`.
    if kind is OrderedDict and not SCALARS.issuperset(map(type, islice(dict.keys(value), limit))):
        kind = dict
    if kind in (dict, OrderedDict):
        keys = list(islice(kind.keys(value), limit))
        items = [dict.get(value, key) for key in keys] if kind is OrderedDict else dict.values(value)
        return Contents(dict, dict.__len__(value), keys, list(islice(items, limit)))
    return Contents(kind, kind.__len__(value), None, list(islice(kind.__iter__(value), limit)))


def short_text(value: Any, depth: int = 2) -> str:
    """One line that stands for a value. Of what has parts, only a tuple's are given."""
    kind = type(value)
    if kind in (np.str_, np.bytes_):
        return short_text(value.item())
    if kind in (str, bytes):
        return repr(value) if len(value) <= _MAX_TEXT else f"{value[:_MAX_TEXT]!r}… ({len(value):,} long)"
    if kind is int and value.bit_length() > _MAX_BITS:
        return f"<an integer of {value.bit_length():,} bits>"
    if kind in SCALARS:
        return str(value)[:_MAX_TEXT]
    if kind in PRINTABLE or is_a(value, np.dtype):
        return repr(value)[:_MAX_TEXT]
    if kind is tuple and depth:
        parts = [short_text(part, depth - 1) for part in value[:6]] + ["…"] * (len(value) > 6)
        return f"({', '.join(parts)}{',' * (len(value) == 1)})"
    if kind is np.void and not value.dtype.hasobject:
        return str(value)[:_MAX_TEXT]
    if kind in (FunctionType, ModuleType):
        return f"<{kind.__name__} {value.__name__}>"
    if is_a(value, type):
        return f"<class {class_name(value)}>"
    if is_a(value, Enum):
        return f"{class_name(kind)}.{object.__getattribute__(value, '_name_')}"
    if is_a(value, BaseException):
        return exception_text(value)
    for base, plain in ((int, int.__int__), (float, float.__float__), (str, str.__str__)):
        if is_a(value, base):
            return short_text(plain(value))
    return f"<{class_name(kind)}>"


def exception_text(error: BaseException) -> str:
    kind, arguments = type(error), vars(BaseException)["args"].__get__(error)
    wording = class_attribute(kind, "__str__")
    if type(wording) is FunctionType:
        is_safe = str(wording.__module__).startswith("numpy.")
    else:
        is_safe = all(type(argument) is str for argument in arguments)
    text = str(error) if is_safe else ", ".join(map(_argument_text, arguments[:6]))
    return f"{class_name(kind)}: {text[: 3 * _MAX_TEXT]}" if text else class_name(kind)


def _argument_text(argument: Any) -> str:
    if is_a(argument, BaseException):
        return class_name(type(argument))
    return argument if type(argument) is str else short_text(argument, 0)
