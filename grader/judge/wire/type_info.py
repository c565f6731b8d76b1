"""Describes a class, so that the other side can make a proxy class that supports just the same operations."""

from collections import abc, deque
from collections.abc import Callable
from types import FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.judge.wire.data_types import DATA_TYPES, SCALARS

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"


def _dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


ARITHMETIC = {f"__{form}{name}__": name for name in _ARITHMETIC.split() for form in ("", "r", "i")}
"""The operator of each special method."""
EQUALITY = _dunders("eq ne")
OPERATORS = (EQUALITY | frozenset(ARITHMETIC)) | _dunders(
    "lt le gt ge hash bool contains neg pos abs invert int float complex index round trunc floor ceil bytes"
)
"""With these an object could answer a test's question, so they need a class that the reference defines."""
SPECIAL_METHODS = OPERATORS | _dunders(
    "call len iter next reversed getitem setitem delitem enter exit str repr format"
)
VALUE_BASES: dict[str, type] = {
    base.__name__: base for base in (int, float, complex, str, bytes, tuple, frozenset)
}
"""An instance of a subclass of one of these crosses with its value."""
_OTHER: tuple[type, ...] = (list, dict, set, deque, FunctionType, MethodType, GeneratorType, ModuleType)
OTHER_BASES = {base.__name__: base for base in (*_OTHER, map, filter, zip)}
ABSTRACT_BASES: dict[str, Any] = {
    base.__name__: base
    for base in (abc.Sequence, abc.MutableSequence, abc.Mapping, abc.MutableMapping, abc.Set, abc.MutableSet)
}
_PLAIN_CLASSES = (object, bytes, *SCALARS, *(kind for kind in DATA_TYPES if kind is not np.ndarray))
_METHODS = (FunctionType, classmethod, staticmethod)

ClassName = int | list[str]
"""The number of a class that has been described, or the module and name of one that both sides have."""


class TypeInfo(NamedTuple):
    number: int
    name: str
    bases: list[ClassName]
    builtin: str
    """The one of VALUE_BASES or OTHER_BASES from which it derives, if any."""
    specials: list[str]
    """Those of SPECIAL_METHODS that it has, other than from `object` or one of VALUE_BASES."""
    methods: list[str]
    fields: list[str] | None
    """A named tuple's."""
    flags: list[str]
    """Names of ABSTRACT_BASES, and: "unhashable"; "iterable class", as an enum is; "own operators"; "has
    data", if it derives from a plain type."""
    module: str
    doc: str | None
    common_name: list[str] | None = None
    """Its module and name, if it is a package's or a provided module's."""


def describe(kind: type, number: int, name_of: Callable[[type], ClassName], *, private: bool) -> TypeInfo:
    """With `private`, it names no method that starts with an underscore, and has no docstring."""
    builtin = next((b for b in kind.__mro__ if b in (*VALUE_BASES.values(), *OTHER_BASES.values())), object)
    inherited = (object, builtin) if builtin.__name__ in VALUE_BASES else (object,)
    members: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        members.update(dict.fromkeys(vars(base), NotImplemented) if base in inherited else vars(base))
    flags = [name for name, base in ABSTRACT_BASES.items() if base in kind.__mro__]
    flags += ["unhashable"] * (members["__hash__"] is None)
    flags += ["iterable class"] * hasattr(type(kind), "__iter__")
    flags += ["has data"] * any(base in DATA_TYPES for base in kind.__mro__)
    flags += ["own operators"] * (not OPERATORS.isdisjoint(vars(kind)))
    methods = [name for name, member in members.items() if type(member) in _METHODS]
    if type(members["__getattribute__"]) is FunctionType:
        methods = []
    return TypeInfo(
        number,
        kind.__name__,
        [name_of(base) for base in kind.__bases__ if base not in inherited],
        "" if builtin is object else builtin.__name__,
        sorted(
            n
            for n in SPECIAL_METHODS & members.keys()
            if members[n] is not None and members[n] is not NotImplemented
        ),
        [name for name in methods if not (private and name.startswith("_"))],
        list(members["_fields"]) if is_named_tuple(kind) else None,
        flags,
        "tests" if private else str(kind.__module__),
        kind.__doc__[:2000] if type(kind.__doc__) is str and not private else None,
    )


def checked_type_info(value: Any) -> TypeInfo:
    """Raises TypeError unless the JSON has the form of a TypeInfo."""
    info = TypeInfo(*value)
    lists = (
        info.specials,
        info.methods,
        info.fields or [],
        info.flags,
        info.common_name or [],
        [info.name, info.builtin, info.module],
    )
    if not all(type(part) is list and all(type(name) is str for name in part) for part in lists):
        raise TypeError
    if type(info.number) is not int or len(info.bases) > 32 or len(info.fields or []) > 1000:
        raise TypeError
    return info._replace(name=info.name[:80].encode(errors="replace").decode().replace("\0", "?"))


def is_named_tuple(kind: type) -> bool:
    fields = getattr(kind, "_fields", None) if issubclass(kind, tuple) else None
    return type(fields) is tuple and all(type(name) is str for name in fields)


def is_data_class(value: Any) -> bool:
    """Whether a test can be given its own copy of this common class, as it is harmless to call."""
    if not issubclass(type(value), type):
        return False
    return value in _PLAIN_CLASSES or issubclass(value, BaseException | np.number | np.bool_)
