"""Tells whether a container has changed."""

from collections.abc import Callable
from operator import is_
from typing import Any

import numpy as np

from grader.judge.wire.data_types import DATA_TYPES, MUTABLE, SCALARS

Snapshot = tuple[Any, ...] | list[Any]
"""An array's shape, dtype and bytes; else the container's parts, which are not copied themselves."""


def snapshot(container: Any) -> Snapshot:
    if type(container) is np.ndarray and not container.dtype.hasobject:
        return container.shape, container.dtype, container.tobytes()
    return DATA_TYPES[type(container)].split(container)


def same_item(one: Any, other: Any) -> bool:
    """Equal in type and value. Two containers that can change are never the same item."""
    return one is other or (type(one) not in MUTABLE and _equal(one, other, same_item))


def same_data(one: Any, other: Any) -> bool:
    """Equal in type and value, all the way down."""
    return one is other or _equal(one, other, same_data)


def matches(container: Any, before: Snapshot, same: Callable[[Any, Any], bool] = same_item) -> bool:
    if type(before) is tuple:
        return (container.shape, container.dtype, container.tobytes()) == before
    now = container if type(container) is list else snapshot(container)
    return len(now) == len(before) and (all(map(is_, now, before)) or all(map(same, now, before)))


def _equal(one: Any, other: Any, same: Callable[[Any, Any], bool]) -> bool:
    """This runs no method of an object that is not plain data."""
    kind = type(one)
    if kind is not type(other):
        return False
    if kind is float:
        return bool(one.hex() == other.hex())
    if kind in SCALARS or kind is bytes:
        return bool(one == other)
    if issubclass(kind, np.generic):
        return bool(one.tobytes() == other.tobytes())
    if kind in DATA_TYPES:
        return matches(one, snapshot(other), same)
    return issubclass(kind, tuple) and _equal((*tuple.__iter__(one),), (*tuple.__iter__(other),), same)


def detached(value: Any, depth: int = 8) -> Any:
    """A copy that later changes to the value leave alone."""
    kind = type(value)
    if kind is np.ndarray:
        return value.copy()
    if kind in (list, tuple) and depth:
        return kind([item if type(item) in SCALARS else detached(item, depth - 1) for item in value])
    if kind is dict and depth:
        return {key: detached(item, depth - 1) for key, item in value.items()}
    return value.copy() if kind in MUTABLE and kind not in (list, dict) else value
