"""One failure of one test: what went wrong, and the calls that led to it."""

import re
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import SkipTest

import pytest

from grader.judge.client.call_log import History
from grader.judge.client.errors import CheckFailed, Comparison
from grader.judge.client.state import PROGRAM, Call, RunState
from grader.judge.feedback.asserts import compared_values
from grader.judge.report import Status
from grader.judge.spec import HIDDEN, SECRET
from grader.judge.wire.error_info import ErrorInfo, Kind, error_info_of
from grader.judge.wire.messages import MODULE
from grader.judge.wire.proxies import remote_of

_MAX_TEXT = 600


@dataclass
class Failure:
    error: BaseException
    status: Status
    kind: Kind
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
    file: str = ""
    line: int = 0
    """The line of the test that failed."""
    later_calls: list[Call] = field(default_factory=list)
    """The calls after that one, if the test had seen their results too."""
    history: History | None = None
    source: str | None = None
    """For a shared test, which makes no calls that the judge sees: its lines, up to the one that failed."""
    stdin: str | None = None
    output: str | None = None
    expected_output: str | None = None
    """These three are for a program. The outputs are as the test compared them, so perhaps only a part."""

    @classmethod
    def of(cls, error: BaseException, state: RunState) -> "Failure":
        info, call = error_info_of(error) or describe(error), state.current
        failure = cls(
            error, info.status, info.kind, info.summary, info.key, frames=info.frames, column=info.column
        )
        if isinstance(error, CheckFailed):
            failure.comparison, failure.note, failure.draws = error.comparison, error.note, error.draws
            call = _source_of(error.subject, state) or call
        elif isinstance(error, AssertionError) and call and call.name == PROGRAM:
            sources = (_source_of(value, state) for value in compared_values(error) or ())
            call = next(filter(None, sources), call)
        position = next((index for index, made in enumerate(state.calls) if made is call), None)
        if position is not None and info.kind is not Kind.MISSING:
            failure.call, failure.calls = call, state.calls[: position + 1]
            if call is not state.current:
                failure.later_calls = state.calls[position + 1 :]
        if call and call.name == PROGRAM:
            failure._add_program_run(call)
        failure.random, failure.history = state.drew, state.log.history()
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename.endswith((HIDDEN, SECRET)):
                failure.file, failure.line = Path(frame.f_code.co_filename).name, line
        return failure

    def _add_program_run(self, run: Call) -> None:
        self.stdin, self.output = run.args[0], run.result
        if self.comparison:
            pairs = [(self.comparison.got, self.comparison.expected)]
        elif isinstance(self.error, AssertionError) and (pair := compared_values(self.error)):
            pairs = [pair[::-1]] if pair[1] is run.result else [pair, pair[::-1]]
        else:
            return
        # A test may strip or split the output first, and may write it on either side of `==`.
        for got, expected in (map(_as_text, pair) for pair in pairs if self.output is not None):
            if got is not None and expected is not None and got.split() == run.result.split():
                self.output, self.expected_output = got, expected
                return

    @property
    def unit(self) -> str:
        """The function or class that is blamed."""
        if self.source is not None:
            return self.file
        if self.call is None:
            return self.key if self.kind is Kind.MISSING else ""
        remote = remote_of(self.call.target)
        return remote.info.name if remote and remote.number != MODULE else self.call.name


def describe(error: BaseException) -> ErrorInfo:
    """An exception of the test's own."""
    text = str(error)[:_MAX_TEXT]
    if isinstance(error, pytest.skip.Exception | SkipTest):
        return ErrorInfo(Kind.SKIPPED, f"The test did not run: {text}")
    if isinstance(error, AssertionError):
        # pytest appends its own account of the assertion to the author's message.
        message = text.split("\nassert ")[0]
        if not message or message.startswith("assert "):
            message = f"This does not hold: {message.splitlines()[0][7:]}" if message else "A check failed."
        elif unmet := re.match(r"(.+) not raised", message):
            message = f"Your code should have raised {unmet[1]} here, but it returned."
        return ErrorInfo(Kind.ASSERTION, message)
    if isinstance(error, pytest.fail.Exception):
        if text.startswith("DID NOT RAISE"):
            names = text.removeprefix("DID NOT RAISE").replace("<class '", "").replace("'>", "").strip()
            text = f"Your code should have raised {names or 'an exception'} here, but it returned."
        return ErrorInfo(Kind.ASSERTION, text)
    summary = f"The test could not use what your code returned. {type(error).__name__}: {text}"
    return ErrorInfo(Kind.TEST_ERROR, summary)


def _as_text(value: Any) -> str | None:
    if type(value) is list and all(type(line) is str for line in value):
        return "".join(line if line.endswith("\n") else f"{line}\n" for line in value)
    return value if type(value) is str else None


def _source_of(value: Any, state: RunState) -> Call | None:
    """The call that returned this very value, alone or as one of its results."""
    for call in filter(None, [state.current, *reversed(state.calls)]):
        result = call.result
        if result is value or (type(result) is tuple and any(part is value for part in result)):
            return call
    return None
