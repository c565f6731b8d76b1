"""Values as the checks and the feedback want them. Nothing here makes a request."""

import math
import sys
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from operator import is_
from typing import Any, NoReturn

import numpy as np

from grader.judge.client.errors import CheckFailed
from grader.judge.wire.codec import MAX_ITEMS, SCALAR_CODES
from grader.judge.wire.data_types import DATA_TYPES, SCALARS
from grader.judge.wire.proxies import plain_value, remote_of

_MAX_DEPTH = 110
_SIMPLE = frozenset({*SCALARS, *SCALAR_CODES})


@dataclass(eq=False)
class Opaque:
    """In place of an object where data was expected. It equals nothing, and has no operators."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"

    def __bool__(self) -> NoReturn:
        raise CheckFailed(
            f"Your code returned an object of type {self.type_name}, not True or False.", subject=self
        )


def is_table(value: Any) -> bool:
    """Whether it is a DataFrame or a Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and type(value) in (pandas.DataFrame, pandas.Series)


def as_data(value: Any, depth: int = 0) -> Any:
    """The value in the simplest types that stand for it, with no proxy in it. Itself, if it is so already."""
    kind = type(value)
    if kind in _SIMPLE or (kind is np.ndarray and value.dtype.kind in "biufc") or depth > _MAX_DEPTH:
        return value
    if kind in (list, tuple) and _SIMPLE.issuperset(map(type, value)):
        return value
    if kind not in DATA_TYPES and (remote := remote_of(value)):
        base = remote.value_base
        return as_data(plain_value(value, base), depth + 1) if base else Opaque(remote.type_name)
    if issubclass(kind, np.ndarray | np.generic):
        if value.dtype.kind not in "biufc":
            return as_data(value.tolist(), depth + 1)
        if hasattr(kind, "mask") and value.mask.any():
            value = np.ma.filled(value.astype(float), np.nan)
        return np.asarray(value) if issubclass(kind, np.ndarray) else value
    if package_type := _package_type(kind):
        return _package_data(value, package_type, depth)
    if kind in (Fraction, Decimal):
        try:
            return float(value)
        except (OverflowError, ValueError):
            return value
    if kind is deque or (kind is range and not value[MAX_ITEMS:]):
        value, kind = list(value), list
    base = next((base for base in (list, tuple, dict, set, frozenset) if issubclass(kind, base)), None)
    if base is None:
        return value
    parts = DATA_TYPES[base].split(value)
    simple = parts if _SIMPLE.issuperset(map(type, parts)) else [as_data(part, depth + 1) for part in parts]
    if kind is base and all(map(is_, simple, parts)):
        return value
    try:
        return DATA_TYPES[base].join(simple)
    except (TypeError, ValueError):  # A key has become a list.
        return Opaque(kind.__name__)


def _package_type(kind: type) -> str | None:
    tag = DATA_TYPES[kind].tag if kind in DATA_TYPES else ""
    return tag if tag.startswith(("pandas.", "sparse.")) else None


def _package_data(value: Any, tag: str, depth: int) -> Any:
    """A table keeps its labels, and so stays as it is."""
    if tag in ("pandas.Index", "pandas.array"):
        return as_data(value.tolist(), depth + 1)
    if tag.startswith("sparse."):
        return value.toarray() if math.prod(value.shape) <= MAX_ITEMS else Opaque(type(value).__name__)
    return value
