"""Copies the values of provided classes that cannot change: named tuples, enums and frozen dataclasses."""

import dataclasses
from enum import Enum, StrEnum
from typing import Any

from grader.judge.wire.proxies import plain_value
from grader.judge.wire.type_info import VALUE_BASES, is_named_tuple


class Form(StrEnum):
    TUPLE = "tuple"
    """Its parts are the items."""
    ENUM = "enum"
    """The member's name, or the number of a combination of flags; then any value of one of VALUE_BASES."""
    DATACLASS = "dataclass"
    """A tuple of the attributes' names, and then their values."""


def form_of(kind: Any) -> Form | None:
    if not issubclass(type(kind), type) or issubclass(kind, BaseException):
        return None
    if issubclass(kind, Enum):
        return Form.ENUM
    if is_named_tuple(kind):
        return Form.TUPLE
    options: Any = vars(kind).get("__dataclass_params__")
    return Form.DATACLASS if options and options.frozen and options.eq else None


def split(value: Any, form: Form, *, private: bool) -> tuple[Any, ...] | None:
    """None if a copy would lack something, or with `private` would give away a private attribute."""
    kind = type(value)
    if form is Form.TUPLE:
        return None if kind.__dictoffset__ and vars(value) else plain_value(value, tuple)
    if form is Form.ENUM:
        bases = [base for base in VALUE_BASES.values() if issubclass(kind, base)]
        key = value._name_ if value._name_ in kind.__members__ else value._value_
        return (key, *(plain_value(value, base) for base in bases))
    found = dict.fromkeys(
        [*(field.name for field in dataclasses.fields(kind)), *getattr(value, "__dict__", ())]
    )
    names = tuple(name for name in found if _is_attribute(kind, name) and hasattr(value, name))
    if private and any(name.startswith("_") for name in names):
        return None
    return (names, *(getattr(value, name) for name in names))


def join(kind: Any, form: Form, parts: list[Any]) -> Any:
    """The parts come from the other side, so no constructor sees them, and none may hide a method."""
    if form is Form.TUPLE:
        if len(parts) != len(kind._fields):
            raise TypeError
        return tuple.__new__(kind, parts)
    if form is Form.ENUM:
        return kind(parts[0]) if type(parts[0]) is int else kind[str.__str__(parts[0])]
    value = object.__new__(kind)
    for name, part in zip(tuple.__iter__(parts[0]), parts[1:], strict=True):
        if not _is_attribute(kind, str.__str__(name)):
            raise TypeError
        object.__setattr__(value, name, part)
    return value


def _is_attribute(kind: Any, name: str) -> bool:
    """A field, or something that `__post_init__` adds. A cached property is worked out again."""
    return name in kind.__dataclass_fields__ or not (name.startswith("__") or hasattr(kind, name))
