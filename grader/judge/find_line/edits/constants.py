"""Edits of numbers, strings and starting values."""

import ast
import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from grader.judge.find_line.edits.place import NUMBER, Place, fill, one_of
from grader.judge.find_line.program import Edit

_STARTS = (
    "0",
    "1",
    "None",
    "[]",
    "''",
    "float('inf')",
    "float('-inf')",
    "-1",
    "False",
    "True",
    "{}",
    "set()",
)
_FAMILIAR = (2, 3, 7, 10, 12, 24, 26, 60, 100, 1000, 3600, 0.5)
_OPTIONS = {"left": "right", "right": "left", "quicksort": "stable"}
_LONGEST_TEXT = 200
_MOST_OTHERS = 12


def constant_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.Constant):
        for cost, value in _other_values(place, node.value):
            if repr(value) != repr(node.value):
                # `ast.unparse` puts no brackets round a negative constant.
                new = fill(repr(value)) if type(value) in (int, float) else ast.Constant(value)
                yield place.replace(cost, new, (repr(node.value), repr(value)))
        if type(node.value) in (int, float):
            yield from _computed_instead(place)
    is_whole_value = place.key == "value" and isinstance(
        place.parent, ast.Assign | ast.AnnAssign | ast.Return
    )
    if is_whole_value and (isinstance(node, ast.Constant) or place.text in _STARTS):
        yield from (place.rewrite(3.5, start) for start in _STARTS)
        for name, kinds in place.scope.variables.items():
            yield place.rewrite(4.5, name)
            if type(getattr(node, "value", None)) is bool:
                yield place.rewrite(3, f"not {name}")
            if kinds & {"list", "array"}:
                yield place.rewrite(4, f"{name}[0]")
        if isinstance(place.parent, ast.Return):
            yield from (place.replace(4.5, ast.Constant(value)) for value in place.clues.expected)
    elif is_whole_value:
        yield from (place.rewrite(5.5, start) for start in _STARTS)


def _other_values(place: Place, value: Any) -> Iterator[tuple[float, Any]]:
    if type(value) is bool:
        yield 1.5, not value
    elif type(value) in (int, float) and abs(value) < 1e300:
        yield from _other_numbers(place, value)
    elif type(value) is str and len(value) <= _LONGEST_TEXT:
        yield from _other_strings(place, value)
    else:
        return
    constants = (node for node in place.scope.module.everything if isinstance(node, ast.Constant))
    others = [*dict.fromkeys(node.value for node in constants if type(node.value) is type(value))]
    others = [other for other in others if len(str(other)) < 40][:_MOST_OTHERS]
    yield from ((3 + one_of(len(others)), other) for other in others)


def _other_numbers(place: Place, value: float) -> Iterator[tuple[float, float]]:
    yield from ((2, other) for other in (value + 1, value - 1))
    yield from ((3.5, other) for other in (0, 1, -1, -value))
    yield from ((4, other) for other in (value + 2, value - 2))
    if 0 < value < 1:
        yield from ((3, round(other, 12)) for other in (1 - value, 1 + value))
    scaled = [value * 2, value / 2, value * 10, value / 10]
    for offset, factor in place.clues.differences[:2]:
        scaled += [value + offset, value - offset, value * factor, value / (factor or 1)]
    for other in map(lambda number: round(number, 12), filter(math.isfinite, scaled)):  # noqa: C417
        if type(value) is float or other == int(other):
            yield 4.5, type(value)(other)
    if abs(value) > 1:
        yield from ((5, other) for other in _FAMILIAR)
    if type(value) is int:
        yield 5, float(value)


def _computed_instead(place: Place) -> Iterator[Edit]:
    numbers = place.scope.of_kind(NUMBER)
    yield from (place.rewrite(3.5 + one_of(len(numbers)), name) for name in numbers)
    yield from (place.rewrite(5.5, f"len({name})") for name in place.scope.of_kind({"list", "str", "array"}))


def _other_strings(place: Place, text: str) -> Iterator[tuple[float, str]]:
    if text in _OPTIONS:
        yield 1.5, _OPTIONS[text]
    yield from ((2.5, other) for other in _as_in(place.clues.texts, text))
    for digit in re.finditer(r"\d", text[:20]):
        for other in {abs(int(digit[0]) - 1), int(digit[0]) + 1}:
            yield 3, f"{text[: digit.start()]}{other}{text[digit.end() :]}"
    if len(text) == 2:
        yield 3.5, text[::-1]
    spaced = (text.strip(), f"{text} ", f" {text}", f"{text}\n", "", " ")
    yield from ((3.5, other) for other in (*spaced, text.lower(), text.upper(), text.capitalize()))
    if isinstance(place.parent, ast.Compare | ast.Call) and getattr(place.statement, "exc", None) is None:
        yield 3.5, text.lower() + text.upper()
        yield from ((5.5, text + character) for character in place.clues.characters)
        yield from ((5.5, text[:at] + text[at + 1 :]) for at in range(min(len(text), 20)))
    if re.search(r"\\[wdsb]|\[.+\]", text):  # A regular expression.
        yield from ((3.5, other) for other in (f"{text}+", f"{text}$", f"^{text}", text.replace("*", "+")))
        yield from ((3.5, other) for other in (text.replace("+", "*"), text.replace("a-z", "a-zA-Z")))
        for extra in ("0-9", *place.clues.characters) if "]" in text else ():
            yield 5, text.replace("]", f"{extra}]", 1)
    yield from ((4.5, other) for other in get_close_matches(text, place.clues.texts, 4, cutoff=0.1))
    yield from ((4.5, other) for other in place.clues.expected if type(other) is str)


def _as_in(lines: list[str], text: str) -> Iterator[str]:
    """The stretches of the tests' text that are most like this, as they stand and a little wider."""
    if len(text) < 2:
        return
    matcher, found = SequenceMatcher(None, "", text.lower(), autojunk=False), []
    for line in lines[:40]:
        matcher.set_seq1(line.lower())
        blocks = [block for block in matcher.get_matching_blocks() if block.size > 1]
        if (shared := sum(block.size for block in blocks)) >= 0.6 * len(text):
            found.append((-shared, line, blocks[0].a, blocks[-1].a + blocks[-1].size))
    for _, line, start, end in sorted(found)[:2]:
        for stop in (end, end + 1, end + 2, end - 1, len(line)):
            yield from (line[start:stop], line[:stop])
