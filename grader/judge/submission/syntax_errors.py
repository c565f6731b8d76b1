"""Puts a SyntaxError into words, with its cause where Python's own message does not give it."""

import ast
import re
import sys

from grader.judge.submission.notebook import lines_of

BROWSER_PYTHON = (3, 14)

_BY_CHARACTER = {
    "“”‘’": "Replace curly quotes with straight ones.",
    "−–—": "Replace this dash with a plain minus sign.",
    "\xa0\u200b": "This invisible character often comes from copied text: retype the line.",
    "×·÷": "In Python, multiplication is `*` and division is `/`.",
    "²³": "In Python, a power is `**`, as in `x ** 2`.",
    "≤≥≠": "In Python, these comparisons are `<=`, `>=` and `!=`.",
}
_OTHER_FORMATS = {
    r"\{\\rtf": "rich text (RTF)",
    r"(?i)<!doctype html|<html": "a web page (HTML)",
    r"%PDF-": "a PDF",
}
_BY_LINE = {
    r"\s*else +if\b": "In Python, `else if` is written `elif`.",
    r"[^#'\"]*(?:&&|\|\|)": "In Python, `&&` is written `and`, and `||` is `or`.",
    r"\s*[\w.\[\]]+(?:\+\+|--);?\s*$": "Python has no `++` or `--`. Write `+= 1` or `-= 1`.",
    r"\s*//": "In Python, a comment starts with `#`.",
    r"(?:<<<<<<<|=======|>>>>>>>)(?: |$)": "This line is left from a merge conflict. Keep one version.",
    r"\s*```": "This is a code fence from Markdown. Delete it.",
    r"\s*%%[a-z]": "This is a notebook's command, which works only on the first line of a cell.",
}
_NEWER_SYNTAX = (
    (r"\s*type +\w+ *(?:\[.*\])? *=", (3, 12), "The `type` statement", "Write a plain assignment."),
    (
        r"\s*(?:async +)?(?:def|class) +\w+ *\[[^\]]+\].*[(:]",
        (3, 12),
        "A type parameter list",
        "Leave it out.",
    ),
    (r"\s*except\*? +[\w.]+(?: *, *[A-Z][\w.]*)+ *:", (3, 14), "`except A, B:`", "Write `except (A, B):`."),
    (r"[^#'\"]*[\s(=]t['\"]", (3, 14), "A template string", "Use an f-string."),
)
_INDENTATION = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_F_STRING = re.compile(r"""\b(?:r?f|fr)('''|\"\"\"|'|")""", re.IGNORECASE)
_FIELD_ENDS = re.compile(r"[!:=}]")
_MAX_FIELD = 1000


def describe(error: SyntaxError, text: str) -> str:
    """`text` is the whole file."""
    lines = lines_of(text)
    advice = _advice(error, text, lines[(error.lineno or 1) - 1 :] or [""])
    return "\n".join(filter(None, [f"{type(error).__name__}: {error.msg}", advice]))


def needs_newer_python(what: str, version: tuple[int, int]) -> str | None:
    """None if this Python is new enough."""
    if sys.version_info >= version:
        return None
    needed, server, browser = (
        f"{major}.{minor}" for major, minor, *_ in (version, sys.version_info, BROWSER_PYTHON)
    )
    return (
        f"{what} needs Python {needed}. The server's Python is older: it is {server}, "
        f"while the browser's is {browser}."
    )


def _advice(error: SyntaxError, text: str, lines: list[str]) -> str | None:
    """`lines` start with the error's."""
    for opening, name in _OTHER_FORMATS.items():
        if re.match(opening, text.lstrip()):
            return f"This file is {name}, and not Python. Save your code as plain text."
    if "null bytes" in error.msg:
        return "The file is not UTF-8 text. Save it as UTF-8."
    if isinstance(error, IndentationError) and {" ", "\t"} <= set("".join(_INDENTATION.findall(text))):
        return "This file is indented with both tabs and spaces. Use spaces only."
    culprit = (error.text or "")[(error.offset or 1) - 1 :][:1]
    for characters, advice in _BY_CHARACTER.items():
        if culprit and culprit in characters:
            return advice
    for pattern, version, what, remedy in _NEWER_SYNTAX:
        if re.match(pattern, lines[0]) and (older := needs_newer_python(what, version)):
            return f"{older} {remedy}"
    if (older := needs_newer_python("This f-string", (3, 12))) and _has_newer_f_string(lines):
        return f"{older} Between its braces, use the other kind of quote, and no backslash or line break."
    return next((advice for pattern, advice in _BY_LINE.items() if re.match(pattern, lines[0])), None)


def _has_newer_f_string(lines: list[str]) -> bool:
    """Whether one that starts on the first line is well formed, but only by the rules of Python 3.12."""
    text = "\n".join(lines[:20])
    for opening in _F_STRING.finditer(lines[0]):
        quote, at, is_newer = opening[1], opening.end(), False
        while at < len(text) and not text.startswith(quote, at) and (text[at] != "\n" or len(quote) == 3):
            if text.startswith("{{", at) or (text[at] == "\\" and text[at + 1 : at + 2] != "{"):
                at += 2
            elif text[at] != "{":
                at += 1
            elif (expression := _expression_at(text, at + 1)) is None:
                break
            else:
                is_newer |= any(mark in expression for mark in (quote, "\\", *["\n"] * (len(quote) == 1)))
                at += 1 + len(expression)
        if is_newer and text.startswith(quote, at):
            return True
    return False


def _expression_at(text: str, start: int) -> str | None:
    """The shortest one that ends where an f-string's field may."""
    for end in _FIELD_ENDS.finditer(text, start, start + _MAX_FIELD):
        try:
            ast.parse(f"({text[start : end.start()]}\n)")
        except (SyntaxError, ValueError):
            continue
        return text[start : end.start()]
    return None
