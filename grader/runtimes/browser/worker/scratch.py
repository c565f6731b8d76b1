"""The scratch pane: runs a student's file as a program, or runs it and then their own lines as a console."""

import ast
import importlib
import io
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NotRequired, TypedDict

from grader.judge.feedback.notices import notices_of
from grader.judge.provided import Provided
from grader.judge.shared.importer import Importer
from grader.judge.spec import Rules
from grader.judge.submission.console import console_scope, script_names
from grader.judge.submission.environment import MODULE_NAME, fixed_entropy, own_builtins, reseed
from grader.judge.submission.loader import MemoryLoader
from grader.judge.submission.notebook import cells_of
from grader.judge.submission.program import run_as_main
from grader.judge.submission.student_code import StudentCode
from grader.judge.wire.output import storable
from grader.judge.wire.skipped import Skipped
from grader.runtimes.browser.worker.grading import rules_of

SNIPPET = "scratch"
MAX_CHARACTERS = 100_000
MAX_LINES = 2_000


class Request(TypedDict):
    code: str
    snippet: str
    problem: NotRequired[str]
    """The slug of a loaded problem, whose files, packages and module name the code has."""
    stdin: NotRequired[str]
    """With this, the file is run as a program."""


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


def scratch(request: Request, emit: Callable[[str], None]) -> None:
    """Leaves the interpreter changed: the worker rewinds it."""
    console = _Console(emit)
    output = io.TextIOWrapper(console, "utf-8", "backslashreplace", line_buffering=True)
    rules = rules_of(request["problem"]) if "problem" in request else Rules()
    filename = f"{rules.get('module', MODULE_NAME).replace('.', '/')}.py"
    with redirect_stdout(output), redirect_stderr(output), fixed_entropy(), Provided(rules).in_use():
        try:
            names = _run_file(request, filename, rules)
            value, hidden = None, False
            for statement in ast.parse(_remember(request["snippet"], SNIPPET), SNIPPET).body:
                value = _run(statement, names)
                hidden = console.full
                sys.displayhook(value)
            # The last value is what the student came for, however much was printed before it.
            if value is not None and hidden:
                emit(storable(repr(value)[:MAX_CHARACTERS]) + "\n")
        except BaseException as error:
            output.flush()
            emit(_own_traceback(error, filename))
            if isinstance(error, EOFError):
                emit(_advice_on_input(request, rules))
        else:
            output.flush()


def _run_file(request: Request, filename: str, rules: Rules) -> dict[str, Any]:
    """Gives the names that the student's own lines see."""

    def say_skipped(skipped: Skipped, error: BaseException | None) -> None:
        # The pane's own input ends where the tests' is refused.
        if isinstance(error, EOFError):
            skipped = skipped._replace(message=f"{skipped.message}\n{_advice_on_input(request, rules)}")
        (notice,) = notices_of([skipped], cells)
        print(str(notice).rstrip())

    text = _remember(request["code"], filename)
    cells = cells_of(text)
    code = StudentCode(text, filename, Rules(provided_modules=rules.get("provided_modules", [])), say_skipped)
    if "stdin" in request:
        reseed()
        run_as_main(filename, code.run_as_program, own_builtins(None), request["stdin"])
        return {}
    if "module" not in rules:
        return console_scope(code.run, None)
    importer = Importer(rules, refuses_others=False)
    importer.add_submission(MemoryLoader(code.source.code, text, code.run))
    sys.meta_path.insert(0, importer)
    sys.modules.pop(rules["module"], None)
    reseed()
    return script_names(importlib.import_module(rules["module"]))


def _run(statement: ast.stmt, names: dict[str, Any]) -> Any:
    """The statement's value, if it is an expression."""
    if isinstance(statement, ast.Expr):
        return eval(compile(ast.Expression(statement.value), SNIPPET, "eval"), names)
    exec(compile(ast.Module([statement], []), SNIPPET, "exec"), names)
    return None


def _remember(source: str, name: str) -> str:
    """So that tracebacks show its lines."""
    source = source.removeprefix("\ufeff")
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    return source


def _own_traceback(error: BaseException, filename: str) -> str:
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename in (filename, SNIPPET)]
    return "".join(summary.format(chain=False))[-MAX_CHARACTERS:]


def _advice_on_input(request: Request, rules: Rules) -> str:
    if "stdin" in request:
        return "Your program read past the end of the input.\n"
    if rules.get("is_program"):
        return "To run your file as a program, choose Input.\n"
    return "There is no input() here: pass values as arguments.\n"
