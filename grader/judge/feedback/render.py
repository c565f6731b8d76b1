"""Writes a failure out for the student: the call, the two values, their own lines."""

import re
import textwrap
from typing import Any

from grader.judge.client.state import Call
from grader.judge.feedback.call_source import call_source
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.output_diff import diff_output, show_output
from grader.judge.feedback.server_paths import without_paths
from grader.judge.feedback.show import show, source
from grader.judge.report import Cell, Detail, Frame, Shown, place_of
from grader.judge.submission.notebook import cells_of, lines_of
from grader.judge.wire.error_info import Kind
from grader.judge.wire.messages import MODULE
from grader.judge.wire.output import storable
from grader.judge.wire.proxies import remote_of

_MAX_CALLS = 60
_CALLS_IF_CUT = 8
_MAX_SOURCE = 300
_MAX_INPUT = 2000
_SHOWN_ONLY_LAST = ("__bool__", "__eq__", "__ne__", "__hash__", "__repr__", "__str__")


def detail_of(failure: Failure, code: str) -> Detail:
    detail = Detail(
        storable(without_paths(failure.summary)), note=failure.note, frames=frames_of(failure, code)
    )
    if failure.kind is Kind.MISSING and (nested := _nested_definition(failure, code)):
        detail.summary += f" The one at {nested} is indented. The tests need it at the top level of the file."
    if failure.stdin is not None:
        _add_program_run(detail, failure, failure.stdin)
    elif failure.source:
        detail.call = storable(failure.source)
    elif failure.call and failure.kind is not Kind.SLOW:
        detail.call = storable(_script(failure.call, failure.calls))
    if (comparison := failure.comparison) and failure.expected_output is None:
        detail.got = show(comparison.got, comparison.differs)
        detail.got.shape, detail.got.text = storable(detail.got.shape), storable(detail.got.text)
        if comparison.expected is not ...:
            detail.expected = show(comparison.expected, comparison.differs)
    return detail


def _nested_definition(failure: Failure, code: str) -> str | None:
    """Where a name that the module lacks is defined inside a class, a function or the main guard."""
    if not failure.summary.startswith("Your code has no function or class"):
        return None
    nested = re.compile(rf"[ \t]+(?:def|class) {re.escape(failure.key)}\b")
    numbers = (number for number, line in enumerate(lines_of(code), 1) if nested.match(line))
    return next((place_of(number, cells_of(code)) for number in numbers), None)


def _add_program_run(detail: Detail, failure: Failure, stdin: str) -> None:
    detail.stdin = storable(stdin if len(stdin) <= _MAX_INPUT else f"{stdin[:_MAX_INPUT]}…")
    if failure.output is None:
        return
    if failure.expected_output is None:
        detail.got = show_output(storable(failure.output))
        return
    diff = diff_output(storable(failure.output), storable(failure.expected_output))
    # The author's own message for an assertion is kept.
    is_authors = failure.kind is Kind.ASSERTION and "\nassert " in str(failure.error)
    notes = [failure.summary if is_authors else None, failure.note, diff.note]
    detail.summary, detail.note = diff.summary, storable(" ".join(filter(None, notes))) or None
    detail.got, detail.expected = diff.got, diff.expected


def frames_of(failure: Failure, code: str) -> list[Frame]:
    lines = lines_of(code) if failure.frames else []
    return [
        Frame(number, storable(function), storable(lines[number - 1].rstrip()[:_MAX_SOURCE]))
        for number, function in failure.frames
        if 0 < number <= len(lines)
    ]


def message_of(detail: Detail, cells: list[Cell] | None = None) -> str:
    parts = [*filter(None, [detail.summary, detail.note])]
    if detail.call:
        parts.append("Call:\n" + textwrap.indent(detail.call, "    "))
    if detail.stdin is not None:
        parts.append("Input:\n" + textwrap.indent(detail.stdin.removesuffix("\n") or "(nothing)", "    "))
    parts += [
        _labelled(label, shown, is_output=detail.stdin is not None)
        for label, shown in (("Got", detail.got), ("Expected", detail.expected))
        if shown
    ]
    parts += [
        f"{place_of(frame.line, cells or []).capitalize()}, in {frame.function}:\n    {frame.source.strip()}"
        for frame in detail.frames
    ]
    return "\n".join(parts)


def load_message(failure: Failure, frames: list[Frame], cells: list[Cell]) -> str:
    """Why the code did not load."""
    if failure.kind not in (Kind.SYNTAX, Kind.FORBIDDEN):
        opening = "Your file did not load: its top level, outside any function, failed."
        return message_of(
            Detail(storable(f"{opening}\n{without_paths(failure.summary)}"), frames=frames), cells
        )
    if not frames:
        return storable(failure.summary)
    frame, column = frames[0], failure.column or 1
    pointer = re.sub(r"\S", " ", frame.source[: column - 1]) + "^"
    place = place_of(frame.line, cells).capitalize()
    return storable(f"{failure.summary}\n{place}, column {column}:\n    {frame.source}\n    {pointer}")


def _labelled(label: str, shown: Shown, *, is_output: bool) -> str:
    shape = f", shape {shown.shape}" if shown.shape.startswith("(") and shown.shape != "()" else ""
    lines, start = [f"{label}{shape}:"], 0
    for line in shown.text.split("\n"):
        lines.append(f"    {line}")
        marked = {at for low, high in shown.marks for at in range(low - start, high - start)}
        pointer = "".join("^" if at in marked else " " for at in range(len(line))).rstrip()
        if pointer and (shape or is_output):
            lines.append(f"    {pointer}")
        start += len(line) + 1
    return "\n".join(lines)


def _script(last: Call, calls: list[Call]) -> str:
    """The call, after those that made and changed the objects that it uses."""
    used = {_number(value) for value in (last.target, *last.args)} - {None}
    names: dict[int, str] = {}
    history = []
    for call in reversed(calls[:-1]):
        if used & {_number(call.result), _number(call.target)} and call.name not in _SHOWN_ONLY_LAST:
            history.append(call)
            used |= {_number(value) for value in (call.target, *call.args)} - {None}
    history = [
        call for call in reversed(history) if call.name != "__iter__" or call.result is not call.target
    ]
    # A history that is cut cannot be pasted anyway, so it is cut short.
    left_out = len(history) - _CALLS_IF_CUT if len(history) > _MAX_CALLS else 0
    lines = []
    for index, call in enumerate(history):
        line, made = "" if 0 < index <= left_out else _expression(call, names), remote_of(call.result)
        if made and made.number is not None and made.number in used and made.number not in names:
            name = re.sub(r"\W", "", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", made.type_name)).lower()
            taken = sum(re.fullmatch(rf"{name}(_\d+)?", other) is not None for other in names.values())
            names[made.number] = f"{name}_{taken + 1}" if taken else name
            line = f"{names[made.number]} = {line}"
        lines.append(line)
    if left_out:
        lines[1 : 1 + left_out] = [f"# {left_out:,} more calls left out here"]
    return "\n".join([*lines, _expression(last, names)])


def _number(value: Any) -> int | None:
    """None for anything but an object that a call has made."""
    remote = remote_of(value)
    return remote.number if remote and remote.number and not (remote.is_class or remote.origin) else None


def _expression(call: Call, names: dict[int, str]) -> str:
    keywords = [f"{name}={source(value, names)}" for name, value in call.kwargs.items()]
    remote = remote_of(call.target)
    target = None if remote and remote.number == MODULE else source(call.target, names)
    return call_source(target, call.name, [*(source(value, names) for value in call.args), *keywords])
