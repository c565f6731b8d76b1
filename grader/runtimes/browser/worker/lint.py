"""Finds the syntax error or the undefined names of the editor's code, without running it."""

import ast
import builtins
import difflib
import re
import warnings
from itertools import accumulate
from typing import TypedDict

from pyflakes import checker, messages

from grader.judge.submission import explain
from grader.judge.submission.magics import NOTEBOOK_NAMES
from grader.judge.submission.notebook import cells_of
from grader.judge.submission.source import BrokenCell, Source, tree_of
from grader.runtimes.browser.worker.announcer import Emit

MAX_WARNINGS = 50
_FILENAME = "solution.py"
_BUILT_IN = ("exit", "quit", *dir(builtins))
_TOKEN = re.compile(r"\w+|\S")

# Ranges are in UTF-16 units from the start of the code, as the editor counts.
Diagnostic = TypedDict("Diagnostic", {"from": int, "to": int, "message": str})


def lint(code: str, emit: Emit) -> list[Diagnostic]:
    text = _Text(code)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree, built_in = _parse(code)
            found = checker.Checker(tree, builtins=built_in).messages
    except SyntaxError as error:
        return [_syntax_error(error, text)]
    except (RecursionError, MemoryError, UnicodeError):
        return []  # A run says what is wrong.
    return sorted(_undefined_names(found, tree, text), key=lambda one: one["from"])


def _parse(code: str) -> tuple[ast.Module, tuple[str, ...]]:
    """The tree, and the names that are built in. A notebook's commands are no errors."""
    if not cells_of(code):
        # The compiler finds more than the parser, such as a `return` outside any function.
        compile(code, _FILENAME, "exec", dont_inherit=True)
        return ast.parse(code), _BUILT_IN
    parts = Source(code, _FILENAME).parts
    for part in parts:
        if isinstance(part, BrokenCell):
            part.error.end_lineno = None  # It counts from the top of the cell.
            raise part.error
    return tree_of(parts), (*_BUILT_IN, *NOTEBOOK_NAMES)


class _Text:
    def __init__(self, code: str) -> None:
        self.lines = code.split("\n")
        self._starts = [0, *accumulate(_units(line) + 1 for line in self.lines)]

    def diagnostic(self, line: int, start: int, end: int, message: str) -> Diagnostic:
        """`start` and `end` count code points from 0."""
        first, last = (self._starts[line - 1] + _units(self.lines[line - 1][:at]) for at in (start, end))
        return {"from": first, "to": last, "message": message}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _syntax_error(error: SyntaxError, text: _Text) -> Diagnostic:
    """Python often points past a line's end, or at a blank line. The nearest visible text is marked."""
    number = min(error.lineno or 1, len(text.lines))
    start = max(0, (error.offset or 1) - 1)
    while number > 1 and not text.lines[number - 1].strip():
        number -= 1
        start = len(text.lines[number - 1])
    tokens = [token.span() for token in _TOKEN.finditer(text.lines[number - 1])] or [(start, start + 1)]
    start, end = next((span for span in tokens if span[1] > start), tokens[-1])
    if error.end_lineno == error.lineno == number:
        end = max(end, (error.end_offset or 0) - 1)
    error.filename = _FILENAME
    return text.diagnostic(number, start, end, explain.explain(error, _FILENAME).summary.replace("\n", ". "))


def _undefined_names(found: list[messages.Message], tree: ast.Module, text: _Text) -> list[Diagnostic]:
    undefined = [one for one in found if isinstance(one, messages.UndefinedName | messages.UndefinedLocal)]
    known = _bound_names(tree) | {name for name in _BUILT_IN if not name.startswith("_")}
    diagnostics = {}
    for message in undefined[:MAX_WARNINGS]:
        name, line = str(message.message_args[0]), text.lines[message.lineno - 1]
        start = len(line.encode()[: message.col].decode())
        # Anything else is in a string annotation, which Python does not read.
        if line.startswith(name, start):
            diagnostic = text.diagnostic(message.lineno, start, start + len(name), _describe(name, known))
            diagnostics[diagnostic["from"]] = diagnostic
    return list(diagnostics.values())


def _bound_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, asname):
                names.add(asname or name)
    return names


def _describe(name: str, known: set[str]) -> str:
    if name in known:
        return f"`{name}` has no value here."
    if advice := explain.explain(NameError(name=name), _FILENAME).summary.partition("\n")[2]:
        return f"`{name}` is not defined. {advice}"
    close = difflib.get_close_matches(name, known, n=1, cutoff=0.75)
    return f"`{name}` is not defined." + "".join(f" Did you mean `{other}`?" for other in close)
