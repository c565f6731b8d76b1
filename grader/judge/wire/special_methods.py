"""Carries out, on the real object, an operation that was made on its proxy."""

import copy
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.judge.wire.data_types import DATA_TYPES
from grader.judge.wire.type_info import SPECIAL_METHODS

AS_DATA = "__as_data__"
"""Gives the value of an object whose class derives from a plain type, as that type."""


def _as_data(target: Any) -> Any:
    data_type = next(DATA_TYPES[base] for base in type(target).__mro__ if base in DATA_TYPES)
    return data_type.join(data_type.split(target))


_BUILT_IN: dict[str, Callable[..., Any]] = {
    AS_DATA: _as_data,
    "__bool__": bool,
    "__copy__": copy.copy,
    "__deepcopy__": copy.deepcopy,
    "__delattr__": delattr,
    "__dir__": dir,
    "__getitem__": operator.getitem,
    "__iter__": iter,
    "__len__": len,
    "__next__": next,
    "__reversed__": reversed,
    "__setattr__": setattr,
}
FORWARDED = SPECIAL_METHODS | _BUILT_IN.keys()


def special_method(target: Any, name: str) -> Callable[..., Any]:
    """One of FORWARDED, found on the class as Python finds it."""
    if name == "__call__":
        return target  # type: ignore[no-any-return]
    if name in _BUILT_IN:
        return partial(_BUILT_IN[name], target)
    for base in type(target).__mro__:
        if name in vars(base):
            found = vars(base)[name]
            return found.__get__(target, type(target)) if hasattr(found, "__get__") else found  # type: ignore[no-any-return]
    raise TypeError(f"'{type(target).__name__}' object has no method {name}")
