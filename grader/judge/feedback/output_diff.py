"""Shows where a program's output differs from what was expected, line by line."""

import difflib
from collections.abc import Sequence
from typing import NamedTuple

from grader.judge.report import Shown

_BEFORE, _WINDOW = 2, 12
"""How many lines are shown before the first difference, and in all."""
_WIDTH = 160


class OutputDiff(NamedTuple):
    summary: str
    note: str | None
    got: Shown
    expected: Shown


def diff_output(got: str, expected: str) -> OutputDiff:
    ours, theirs = got.splitlines(), expected.splitlines()
    first = _same_start(ours, theirs)
    start = max(0, first - _BEFORE)
    windows = ours[start : start + _WINDOW], theirs[start : start + _WINDOW]
    marks: tuple[dict[int, range], dict[int, range]] = {}, {}
    for change, *bounds in difflib.SequenceMatcher(None, *windows, autojunk=False).get_opcodes():
        rows = range(*bounds[:2]), range(*bounds[2:])
        for side in (0, 1) if change != "equal" else ():
            for offset, row in enumerate(rows[side]):
                other = rows[1 - side][offset : offset + 1]
                marks[side][row] = _differing(
                    windows[side][row], windows[1 - side][other[0]] if other else ""
                )
    return OutputDiff(
        _summary(ours, theirs, first),
        _note(got, expected, ours[first:], theirs[first:]),
        _shown(ours, start, marks[0]),
        _shown(theirs, start, marks[1]),
    )


def show_output(text: str) -> Shown:
    return _shown(text.splitlines(), 0, {})


def _summary(got: list[str], expected: list[str], first: int) -> str:
    if got == expected:
        return "The output has the right lines, but they end differently."
    if not got:
        return "Your program printed nothing."
    if first == len(got):
        return f"The output stops after line {first}, but should have {_lines(len(expected))}."
    if first == len(expected):
        return f"The output should have {_lines(first)}, but goes on to line {len(got)}."
    if len(got) != len(expected):
        return f"Line {first + 1} of the output is wrong. It has {_lines(len(got))}, not {len(expected)}."
    wrong = sum(ours != theirs for ours, theirs in zip(got, expected, strict=True))
    if wrong == 1:
        return f"Line {first + 1} of the output is wrong."
    return f"{wrong} of the output's {len(got)} lines are wrong, the first being line {first + 1}."


def _note(got: str, expected: str, rest: list[str], expected_rest: list[str]) -> str | None:
    """`rest` and `expected_rest` start at the first line that differs."""
    if got.rstrip("\n") == expected.rstrip("\n") and not (rest or expected_rest):
        return f"The last line should {'' if expected.endswith(chr(10)) else 'not '}end with a newline."
    if got.split() == expected.split():
        return "Only spaces or line breaks differ."
    if got.casefold() == expected.casefold():
        return "Only capital and small letters differ."
    if rest and expected_rest and expected_rest[0] and rest[0].endswith(expected_rest[0]):
        extra = rest[0].removesuffix(expected_rest[0])
        if extra.rstrip().endswith((":", "?", ">")):
            return "All that your program prints counts, even the prompt that it gives to input()."
    return None


def _differing(line: str, other: str) -> range:
    """What is left of the line without the start and the end that it shares with the other."""
    head = _same_start(line, other)
    tail = _same_start(line[head:][::-1], other[head:][::-1])
    return range(head, len(line) - tail)


def _same_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _shown(lines: list[str], start: int, marks: dict[int, range]) -> Shown:
    """Each line has its number. A long one is cut to the part around its difference."""
    shown, window = Shown(_lines(len(lines)), ""), lines[start : start + _WINDOW]
    digits = len(str(start + len(window)))
    for row, line in enumerate(window):
        marked = marks.get(row, range(0))
        if row in marks and line != (bare := line.rstrip(" ")):
            line = bare + "·" * (len(line) - len(bare))
        cut = max(0, marked.start - _WIDTH // 4) if len(line) > _WIDTH else 0
        shown.text += f"{chr(10) * bool(row)}{start + row + 1:>{digits}} | {'…' * bool(cut)}"
        origin = len(shown.text) - cut
        shown.text += line[cut : cut + _WIDTH] + "…" * (len(line) > cut + _WIDTH)
        if marked:
            shown.marks.append([origin + marked.start, origin + min(marked.stop, cut + _WIDTH)])
    shown.text += "\n…" * (start + _WINDOW < len(lines))
    shown.text = shown.text or "(nothing)"
    return shown


def _lines(count: int) -> str:
    return f"{count} line{'s' * (count != 1)}"
