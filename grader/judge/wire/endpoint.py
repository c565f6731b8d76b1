"""Writes and reads one side's messages, with the notes that keep the two sides' tables in step."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from grader.judge.wire import codec, flat, rng
from grader.judge.wire.codec import BadMessage, Unsendable
from grader.judge.wire.copies import Copies, Group, is_held
from grader.judge.wire.messages import Notes, Op, Request
from grader.judge.wire.objects import ObjectTable
from grader.judge.wire.reader import Reader
from grader.judge.wire.snapshots import matches
from grader.judge.wire.writer import Writer

__tracebackhide__ = True

MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError)
"""What acting on a note of the wrong form can raise."""
_FRAMES_PER_CALLBACK = 40
_BARE_CALL = b'[{},"call",'
_BARE_REPLY = b"[{},"
"""How the header begins if there are no notes."""


@contextmanager
def room_for_callback() -> Iterator[None]:
    """The boundary's own frames must not use up the recursion limit of the code on either side."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES_PER_CALLBACK)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def notes_of(reader: Reader) -> Notes:
    if type(reader.notes) is not dict:
        raise BadMessage("the notes are not an object")
    notes: Notes = reader.notes  # type: ignore[assignment]
    return notes


def _joined(nodes: list[Any], buffers: list[bytes]) -> bytes | None:
    try:
        return codec.join({}, nodes, buffers)
    except Unsendable:
        return None


class Endpoint:
    def __init__(self, objects: ObjectTable, sign: int) -> None:
        self.objects = objects
        self.copies = Copies(sign)

    def writer(self) -> Writer:
        return Writer(self.objects.refer, self.copies.numbers, self.copies.new_numbers)

    def discard(self, writer: Writer) -> None:
        """Give up a message."""
        for number, container in writer.containers.items():
            if self.copies.objects.get(number) is not container:
                self.copies.numbers.pop(id(container), None)

    def _finish(self, writer: Writer, packed: list[Any], notes: Notes, rngs: int) -> bytes:
        """`rngs` is how many of the open call's generators the other side already has."""
        if self.objects.new_types:
            notes["types"] = self.objects.new_types
        if rngs:
            notes["rngs"] = [*map(rng.state_of, self.objects.rngs[:rngs])]
        message = writer.finish(packed, notes)
        self.objects.new_types = []
        return message

    def _read(self, reader: Reader, notes: Notes, *, two_way_only: bool) -> list[Any]:
        copies, changed = self.copies, set(notes.get("changed", ()))
        if "types" in notes:
            self.objects.define(notes["types"])
        for generator, state in zip(self.objects.rngs, notes.get("rngs", ()), strict=False):
            rng.advance(generator, state)
        containers: dict[int, Any] = {}
        values = None if changed else flat.unpack(reader.nodes, reader.message, reader.start, containers)
        if values is not None and copies.objects.keys().isdisjoint(containers):
            reader.containers = containers
            return values
        reader.resolve, reader.known, reader.adopt = self.objects.resolve, copies.objects, copies.reuse
        if not changed:
            return reader.read(reader.nodes)

        def adopt(unchanged: Callable[[int, Any], Any], number: int, copy: Any) -> Any:
            if number in changed:
                return copies.overwrite(number, copy, two_way_only=two_way_only)
            return unchanged(number, copy)

        reader.adopt = partial(adopt, copies.reuse)
        values = reader.read(reader.nodes[: -len(changed)])
        # What a changed container holds may have changed on this side, and must not be put back.
        reader.adopt = partial(adopt, lambda number, _: copies.objects[number])
        reader.read(reader.nodes[-len(changed) :])
        return values


class JudgeEndpoint(Endpoint):
    def __init__(self, objects: ObjectTable, *, keep_expired: bool = False) -> None:
        super().__init__(objects, 1)
        self._offered: dict[int, Any] = {}
        """The containers of the last message, until the submission says which it holds."""
        self._expired: list[Group] | None = [] if keep_expired else None

    def write(self, values: Iterable[Any], notes: Notes, *, two_way: bool) -> bytes:
        copies, changed, rngs = self.copies, {}, len(self.objects.rngs)
        if copies.groups:
            changed = copies.take_changes(two_way_only=False)
            groups, numbers = copies.expire()
            if numbers:
                notes["unwatched"] = numbers
            if self._expired is not None:
                self._expired += groups
        writer = self.writer()
        try:
            packed = writer.pack_all(values)
            if changed:
                notes["changed"] = [*changed]
                packed += writer.pack_all(changed.values())
            message = self._finish(writer, packed, notes, rngs)
        except BaseException:
            self.discard(writer)
            raise
        self._offered = writer.containers
        if two_way:
            copies.add(writer.containers)
            copies.watch(writer.containers, two_way=True)
        return message

    def write_flat(self, request: Request) -> bytes | None:
        """None unless it is a call with nothing to note, and with arguments that `flat` takes."""
        op, target, name, args, kwargs, function, _ = request
        if op is not Op.CALL or type(target) is not int or self.copies.objects or self.objects.new_types:
            return None
        buffers: list[bytes] = []
        self._offered = {}
        values = (tuple(kwargs.items()) if kwargs else None, *args)
        if (nodes := flat.pack(values, self.copies.new_numbers, self._offered, buffers)) is None:
            return None
        return _joined(["call", target, name, function, None, *nodes], buffers)

    def read_flat(self, message: bytes) -> list[Any] | None:
        """None unless the reply has no notes, and values that `flat` takes."""
        if self.copies.numbers or not message.startswith(_BARE_REPLY, 4):
            return None
        try:
            nodes, start = codec.split(message)
        except BadMessage:
            return None
        containers: dict[int, Any] = {}
        values = flat.unpack(nodes[1:], message, start, containers)
        return values if containers.keys().isdisjoint(self._offered) else None

    def read(self, reader: Reader, *, two_way: bool) -> list[Any]:
        """Raises BadMessage, whatever is wrong with it. Hashing a proxy makes another request meanwhile."""
        copies, notes, offered, self._offered = self.copies, notes_of(reader), self._offered, {}
        copies.add(offered)
        reader.long_ranges = False
        try:
            if held := set(notes.get("held", ())):
                copies.watch([number for number in offered if number in held], two_way=False)
            values = self._read(reader, notes, two_way_only=True)
            if held or copies.groups or len(copies.objects) > len(offered):
                copies.drop([number for number in offered if number not in held])
            else:
                copies.clear()
            if held:
                kept = {number: value for number, value in reader.containers.items() if number in held}
                copies.add(kept)
                copies.watch(kept, two_way=two_way)
            if "unwatched" in notes:
                copies.unwatch(set(notes["unwatched"]))
        except MALFORMED as error:
            raise BadMessage(type(error).__name__) from None
        copies.conflict |= "conflict" in notes
        return values

    def take_lost_write(self) -> bool:
        """Whether a change of the test's came too late to be sent, or clashed with the submission's."""
        expired = [pair for group in self._expired or () for pair in group.watched.values()]
        lost, self.copies.conflict = self.copies.conflict, False
        if self._expired:
            self._expired.clear()
        return lost or not all(matches(*pair) for pair in expired)


class SubmissionEndpoint(Endpoint):
    def __init__(self, objects: ObjectTable) -> None:
        super().__init__(objects, -1)
        self._received: list[int] = []
        """The containers of the last message."""
        self._received_flat: dict[int, Any] = {}
        """Or these, which are not yet among the copies."""

    def read_flat(self, message: bytes) -> tuple[Any, ...] | None:
        """The target, name, function, keywords and arguments. None for what `write_flat` would not write."""
        if self.copies.objects or not message.startswith(_BARE_CALL, 4):
            return None
        nodes, start = codec.split(message)
        _, _, target, name, function, patches, *rest = nodes
        if (
            patches
            or type(target) is not int
            or not (values := flat.unpack(rest, message, start, self._received_flat))
        ):
            self._received_flat = {}
            return None
        return target, name, function, dict(values[0] or ()), values[1:]

    def write_flat(self, results: list[Any]) -> bytes | None:
        """None unless there is nothing to note. The list must hold the only reference to its one result."""
        if self.copies.objects or self.objects.new_types or self.objects.rngs:
            return None
        for number in self._received_flat:
            if is_held(self._received_flat, number):
                return None
        containers: dict[int, Any] = {}
        buffers: list[bytes] = []
        if (nodes := flat.pack(results, self.copies.new_numbers, containers, buffers, 1)) is None:
            return None
        for number in containers:
            if is_held(containers, number, 1):
                return None
        if containers and type(results[0]) is tuple and is_held(results, 0):
            return None
        if message := _joined(nodes, buffers):
            self._received_flat = {}
        return message

    def writer(self) -> Writer:
        if self._received_flat:
            self.copies.add(self._received_flat)
            self._received, self._received_flat = [*self._received_flat], {}
        writer = super().writer()
        writer.long_ranges = False
        return writer

    def finish(self, writer: Writer, packed: list[Any], notes: Notes, *, two_way: bool) -> bytes:
        """The caller must hold no container that the submission itself has let go of."""
        copies = self.copies
        if copies.groups and (numbers := self._pack_changes(writer, packed)):
            notes["changed"] = numbers
        received, sent, self._received = self._received, [*writer.containers], []
        copies.add(writer.containers)
        writer.containers.clear()
        copies.drop_unheld(received + sent)
        if copies.groups and (released := copies.release_unheld()):
            notes["unwatched"] = released
        if copies.objects and (held := [number for number in received + sent if number in copies.objects]):
            notes["held"] = held
            copies.watch(received, two_way=False)
            copies.watch(sent, two_way=two_way)
        if copies.conflict:
            notes["conflict"], copies.conflict = True, False
        return self._finish(writer, packed, notes, len(self.objects.rngs))

    def read(self, reader: Reader, *, two_way: bool) -> list[Any]:
        notes = notes_of(reader)
        values = self._read(reader, notes, two_way_only=False)
        self.copies.add(reader.containers)
        self._received = [*reader.containers]
        if two_way:
            self.copies.watch(self._received, two_way=True)
        if "unwatched" in notes:
            self.copies.unwatch(set(notes["unwatched"]))
        reader.containers.clear()
        return values

    def _pack_changes(self, writer: Writer, packed: list[Any]) -> list[int]:
        changed = self.copies.take_changes(two_way_only=True)
        packed += writer.pack_all(changed.values())
        return [*changed]
