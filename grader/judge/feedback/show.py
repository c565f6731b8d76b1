"""Values as text: as source to paste, and side by side with their differences marked."""

import math
import re
from typing import Any

import numpy as np

from grader.judge.client.plain import Opaque, as_data, is_table
from grader.judge.report import Shown
from grader.judge.wire.error_info import JudgeError
from grader.judge.wire.messages import MODULE
from grader.judge.wire.proxies import plain_value, remote_of
from grader.judge.wire.type_info import is_named_tuple

_PASTEABLE = 200
"""The most elements of an argument that are written out."""
_WINDOW = 8
_MAX_TEXT = 600


def source(value: Any, names: dict[int, str], room: int = _PASTEABLE) -> str:
    """An expression for the value. `names` are the variables that hold objects, by number."""
    if remote := remote_of(value):
        if remote.number in names:
            return names[remote.number]
        if remote.origin:
            owner, name = remote.origin
            return (
                name if (of := remote_of(owner)) and of.number == MODULE else f"{source(owner, names)}.{name}"
            )
        if remote.info.fields is not None and not remote.is_class:
            return remote.info.name + source(plain_value(value, tuple), names, room)
        return remote.info.name if remote.is_class else f"<{remote.type_name} object>"
    if isinstance(value, np.random.Generator):
        seeds: Any = value.bit_generator.seed_seq
        return f"np.random.default_rng({getattr(seeds, 'entropy', '')})"
    if isinstance(value, np.ndarray):
        inferred = value.size and value.dtype in (np.float64, np.int64, np.intp, np.bool_)
        items = source(value.tolist() if value.size <= room else _corner(np.asarray(value)), names, room)
        return f"np.array({items}{'' if inferred else f', dtype=np.{value.dtype.type.__name__}'})"
    if is_table(value):
        return _table_source(value, names, room)
    if isinstance(value, np.generic):
        return source(value.item(), names)
    if is_named_tuple(type(value)):
        return type(value).__name__ + source(plain_value(value, tuple), names, room)
    if isinstance(value, list | tuple):
        shown = value if len(value) <= room else [*value[: min(room, 4)], ...]
        items = ", ".join(source(item, names, max(room // len(shown), 1) + _WINDOW) for item in shown)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' if len(value) == 1 else ''})"
    if value is ...:
        return "..."
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return _clipped(value)


def _table_source(table: Any, names: dict[int, str], room: int) -> str:
    def listed(values: Any, room: int) -> str:
        return source(values[: room + 1].tolist(), names, room)

    if table.ndim == 1:
        content = listed(table.array, room)
    else:
        room //= max(1, min(table.shape[1], _WINDOW))
        columns = [
            f"{label!r}: {listed(column.array, room)}" for label, column in table.iloc[:, :_WINDOW].items()
        ]
        content = "{" + ", ".join([*columns, *["..."] * (table.shape[1] > _WINDOW)]) + "}"
    is_numbered = table.index.equals(type(table)(index=range(len(table))).index)
    return (
        f"pd.{type(table).__name__}({content}{'' if is_numbered else f', index={listed(table.index, room)}'})"
    )


def _corner(array: np.ndarray) -> Any:
    if array.ndim == 0:
        return array.item()
    return [*map(_corner, array[:4]), *[...] * (len(array) > 4)]


def show(value: Any, differs: np.ndarray | None = None) -> Shown:
    """A long array is cut to the elements around its first difference."""
    value = as_data(value)
    if is_table(value):
        limits = {"max_rows": 2 * _WINDOW} | (
            {"max_cols": _WINDOW, "max_colwidth": 30} if value.ndim == 2 else {}
        )
        return Shown(f"{type(value).__name__} {value.shape}", value.to_string(**limits)[: 4 * _MAX_TEXT])
    array = _as_numbers(value)
    if array is None:
        kind = value.type_name if type(value) is Opaque else type(value).__name__
        return Shown("None" if value is None else kind, source(_lists(value), {}, _WINDOW)[:_MAX_TEXT])
    shown = Shown(str(array.shape), "")
    if array.size == 0 or array.ndim > 4:
        shown.text = "[]" if array.size == 0 else "[…]"
        return shown
    focus = np.argwhere(differs)[0] if differs is not None and array.ndim else [0] * array.ndim
    _write(shown, array, differs, list(focus), indent=1)
    return shown


def _write(shown: Shown, array: Any, differs: Any, focus: list[int], indent: int) -> None:
    if not focus:
        start = len(shown.text)
        shown.text += _number(array.item())
        if differs:
            shown.marks.append([start, len(shown.text)])
        return
    width = _WINDOW if len(focus) < 3 else 2
    first = max(0, min(focus[0] - width // 4, len(array) - width))
    rows = len(focus) > 1 and array.shape[-1] > 1
    separator = ",\n" + " " * indent if rows else ", "
    shown.text += "[" + ("…" + separator if first else "")
    for index in range(first, min(first + width, len(array))):
        shown.text += separator if index > first else ""
        _write(shown, array[index], None if differs is None else differs[index], focus[1:], indent + 1)
    shown.text += (separator + "…" if first + width < len(array) else "") + "]"


def _number(value: Any) -> str:
    # Eight digits are enough to show any difference that a tolerance of 1e-6 refuses.
    return repr(float(f"{value:.8g}")) if isinstance(value, float) else repr(value)


def _as_numbers(value: Any) -> np.ndarray | None:
    if not isinstance(value, np.ndarray | np.generic | list | int | float):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biufc" else None


def _lists(value: Any) -> Any:
    """Arrays inside a tuple, as plain lists, which read more easily."""
    if isinstance(value, tuple):
        return tuple(_corner(item) if isinstance(item, np.ndarray) else item for item in value[: _WINDOW + 1])
    return value


def _clipped(value: Any) -> str:
    try:
        text = repr(value[:_MAX_TEXT] if isinstance(value, str | bytes) else value)
    except (
        Exception,
        JudgeError,
    ):  # An integer can be too long to print, and a test's object can do anything.
        return f"<{type(value).__name__}>"
    if not isinstance(value, str | bytes):
        text = re.sub(
            r"(problem_\w+\.test_\w+\.|\w+\.<locals>\.| at 0x[0-9a-f]+(?=>))", "", text[: 2 * _MAX_TEXT]
        )
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "…"
