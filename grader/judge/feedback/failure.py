"""One failure of one test: what went wrong, and the calls that led to it."""

import traceback
from dataclasses import dataclass, field
from typing import Any

import pytest

from grader.judge.client.call_log import History
from grader.judge.client.connection import Call, Connection
from grader.judge.client.errors import CheckFailed, Comparison, Ended, StudentError
from grader.judge.report import Status
from grader.judge.suite.collection import HIDDEN, SECRET

_MAX_TEXT = 600


@dataclass
class Failure:
    error: BaseException
    status: Status
    kind: str
    summary: str
    key: str = ""
    comparison: Comparison | None = None
    note: str | None = None
    draws: int = 0
    frames: tuple[tuple[int, str], ...] = ()
    column: int | None = None
    call: Call | None = None
    calls: list[Call] = field(default_factory=list)
    """Every call of this example up to that one."""
    random: bool = False
    """Whether a random generator had a part in it."""
    line: int = 0
    """The line of the test that failed."""
    later_calls: list[Call] = field(default_factory=list)
    """The calls after that one, if the test had seen their results too."""
    history: History | None = None

    @classmethod
    def of(cls, error: BaseException, connection: Connection) -> "Failure":
        call = connection.current
        if isinstance(error, Ended | StudentError):
            trouble, status = error.trouble, error.status if isinstance(error, Ended) else "error"
            failure = cls(error, status, trouble.kind, trouble.summary, trouble.key)
            failure.frames, failure.column = trouble.frames, trouble.column
            call = None if trouble.kind == "missing" else call
        elif isinstance(error, CheckFailed):
            failure = cls(
                error, "failed", error.kind, error.summary, "", error.comparison, error.note, error.draws
            )
            call = _source_of(error.subject, connection) or call
        else:
            failure = cls(error, *_describe(error))
        if call is not None:
            position = next(index for index, made in enumerate(connection.calls) if made is call)
            failure.call, failure.calls = call, connection.calls[: position + 1]
            if call is not connection.current:
                failure.later_calls = connection.calls[position + 1 :]
        failure.random, failure.history = connection.drew, connection.log.history()
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename.endswith((HIDDEN, SECRET)):
                failure.line = line
        return failure

    @property
    def unit(self) -> str:
        """The function or class that is blamed."""
        if self.call is None:
            return self.key if self.kind == "missing" else ""
        handle = self.call.target._handle
        return handle.type_name if handle.number else self.call.name


def _describe(error: BaseException) -> tuple[Status, str, str]:
    """An exception of the test's own."""
    text = str(error)[:_MAX_TEXT]
    if isinstance(error, pytest.skip.Exception):
        return "skipped", "skipped", f"The test did not run: {text}"
    if isinstance(error, AssertionError):
        # pytest appends its own account of the assertion to the author's message.
        message = text.split("\nassert ")[0]
        if not message or message.startswith("assert "):
            message = f"This does not hold: {message.splitlines()[0][7:]}" if message else "A check failed."
        return "failed", "assertion", message
    if isinstance(error, pytest.fail.Exception):
        if text.startswith("DID NOT RAISE"):
            names = text.removeprefix("DID NOT RAISE").replace("<class '", "").replace("'>", "").strip()
            text = f"Your code should have raised {names or 'an exception'} here, but it returned."
        return "failed", "assertion", text
    return (
        "error",
        "tripped",
        f"The test could not use what your code returned. {type(error).__name__}: {text}",
    )


def _source_of(value: Any, connection: Connection) -> Call | None:
    """The call that returned this very value, alone or as one of its results."""
    for call in filter(None, [connection.current, *reversed(connection.calls)]):
        result = call.result
        if result is value or (type(result) is tuple and any(part is value for part in result)):
            return call
    return None
