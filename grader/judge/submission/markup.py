"""Parses code that came with what surrounded it: fences, prompts, line numbers, a notebook's commands.

Nothing is changed in code that parses, and every line keeps its number.
"""

import ast
import re
import textwrap
import warnings
from itertools import pairwise

from grader.judge.submission import magics

Change = tuple[int, str]
"""A line's number, and a sentence on what was ignored there."""

_MAX_CHANGES = 2000
_FENCE = re.compile(r"( *)(?:```|~~~)+ *(\w*)\s*$")
_DEFINITION = re.compile(r"\s*(?:(?:async )?def \w+ *[(\[]|class \w+ *[(:\[])")
_NUMBER = re.compile(r" *(\d{1,6})(?:[.:)]| ?\|)?(?:[ \t]|$)")
_PROMPT = re.compile(r">>>(?: |$)|In ?\[[\d *]*\]: ?")
_NEXT_PROMPT = re.compile(r"\.\.\.(?: |$)| *\.{3,}: ?")
_LOOKS_LIKE_CODE = re.compile(
    r"(?:async|def|class|import|from|if|elif|else|for|while|try|except|finally|with|print)\b"
    r"|[\w.,\[\] ]+=[^=]|[@#)\]}]"
)
_COPY_BUTTON = re.compile(r"(?:python ?)?Copy code\s*$")
_INVISIBLE = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a", "")
)


def parse(lines: list[str], filename: str, *, in_notebook: bool) -> tuple[ast.Module, list[Change]]:
    """Changes `lines` into the Python that was parsed. Raises SyntaxError for what is left."""
    changes: list[Change] = []
    cleanups = [_remove_fences, _remove_line_numbers, _remove_prompts, _remove_indentation]
    while True:
        try:
            return _parse(lines, filename), changes
        except SyntaxError as error:
            change = None
            while cleanups and not change:
                change = cleanups.pop(0)(lines)
            if not change and 0 < (error.lineno or 0) <= len(lines) and len(changes) < _MAX_CHANGES:
                change = _repair_line(lines, error, in_notebook)
            if not change:
                raise
            changes.append(change)


def _parse(lines: list[str], filename: str = "") -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse("\n".join(lines), filename)
        except SyntaxError as error:
            error.filename = filename  # One for a NUL has none.
            raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "it is nested too deeply", (filename, 1, 1, None)) from None


def _repair_line(lines: list[str], error: SyntaxError, in_notebook: bool) -> Change | None:
    number = error.lineno or 1
    line = lines[number - 1]
    if "non-printable" in error.msg:
        # Python has read up to the first one outside a string. Any in a later string must stay.
        start = (error.offset or 1) - 1
        end = re.compile("['\"]|$").search(line, start)
        assert end
        lines[number - 1] = (
            line[:start] + line[start : end.start()].translate(_INVISIBLE) + line[end.start() :]
        )
        if lines[number - 1] != line:
            return number, "Non-breaking spaces or invisible characters, from copied text, were ignored."
    elif _COPY_BUTTON.match(line):
        lines[number - 1] = ""
        return number, "`Copy code` is not Python, and was ignored. Delete it."
    elif magics.replace_command(lines, number - 1, in_notebook=in_notebook):
        return number, f"`{line.split()[0][:40]}` is a notebook's command, and not Python. Delete it."
    return None


def _first_outside_strings(lines: list[str], pattern: re.Pattern[str]) -> int | None:
    """A docstring may well hold fences and prompts."""
    quotes = 0
    for index, line in enumerate(lines):
        if quotes % 2 == 0 and pattern.match(line):
            return index
        quotes += line.count('"""') + line.count("'''")
    return None


def _remove_fences(lines: list[str]) -> Change | None:
    """Also the prose and the output around them. What may be the answer stays, so that its errors show."""
    if (first := _first_outside_strings(lines, _FENCE)) is None:
        return None
    found = [(at, fence) for at, line in enumerate(lines[first:], first) if (fence := _FENCE.match(line))]
    fences = {at: fence[2] for at, fence in found if fence[1] == found[0][1][1]}
    parts = {start: lines[start + 1 : end] for start, end in pairwise([-1, *fences, len(lines)])}
    answers = [
        start
        for start, part in parts.items()
        if fences.get(start, "").lower() in ("python", "py") or any(map(_DEFINITION.match, part))
    ] or [max(parts, key=lambda start: len("".join(parts[start])))]
    for start in parts.keys() - answers:
        try:
            _parse(parts[start])
        except SyntaxError:
            lines[start + 1 : start + 1 + len(parts[start])] = [""] * len(parts[start])
    for at in fences:
        lines[at] = ""
    return first + 1, "Markdown's code fences (```) and any text around them were ignored. Delete them."


def _remove_line_numbers(lines: list[str]) -> Change | None:
    found = [(at, _NUMBER.match(line)) for at, line in enumerate(lines) if line.strip()]
    numbers = [(at, number) for at, number in found if number]
    if len(numbers) < max(2, len(found)) or any(
        int(a[1]) >= int(b[1]) for (_, a), (_, b) in pairwise(numbers)
    ):
        return None
    # Numbers may be padded on the right, so that all code starts in one column.
    width = max(number.end() for _, number in numbers)
    is_padded = all(not lines[at][number.end() : width].strip() for at, number in numbers)
    for at, number in numbers:
        lines[at] = lines[at][width if is_padded else number.end() :]
    return numbers[0][0] + 1, "The line numbers, which were copied with the code, were ignored. Delete them."


def _remove_prompts(lines: list[str]) -> Change | None:
    """Also what the console printed in between."""
    if (first := _first_outside_strings(lines, _PROMPT)) is None:
        return None
    shown = lines[first][:3].replace("In ", "In [1]:").replace("In[", "In [1]:")
    start = 0 if re.match(r"Python \d", lines[0]) else first
    is_output = True
    for at, line in enumerate(lines[start:], start):
        if prompt := _PROMPT.match(line) or _NEXT_PROMPT.match(line):
            lines[at], is_output = line[prompt.end() :], False
            continue
        if line[:1].strip():
            is_output = not _LOOKS_LIKE_CODE.match(line)
        if is_output:
            lines[at] = ""
    return first + 1, f"A console's prompts (`{shown}`) and its output were ignored. Delete them."


def _remove_indentation(lines: list[str]) -> Change | None:
    code = [(at, line) for at, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
    dedented = textwrap.dedent("\n".join(line for _, line in code)).split("\n")
    if not code or dedented[0] == code[0][1]:
        return None
    for (at, _), line in zip(code, dedented, strict=True):
        lines[at] = line
    return code[0][0] + 1, "The whole file is indented. That was ignored, but Python would refuse it."
