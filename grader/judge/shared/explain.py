"""Words the failure of a shared test. The judge sees no call, so it shows the test's own lines."""

import ast
import hashlib
import linecache
import re
import sys
import textwrap
import traceback
from collections.abc import Iterator
from functools import lru_cache
from types import ModuleType
from unittest import SkipTest

import pytest

from grader.judge.client.errors import CheckFailed
from grader.judge.feedback import render
from grader.judge.feedback.failure import describe
from grader.judge.feedback.show import show
from grader.judge.report import Detail
from grader.judge.shared.records import MAX_TEXT, Raised
from grader.judge.spec import HIDDEN, SECRET
from grader.judge.submission import explain
from grader.judge.wire.error_info import ErrorInfo, Kind, error_info_of

_MAX_LINES = 20
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_FOR_THE_TERMINAL = re.compile(r"\n?.*(Use -v to get more diff|Set self.maxDiff to None|use '-vv' to show).*")
_SKIPS = (SkipTest, pytest.skip.Exception, pytest.xfail.Exception)


def raised(error: BaseException, filename: str, module: str, note: str = "") -> Raised:
    """`filename` and `module` are the submission's."""
    info = _info(error, filename, module)
    summary = _FOR_THE_TERMINAL.sub("", _ADDRESS.sub("", info.summary[:MAX_TEXT])).strip()
    key = info.key
    if info.kind in (Kind.ASSERTION, Kind.VALUE):
        key = hashlib.sha256(summary.partition("\n")[0].encode(errors="replace")).hexdigest()[:12]
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    places = [(code, line) for code, line in places if code.co_filename in (HIDDEN, SECRET)]
    source, line = "", 0
    if places:
        # The outermost is the test itself, rather than a helper that it calls.
        code, line = places[0]
        source = _lines_up_to(code.co_filename, line) if code.co_name != "<module>" else ""
    return Raised(str(info.kind), summary, key, info.frames, line, source, _ADDRESS.sub("", note))


def _info(error: BaseException, filename: str, module: str) -> ErrorInfo:
    own = explain.explain(error, filename)
    if isinstance(error, CheckFailed):
        detail = Detail(own.summary, note=error.note)
        if found := error.comparison:
            detail.got = show(found.got, found.differs)
            detail.expected = None if found.expected is ... else show(found.expected, found.differs)
        return ErrorInfo(Kind.VALUE, render.message_of(detail))
    if own.frames or error_info_of(error):
        return own
    if missing := _missing(error, module):
        return missing
    if isinstance(error, _SKIPS):
        return ErrorInfo(Kind.SKIPPED, f"The test did not run: {error}")
    if isinstance(error, AssertionError | pytest.fail.Exception):
        is_unmet = re.match(r"DID NOT RAISE|.+ not raised", text := str(error))
        return describe(error) if is_unmet or not text else ErrorInfo(Kind.ASSERTION, text)
    return own._replace(kind=Kind.TEST_ERROR)


def _missing(error: BaseException, module: str) -> ErrorInfo | None:
    """If a test asked the submission, or one of its objects, for a name that it does not have."""
    if isinstance(error, ImportError) and error.name == module and module in sys.modules:
        if found := re.match(r"cannot import name '(\w+)'", str(error)):
            return error_info_of(explain.missing(AttributeError(), sys.modules[module], found[1]))
    elif isinstance(error, AttributeError) and error.name:
        target = error.obj
        owner = target if isinstance(target, type) else type(target)
        if (target.__name__ if isinstance(target, ModuleType) else owner.__module__) == module:
            return error_info_of(explain.missing(AttributeError(), target, error.name))
    return None


@lru_cache(maxsize=2)
def _parsed(source: str) -> ast.Module:
    """This counts towards the submission's time, and hundreds of tests may fail."""
    return ast.parse(source)


def _statements_at(parent: ast.AST, line: int) -> Iterator[ast.stmt]:
    """Those that hold this line, outermost first."""
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.stmt):
            yield from (
                _statements_at(node, line) if isinstance(node, ast.ExceptHandler | ast.match_case) else ()
            )
        elif node.lineno <= line <= (node.end_lineno or 0):
            yield node
            yield from _statements_at(node, line)


def _lines_up_to(filename: str, line: int) -> str:
    """The body of the function that holds this line, as far as the end of the statement there."""
    lines = linecache.getlines(filename)
    holders = list(_statements_at(_parsed("".join(lines)), line))
    functions = [node for node in holders if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    if not functions:
        return ""
    body = functions[0].body
    first = body[1] if len(body) > 1 and ast.get_docstring(functions[0]) else body[0]
    shown = lines[min(first.lineno, line) - 1 : holders[-1].end_lineno]
    text = textwrap.dedent("".join(shown)).rstrip().split("\n")
    if len(text) > _MAX_LINES:
        text[_MAX_LINES // 2 : -_MAX_LINES // 2] = ["# …"]
    return "\n".join(row if len(row) <= 160 else f"{row[:160]}…" for row in text)
