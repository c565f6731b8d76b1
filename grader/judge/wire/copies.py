"""Keeps a container and its copy on the other side in step, for as long as both sides hold them.

A test's changes always go to the submission. The submission's go to the test only for `two_way` containers:
the data of callbacks, data that the test has changed, and with `may_change_arguments` all data. The
submission's side reports which containers it still holds, so the usual call leaves nothing to watch.
"""

import itertools
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.judge.wire.data_types import DATA_TYPES
from grader.judge.wire.snapshots import Snapshot, matches, snapshot

MAX_GROUPS = 64
"""The containers of this many messages are watched at once."""
_MAX_WORK = 4_000_000
"""A group is no longer watched once this many items have been compared since it last changed."""
_WORK_PER_CONTAINER = 10
_BYTES_PER_ITEM = 256
_MIN_LOOKS = 4


@dataclass(slots=True, eq=False)
class Group:
    """The containers of one message, each with its snapshot. A change to one keeps all of them watched."""

    watched: dict[int, tuple[Any, Snapshot]]
    two_way: bool
    looks_allowed: int
    looks: int = 0


_UNUSED = (lambda holder: sys.getrefcount(holder[0]))([[]])
"""What `sys.getrefcount` gives for an item that only its list refers to."""


def is_held(holder: Any, key: int, known_references: int = 0) -> bool:
    """Whether anything else refers to `holder[key]`. A view counts as held if the array that it shows is."""
    if sys.getrefcount(holder[key]) > _UNUSED + known_references:
        return True
    if type(holder[key]) is not np.ndarray or holder[key].base is None:
        return False
    return sys.getrefcount(holder[key].base) > _UNUSED


class Copies:
    """One side's containers. The two sides number theirs with opposite `sign`."""

    def __init__(self, sign: int) -> None:
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}
        """By id."""
        self.new_numbers = itertools.count(sign, sign)
        self.groups: list[Group] = []
        self._group_of: dict[int, Group] = {}
        """By id."""
        self.conflict = False
        """Whether a change has been dropped, since the other side had changed the same container."""
        self.adopted: set[int] = set()
        """The ids of the containers that messages have named or changed, and that this side had already."""

    def add(self, containers: dict[int, Any]) -> None:
        if self.objects.keys().isdisjoint(containers):
            self.objects.update(containers)
            self.numbers.update(zip(map(id, containers.values()), containers, strict=True))
            return
        for number, container in containers.items():
            if (old := self.objects.get(number)) is not container:
                self.numbers.pop(id(old), None)
                self.objects[number], self.numbers[id(container)] = container, number

    def watch(self, numbers: Iterable[int], *, two_way: bool) -> None:
        """Take the snapshots of containers that have just crossed. One that was watched keeps its group."""
        new, work = Group({}, two_way, 0), 0
        for number in numbers:
            if (container := self.objects.get(number)) is not None:
                group, seen = self._group_of.setdefault(id(container), new), snapshot(container)
                group.watched[number], group.looks = (container, seen), 0
                work += _WORK_PER_CONTAINER
                work += len(seen) if type(seen) is list else len(seen[2]) // _BYTES_PER_ITEM
        if new.watched:
            new.looks_allowed = max(_MIN_LOOKS, _MAX_WORK // work)
            self.groups.append(new)

    def take_changes(self, *, two_way_only: bool) -> dict[int, Any]:
        """The containers that have changed since they crossed, or were last taken."""
        changed = {}
        for group in self.groups:
            if two_way_only and not group.two_way:
                continue
            group.looks += 1
            for number, (container, seen) in group.watched.items():
                if matches(container, seen):
                    continue
                group.watched[number], group.looks = (container, snapshot(container)), 0
                if self.objects.get(number) is container:
                    changed[number], group.two_way = container, True
                else:  # The other side has changed it since, and has sent a newer copy under this number.
                    self.conflict = True
        if changed:
            self.groups.sort(key=lambda group: group.looks == 0)
        return changed

    def reuse(self, number: int, copy: Any) -> Any:
        """The container that this side knows by this number, if the copy is just like it. Else the copy."""
        old = self.objects[number]
        if type(old) is not type(copy) or not matches(old, snapshot(copy)):
            return copy
        self.adopted.add(id(old))
        return old

    def overwrite(self, number: int, copy: Any, *, two_way_only: bool) -> Any:
        """Give a watched container the content of its copy, unless this side has changed it too."""
        old = self.objects[number]
        group = self._group_of.get(id(old))
        may_change = group and (group.two_way or not two_way_only) and number in group.watched
        if group and may_change and type(old) is type(copy) and matches(*group.watched[number]):
            with suppress(ValueError):
                DATA_TYPES[type(old)].refill(old, copy)  # type: ignore[misc]
                group.watched[number], group.looks, group.two_way = (old, snapshot(old)), 0, True
                self.adopted.add(id(old))
                return old
        self.conflict = True
        return old

    def drop(self, numbers: Iterable[int]) -> None:
        """Forget containers that are not watched."""
        for number in numbers:
            self.numbers.pop(id(self.objects.pop(number, None)), None)

    def unwatch(self, numbers: set[int]) -> None:
        self.drop(numbers)
        for group in self.groups:
            for number in numbers.intersection(group.watched):
                self._group_of.pop(id(group.watched.pop(number)[0]), None)
        self.groups = [group for group in self.groups if group.watched]

    def expire(self) -> tuple[list[Group], list[int]]:
        """Stop watching the groups that are too old or too costly. Gives them, and their numbers."""
        excess = len(self.groups) - MAX_GROUPS
        expired = [g for at, g in enumerate(self.groups) if at < excess or g.looks > g.looks_allowed]
        numbers = []
        for group in expired:
            self.groups.remove(group)
            for number, (container, _) in group.watched.items():
                self._group_of.pop(id(container), None)
                if self.objects.get(number) is container:
                    numbers.append(number)
        self.drop(numbers)
        return expired, numbers

    def drop_unheld(self, numbers: list[int]) -> None:
        """Forget those of these containers that are not watched, and that nothing else refers to."""
        objects, known = self.objects, self.numbers
        for number in reversed(numbers):  # Dropping a container lets go of those inside it.
            if number in objects and not is_held(objects, number):
                del known[id(objects.pop(number))]

    def release_unheld(self) -> list[int]:
        """Stop watching the containers that nothing else refers to, and give their numbers."""
        released = []
        for group in reversed(self.groups):
            for number in reversed([*group.watched]):
                if self.objects.get(number) is group.watched[number][0]:
                    if is_held(self.objects, number, 1):
                        continue
                    self.drop([number])
                    released.append(number)
                self._group_of.pop(id(group.watched.pop(number)[0]), None)
        self.groups = [group for group in self.groups if group.watched]
        return released

    def clear(self) -> None:
        self.objects.clear()
        self.numbers.clear()
        self._group_of.clear()
        self.adopted.clear()
        self.groups = []
