"""Describes a value for the debugger's page, with what has changed in it since an earlier look.

A description is bounded whatever the value. It keeps no object of the student's alive, since that would
delay a `__del__`, and make `ndarray.resize` fail.
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, islice
from typing import Any, TypedDict

import numpy as np

from grader.runtimes.browser.worker.debugger.inspection import (
    PRINTABLE,
    SCALARS,
    Contents,
    attributes,
    class_attribute,
    class_name,
    contents,
    is_a,
    short_text,
)

_PARTS = 600
"""About the most parts of one variable that are described."""
_MAX_DEPTH = 6
_SCALARS_SHOWN = 64
_OTHERS_SHOWN = 12
_CHANGES_SHOWN = 8
_MAX_ATTRIBUTES = 40
_MAX_ITEMS = 100_000
"""Of a longer container, only this many items are read."""
_MAX_COPY_BYTES = 16 << 20
_WITHOUT_PARTS = SCALARS | PRINTABLE

Part = tuple[str, "Value"] | None
"""A label and its value, or None where some are left out."""


class Value(TypedDict, total=False):
    """The same type is in web/src/debugger/recording.ts."""

    type: str
    text: str
    """For a value that is shown without parts."""
    attributes: list[Part]
    items: list[Part]
    rows: list[Part]
    """In place of `items`, for an array of several dimensions. Each row has its own `items`."""
    size: int
    shape: str
    dtype: str
    changed: bool
    was: str
    changes: int
    """How many elements of an array have changed, shown or not."""
    sampled: bool
    """Whether it is so large that only the elements on show were compared."""


@dataclass(slots=True)
class Seen:
    """A description, and what the next look needs to tell what has changed."""

    value: Value
    parts: dict[str, "Seen"] = field(default_factory=dict)
    copy: Any = None
    recent: list[int] = field(default_factory=list)
    """The places that changed most lately, which stay on show."""
    is_whole: bool = False
    """Whether `parts` has every part, so that another must be new."""


NEW = Seen({})
"""As the earlier look: there was no such value. With None, nothing is known and nothing is marked."""


class Describer:
    """For one step. It copies at most `room` bytes, to compare with the next step."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.parts = 0
        """How many it has described."""
        self._open: list[int] = []

    def look(self, value: Any, before: Seen | None, budget: int = _PARTS) -> Seen:
        self.parts += 1
        name = class_name(type(value))
        is_comparable = before is not None and before.value.get("type") == name
        try:
            seen = self._look(value, before if is_comparable else None, budget)
        except Exception:
            seen = Seen({"text": f"<{name}>"})
        seen.value["type"] = name
        if before is not None:
            _mark_change(seen.value, before.value)
        return seen

    def _look(self, value: Any, before: Seen | None, budget: int) -> Seen:
        if type(value) in _WITHOUT_PARTS or is_a(value, (int, float, str, BaseException)):
            return Seen({"text": short_text(value)})
        if is_a(value, np.ndarray) and not (array := np.asarray(value)).dtype.hasobject:
            return self._array(array, before, budget)
        if id(value) in self._open:
            return Seen({"text": f"<the {class_name(type(value))} that holds this>"})
        if budget < 1 or len(self._open) >= _MAX_DEPTH:
            return Seen({"text": short_text(value)})
        self._open.append(id(value))
        try:
            return self._compound(value, before, budget)
        finally:
            self._open.pop()

    def _compound(self, value: Any, before: Seen | None, budget: int) -> Seen:
        held: Contents | None = contents(value, _MAX_ITEMS)
        members = attributes(value)
        fields = class_attribute(type(value), "_fields")
        if held and held.kind is tuple and type(fields) is tuple:
            members = dict(zip(map(str.__str__, fields), held.items, strict=True))
            held = None
        if held is None and members is None:
            return Seen({"text": short_text(value)})
        seen = Seen({}, is_whole=True)
        if members or held is None:
            shown = list(islice((members or {}).items(), _MAX_ATTRIBUTES))
            share = _share(budget, (member for _, member in shown))
            seen.is_whole = len(shown) == len(members or ())
            parts = [
                self._add_part(seen, f".{name}", member, _earlier(before, f".{name}"), share)
                for name, member in shown
            ]
            seen.value["attributes"] = parts if seen.is_whole else [*parts, None]
        if held:
            self._add_items(seen, held, before, budget)
        if is_a(value, np.ndarray):
            seen.value.update(Value(shape=str(np.asarray(value).shape), dtype="object"))
        return seen

    def _add_part(self, seen: Seen, label: str, value: Any, before: Seen | None, budget: int) -> Part:
        seen.parts[label] = self.look(value, before, budget)
        return label, seen.parts[label].value

    def _add_items(self, seen: Seen, held: Contents, before: Seen | None, budget: int) -> None:
        items, is_set = held.items, held.kind in (set, frozenset)
        are_scalars = SCALARS.issuperset(map(type, items))
        changed: list[int] = []
        if self._take_room(8 * len(items)):
            seen.copy = items if are_scalars else tuple(map(id, items))
            # Once an item has come or gone, a position in a dict or a set may be another item's.
            is_aligned = before and (before.value.get("size") == held.size or held.kind not in (dict, set))
            if before and is_aligned and type(before.copy) is type(seen.copy):
                differ = map(operator.is_not if are_scalars else operator.ne, seen.copy, before.copy)
                changed = list(islice(compress(count(), differ), _CHANGES_SHOWN))
        most = min(_SCALARS_SHOWN if are_scalars else _OTHERS_SHOWN, max(budget, 4))
        seen.recent = _recent(changed, before, len(items))
        places = _chosen(len(items), most, seen.recent)
        share = _share(budget, (items[place] for place in places if place is not None))
        parts: list[Part] = []
        for place in places:
            if place is None:
                parts.append(None)
                continue
            key = items[place] if is_set else held.keys[place] if held.keys else place
            label = f"[{short_text(key)}]"
            label += f" #{place}" * (label in seen.parts)  # Objects as keys can have the same text.
            earlier = _earlier(before, label)
            if before and earlier is None and not is_set:
                if place in changed and are_scalars:
                    earlier = self.look(before.copy[place], None)
                elif place in changed or place >= before.value.get("size", held.size):
                    earlier = NEW
            part = self._add_part(seen, label, items[place], earlier, share)
            parts.append(part and ("" if is_set else label, part[1]))
        if held.size > len(items):
            parts.append(None)
            seen.value["sampled"] = True
        seen.is_whole &= None not in parts
        seen.value.update(Value(items=parts, size=held.size))

    def _take_room(self, size: int) -> bool:
        if size > min(self.room, _MAX_COPY_BYTES):
            return False
        self.room -= size
        return True

    def _array(self, array: np.ndarray, before: Seen | None, budget: int) -> Seen:
        seen = Seen({"shape": str(array.shape), "dtype": str(array.dtype)})
        if before and before.value.get("shape") != seen.value["shape"]:
            before = None
        if array.ndim == 0 or array.size == 0:
            seen.value["text"] = "[]" if array.ndim else short_text(array[()])
            return seen
        notable: list[int] = []
        old = None
        if array.dtype.kind in "biufc" and self._take_room(array.nbytes):
            seen.copy = array.tobytes()
            if before and before.copy and before.value["dtype"] == seen.value["dtype"]:
                if before.copy == seen.copy and not before.value.keys() & {"changes", "changed"}:
                    self.parts += len(before.parts)
                    return Seen(before.value.copy(), before.parts, before.copy, before.recent)
                old, new = np.frombuffer(before.copy, array.dtype), np.frombuffer(seen.copy, array.dtype)
                # A NaN that stays a NaN has not changed.
                if (changed := np.flatnonzero((old != new) & ((old == old) | (new == new)))).size:
                    seen.value["changes"], notable = changed.size, changed[:_CHANGES_SHOWN].tolist()
            seen.recent = _recent(notable, before, array.size)
            notable = seen.recent.copy()
            if array.dtype.kind in "fc" and not (finite := np.isfinite(array)).all():
                notable.append(int(finite.argmin()))
        elif array.size > _OTHERS_SHOWN:
            seen.value["sampled"] = True
        self._add_elements(seen, array, old, before, notable, budget)
        return seen

    def _add_elements(
        self,
        seen: Seen,
        array: np.ndarray,
        old: np.ndarray | None,
        before: Seen | None,
        notable: list[int],
        budget: int,
    ) -> None:
        """`notable` are flat indices that must be shown."""
        width = array.shape[-1]

        def element(row: int, column: int) -> Part:
            place = row * width + column
            number = array.flat[place]
            value = Value(text=_element_text(number))
            if old is not None:
                if (previous := old[place]) != number and (previous == previous or number == number):
                    value.update(Value(changed=True, was=_element_text(previous)))
                    if value["was"] == value["text"]:
                        value.update(Value(text=str(number), was=str(previous)))
            elif before and (earlier := before.parts.get(str(place))):
                _mark_change(value, earlier.value)
            seen.parts[str(place)] = Seen(value)
            return f"[{column}]", value

        most = _SCALARS_SHOWN if array.ndim == 1 else _OTHERS_SHOWN
        columns = _chosen(width, min(most, max(budget, 4)), [place % width for place in notable])
        height = min(_OTHERS_SHOWN, max(budget // len(columns), 4))
        rows: list[Part] = []
        for row in _chosen(array.size // width, height, [place // width for place in notable]):
            if row is None:
                rows.append(None)
                continue
            label = ", ".join(map(str, np.unravel_index(row, array.shape[:-1] or (1,))))
            cells = [None if column is None else element(row, column) for column in columns]
            rows.append((f"[{label}]", Value(items=cells)))
        self.parts += len(seen.parts)
        if array.ndim == 1:
            seen.value["items"] = cells
        else:
            seen.value["rows"] = rows


def _earlier(before: Seen | None, label: str) -> Seen | None:
    return before and before.parts.get(label, NEW if before.is_whole else None)


def _recent(changed: list[int], before: Seen | None, size: int) -> list[int]:
    places = dict.fromkeys([*changed, *(before.recent if before else ())])
    return [place for place in places if place < size][: 2 * _CHANGES_SHOWN]


def _share(budget: int, parts: Iterable[Any]) -> int:
    """The budget of each part that has parts."""
    return (budget - 1) // max(1, sum(type(part) not in SCALARS for part in parts))


def _chosen(size: int, most: int, notable: Sequence[int]) -> list[int | None]:
    """The indices to show, with None for each gap: all, or else both ends and the notable ones."""
    if size <= most:
        return list(range(size))
    chosen: list[int | None] = []
    expected = 0
    for place in sorted({*range(most // 2), *range(size - max(1, most // 8), size), *notable}):
        chosen += [place] if place == expected else [None, place]
        expected = place + 1
    return chosen


def _element_text(element: Any) -> str:
    """A float has eight significant digits at most."""
    text = short_text(element)
    return repr(float(f"{element:.8g}")) if len(text) > 11 and is_a(element, np.floating) else text


def _mark_change(new: Value, old: Value) -> None:
    """Marks a change in the value as a whole. Its parts have their own marks."""
    if not old:
        new["changed"] = True
    elif any(new.get(key) != old.get(key) for key in ("type", "text", "shape", "dtype", "size")):
        new.update(Value(changed=True, was=_summary(old, with_type=new.get("text") == old.get("text"))))


def _summary(value: Value, *, with_type: bool) -> str:
    if "shape" in value:
        return f"{value.get('text', 'shape ' + value['shape'])} {value['dtype']}"
    if "size" in value:
        return f"{value['type']} of {value['size']:,}"
    if "text" in value:
        return f"{value['text']} ({value['type']})" if with_type else value["text"]
    return value["type"]
