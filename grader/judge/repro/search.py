"""Finds a script for each failure, and offers it only once it has been seen to fail in the same way."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.time_budget import TimeBudget
from grader.judge.feedback.call_source import STATEMENTS
from grader.judge.feedback.failure import Failure
from grader.judge.repro.goal import KINDS, ChangesArgument, Frequencies, Goal, Raises, goal_of
from grader.judge.repro.literals import Unwritable
from grader.judge.repro.selection import selections
from grader.judge.repro.steps import ObjectRef, Step, StepReader
from grader.judge.repro.writer import Statement, write_script
from grader.judge.submission.console import Outline
from grader.judge.wire.codec import BadMessage, Ref, Unsendable
from grader.judge.wire.error_info import error_info_of
from grader.judge.wire.messages import Op
from grader.judge.wire.output import Transcript, storable
from grader.judge.wire.proxies import plain_value, remote_of
from grader.judge.wire.writer import Writer

MAX_SCRIPT = 32_000
"""Characters in one script."""
MAX_PER_REPORT = 64_000
SECONDS = 0.5
"""The submission's time for all the scripts of a report. It counts towards no limit of the tests."""
_MAX_DRAFTED = 16 * MAX_SCRIPT
"""Characters in all the scripts that are tried, which bounds the judge's own work."""
_QUICK = 0.025
"""A step that took fewer seconds may have spent them crossing the boundary, or waiting for a processor."""
_VARIES = re.compile(r"0x[0-9a-f]+|(?<=recursion depth exceeded).*")
"""The parts of an exception's text that depend on addresses, or on the depth of the caller."""


def find_scripts(failures: dict[str, Failure], connection: Connection) -> dict[str, str]:
    """The scripts, by test, of the failures that have one. No test can use the connection afterwards."""
    scripts: dict[str, str] = {}
    search, state = _Search(connection), connection.state
    kept = state.budget, state.output
    state.budget, state.output = TimeBudget(SECONDS), Transcript()
    # The search is over if the submission runs out of time, crashes, does not load again or sent nonsense.
    with suppress(Ended, BadMessage, Unsendable):
        for test, failure in failures.items():
            room = MAX_PER_REPORT - sum(map(len, scripts.values()))
            if script := search.script_for(failure, min(room, MAX_SCRIPT)):
                scripts[test] = script
    state.budget, state.output = kept
    return scripts


class _Search:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._reader = StepReader()
        self._outline: Outline | None = None
        self._drafted = 0

    def script_for(self, failure: Failure, limit: int) -> str | None:
        history = failure.history
        if not history or not failure.call or failure.kind not in KINDS or not self._has_time_for([]):
            return None
        example = self._reader.between(history, history.start, history.end)
        if (goal := goal_of(failure, history, example)) is None:
            return None
        if self._outline is None:
            self._ask(Op.RESTART)
            self._outline = _checked_outline(self._ask(Op.OUTLINE))
        outline = self._outline
        tried: list[list[Step]] = []
        for steps in selections(
            goal.steps,
            example,
            lambda: self._reader.between(history, 0, history.start),
            keeps_state=outline.keeps_state,
        ):
            if self._drafted > _MAX_DRAFTED:
                break
            if steps in tried or not self._has_time_for(steps):
                continue
            tried.append(steps)
            try:
                statements = write_script(steps, goal, outline, limit)
            except Unwritable:
                self._drafted += limit
                if len(tried) > outline.keeps_state and not _lacks_objects(steps):
                    break  # The selections that remain are longer still.
                continue
            script = "\n".join(statement.source for statement in statements)
            self._drafted += len(script)
            if len(script) <= limit and storable(script) == script and self._reproduces(statements, goal):
                return script
        return None

    def _has_time_for(self, steps: list[Step]) -> bool:
        needed = self._connection.load_seconds + sum(step.seconds for step in steps if step.seconds > _QUICK)
        return needed < self._connection.state.budget.left()

    def _ask(self, op: Op) -> Any:
        reply = self._connection.ask(op)
        if info := reply.error and error_info_of(reply.error):
            raise Ended(info)
        return reply.results[0]

    def _reproduces(self, statements: list[Statement], goal: Goal) -> bool:
        self._ask(Op.RESTART)
        parts, values = list(_parts(statements)), []
        for number, (source, is_expression) in enumerate(parts, start=1):
            results, error, _ = self._connection.ask(Op.EVALUATE if is_expression else Op.EXECUTE, source)
            if error:
                return number == len(parts) and isinstance(goal, Raises) and _same_error(error, goal)
            if is_expression:
                values += results
        if isinstance(goal, Raises):
            return False
        if isinstance(goal, ChangesArgument):
            return _encoded(values[:1]) != _encoded(values[1:])
        if isinstance(goal, Frequencies):
            return _encoded(values) == _encoded([goal.shares])
        return _encoded(values) == _encoded(
            [step.result for step in goal.steps if step.name not in STATEMENTS]
        )


def _lacks_objects(steps: list[Step]) -> bool:
    """Whether a step acts on an object from before these steps, such as a fixture's."""
    made = {ref for step in steps for ref in step.makes}
    return any(type(ref) is ObjectRef and ref not in made for step in steps for ref in step.uses)


def _parts(statements: list[Statement]) -> Iterator[tuple[str, bool]]:
    """The script in few pieces. Each expression of the goal is one, and so is the last statement."""
    silent: list[str] = []
    for statement in statements:
        if statement.shows or statement is statements[-1]:
            if silent:
                yield "\n".join(silent), False
            silent = []
            yield statement.shows or statement.source, bool(statement.shows)
        else:
            silent.append(statement.source)


def _same_error(error: BaseException, goal: Raises) -> bool:
    info = error_info_of(error)
    assert info
    if goal.summary is None:
        return info.key == "TypeError"
    return _VARIES.sub("", info.summary) == _VARIES.sub("", goal.summary)


def _encoded(values: list[Any]) -> bytes:
    """Equal only for values of the same types, shapes and bits. An object counts as its type."""

    def by_type(value: Any) -> Any:
        remote = remote_of(value)
        if remote and remote.number is None and remote.value_base:
            return plain_value(value, tuple)
        if remote:
            return Ref("object", (remote.type_name,))
        if issubclass(type(value), tuple):
            return plain_value(value, tuple)
        return Ref("object", (getattr(value, "type_name", type(value).__name__),))

    writers = [Writer(by_type) for _ in values]
    return b"".join(
        writer.finish([writer.pack(value)]) for writer, value in zip(writers, values, strict=True)
    )


def _checked_outline(reply: Any) -> Outline:
    """The submission can send anything at all."""
    match reply:
        case (set(names), dict(functions), bool(keeps_state)):
            parameters = {
                function: listed
                for function, listed in functions.items()
                if type(listed) is tuple and all(type(name) is str for name in listed)
            }
            return Outline(names, parameters, keeps_state)
    return Outline(set(), {}, False)
