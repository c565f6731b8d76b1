"""Tells which argument a call has changed."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Any

from grader.judge.wire.data_types import DATA_TYPES, MUTABLE, SCALARS
from grader.judge.wire.snapshots import Snapshot, matches, same_data, snapshot

Snapshots = list[tuple[int | str, Any, Snapshot]]
"""Each container among the arguments, after the position or keyword of the argument that holds it."""


def take_snapshots(args: Sequence[Any], kwargs: dict[str, Any], copies: Container[int]) -> Snapshots:
    """`copies` has the ids of the objects that came as copies, whose containers count too."""
    snapshots: Snapshots = []
    places: Iterable[tuple[int | str, Any]] = (
        [*enumerate(args), *kwargs.items()] if kwargs else enumerate(args)
    )
    for where, value in places:
        if type(value) not in SCALARS:
            _collect(value, where, snapshots, copies, set())
    return snapshots


def changed_argument(snapshots: Snapshots, shared: Container[int]) -> int | str | None:
    """`shared` has the ids of containers that the submission held already, or that the test has changed."""
    for where, container, before in snapshots:
        if matches(container, before, same_data) or id(container) in shared:
            continue
        if not (type(container) is defaultdict and _was_only_read(container, before)):
            return where
    return None


def _collect(
    value: Any, where: int | str, snapshots: Snapshots, copies: Container[int], seen: set[int]
) -> None:
    if type(value) in MUTABLE:
        if id(value) in seen:
            return
        seen.add(id(value))
        snapshots.append((where, value, parts := snapshot(value)))
        if type(parts) is tuple:  # An array of numbers.
            return
    elif issubclass(type(value), tuple):
        parts = list(tuple.__iter__(value))
    elif id(value) in copies:
        parts = _attributes(value)
    else:
        return
    if not SCALARS.issuperset(map(type, parts)):
        for part in parts:
            if type(part) not in SCALARS:
                _collect(part, where, snapshots, copies, seen)


def _attributes(value: Any) -> list[Any]:
    """Less what may be a cache, which reading fills: an empty private dictionary, or a special name."""
    return [
        part
        for name, part in getattr(value, "__dict__", {}).items()
        if not (name.startswith("__") or (name.startswith("_") and type(part) is dict and not part))
    ]


def _was_only_read(table: defaultdict[Any, Any], before: Snapshot) -> bool:
    """Reading a missing key adds it, with an empty value."""
    old = DATA_TYPES[defaultdict].join(list(before))
    return all(key in table and same_data(table[key], value) for key, value in old.items()) and all(
        key in old or (type(value) in (*SCALARS, list, dict, set) and not value)
        for key, value in table.items()
    )
