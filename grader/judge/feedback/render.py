"""Writes a failure out for the student: the call, the two values, their own lines."""

import re
import textwrap

from grader.judge.client.connection import Call
from grader.judge.client.proxy import Remote
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.show import show, source
from grader.judge.report import Detail, Frame, Shown
from grader.judge.wire.output import storable

_MAX_CALLS = 60
_CALLS_IF_CUT = 8
_MAX_SOURCE = 300
_FORMS = {"__len__": "len({0})", "__iter__": "list({0})", "__call__": "{0}({1})", "__getitem__": "{0}[{1}]"}


def detail_of(failure: Failure, code: str) -> Detail:
    detail = Detail(storable(failure.summary), note=failure.note, frames=frames_of(failure, code))
    if failure.call and failure.kind != "slow":
        detail.call = storable(_script(failure.call, failure.calls))
    if comparison := failure.comparison:
        detail.got = show(comparison.got, comparison.differs)
        detail.got.shape, detail.got.text = storable(detail.got.shape), storable(detail.got.text)
        if comparison.expected is not ...:
            detail.expected = show(comparison.expected, comparison.differs)
    return detail


def frames_of(failure: Failure, code: str) -> list[Frame]:
    lines = re.split(r"\r\n|\r|\n", code) if failure.frames else []
    return [
        Frame(number, storable(function), storable(lines[number - 1].rstrip()[:_MAX_SOURCE]))
        for number, function in failure.frames
        if 0 < number <= len(lines)
    ]


def message_of(detail: Detail) -> str:
    parts = [*filter(None, [detail.summary, detail.note])]
    if detail.call:
        parts.append("Call:\n" + textwrap.indent(detail.call, "    "))
    parts += [
        _labelled(label, shown)
        for label, shown in (("Got", detail.got), ("Expected", detail.expected))
        if shown
    ]
    parts += [
        f"Line {frame.line}, in {frame.function}:\n    {frame.source.strip()}" for frame in detail.frames
    ]
    return "\n".join(parts)


def load_message(failure: Failure, frames: list[Frame]) -> str:
    """Why the code did not load."""
    if failure.kind != "syntax":
        opening = "Your file did not load: its top level, outside any function, failed."
        return message_of(Detail(storable(f"{opening}\n{failure.summary}"), frames=frames))
    if not frames:
        return storable(failure.summary)
    frame, column = frames[0], failure.column or 1
    pointer = re.sub(r"\S", " ", frame.source[: column - 1]) + "^"
    return storable(
        f"{failure.summary}\nLine {frame.line}, column {column}:\n    {frame.source}\n    {pointer}"
    )


def _labelled(label: str, shown: Shown) -> str:
    shape = f", shape {shown.shape}" if shown.shape.startswith("(") and shown.shape != "()" else ""
    lines, start = [f"{label}{shape}:"], 0
    for line in shown.text.split("\n"):
        lines.append(f"    {line}")
        marked = {at for low, high in shown.marks for at in range(low - start, high - start)}
        if shape and (pointer := "".join("^" if at in marked else " " for at in range(len(line))).rstrip()):
            lines.append(f"    {pointer}")
        start += len(line) + 1
    return "\n".join(lines)


def _script(last: Call, calls: list[Call]) -> str:
    """The call, after those that made and changed the objects that it uses."""
    used = {value._handle.number for value in (last.target, *last.args) if type(value) is Remote} - {0}
    names: dict[int, str] = {}
    history = []
    for call in calls[:-1] if used else []:
        made = call.result._handle if type(call.result) is Remote else None
        if made and made.number in used:
            name = re.sub(r"\W", "", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", made.type_name)).lower()
            names[made.number] = name + "_" * list(names.values()).count(name)
            history.append((f"{names[made.number]} = ", call))
        elif call.target._handle.number in used:
            history.append(("", call))
    # A history that is cut cannot be pasted anyway, so it is cut short.
    left_out = len(history) - _CALLS_IF_CUT if len(history) > _MAX_CALLS else 0
    if left_out > 0:
        del history[1 : 1 + left_out]
    lines = [prefix + _expression(call, names) for prefix, call in [*history, ("", last)]]
    if left_out > 0:
        lines.insert(1, f"# {left_out:,} more calls left out here")
    return "\n".join(lines)


def _expression(call: Call, names: dict[int, str]) -> str:
    keywords = [f"{name}={source(value, names)}" for name, value in call.kwargs.items()]
    arguments = ", ".join([*(source(value, names) for value in call.args), *keywords])
    if not call.target._handle.number:
        return f"{call.name}({arguments})"
    return _FORMS.get(call.name, "{0}.{2}({1})").format(source(call.target, names), arguments, call.name)
