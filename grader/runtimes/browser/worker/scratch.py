"""The scratch pane: runs a student's file, then their own lines as a console would."""

import ast
import io
import linecache
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from grader.judge.submission.console import console_scope
from grader.judge.submission.environment import fixed_entropy
from grader.judge.wire.output import storable

FILE, SNIPPET = "solution.py", "scratch"
MAX_CHARACTERS = 100_000
MAX_LINES = 2_000


class _Console(io.RawIOBase):
    """Passes output on as it comes, up to a limit, so that printing for ever cannot flood the page."""

    name = "<stdout>"

    def __init__(self, emit: Callable[[str], None]) -> None:
        self._emit = emit
        self._characters = self._lines = 0
        self.full = False

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if not self.full:
            text = bytes(data[: 4 * MAX_CHARACTERS]).decode(errors="replace")
            self._emit(text[: MAX_CHARACTERS - self._characters])
            self._characters += len(text)
            self._lines += 1
            self.full = self._characters > MAX_CHARACTERS or self._lines >= MAX_LINES
            if self.full:
                self._emit("\n… the rest of the output is left out.\n")
        return len(data)


def scratch(request: Mapping[str, str], emit: Callable[[str], None]) -> None:
    """Leaves the interpreter changed: the worker rewinds it."""
    console = _Console(emit)
    output = io.TextIOWrapper(console, "utf-8", "backslashreplace", line_buffering=True)
    with redirect_stdout(output), redirect_stderr(output), fixed_entropy():
        try:
            names = console_scope(compile(_parse(request["code"], FILE), FILE, "exec"))
            value, hidden = None, False
            for statement in _parse(request["snippet"], SNIPPET).body:
                value = _run(statement, names)
                hidden = console.full
                sys.displayhook(value)
            # The last value is what the student came for, however much was printed before it.
            if value is not None and hidden:
                emit(storable(repr(value)[:MAX_CHARACTERS]) + "\n")
        except BaseException as error:
            output.flush()
            emit(_own_traceback(error))
        else:
            output.flush()


def _run(statement: ast.stmt, names: dict[str, Any]) -> Any:
    """The statement's value, if it is an expression."""
    if isinstance(statement, ast.Expr):
        return eval(compile(ast.Expression(statement.value), SNIPPET, "eval"), names)
    exec(compile(ast.Module([statement], []), SNIPPET, "exec"), names)
    return None


def _parse(source: str, name: str) -> ast.Module:
    source = source.removeprefix("\ufeff")
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    return ast.parse(source, name)


def _own_traceback(error: BaseException) -> str:
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename in (FILE, SNIPPET)]
    text = "".join(summary.format(chain=False))[-MAX_CHARACTERS:]
    if isinstance(error, EOFError):
        text += "There is no input() here: pass values as arguments.\n"
    return text
