"""Works out what a script must show to reproduce a failure, and which steps show it."""

import dis
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest

from grader.judge.checks.compare import numbers
from grader.judge.client.call_log import History
from grader.judge.client.errors import CheckFailed
from grader.judge.feedback.failure import Failure
from grader.judge.repro.steps import UNKNOWN, Step
from grader.judge.spec import HIDDEN
from grader.judge.wire.error_info import Kind


@dataclass
class Results:
    """These steps return what they returned to the test."""

    steps: list[Step]


@dataclass
class Raises:
    """The one step raises what it raised in the test."""

    steps: list[Step]
    summary: str | None
    """None for the TypeError of a wrong signature, which the judge puts in its own words."""


@dataclass
class ChangesArgument:
    """The one step changes the argument that has this position or keyword."""

    steps: list[Step]
    where: int | str


@dataclass
class Frequencies:
    """The draws that these steps return, whole or as one part of a tuple, have these shares."""

    steps: list[Step]
    part: int | None
    shares: np.ndarray


Goal = Results | Raises | ChangesArgument | Frequencies

_CHECKS = (Kind.VALUE, Kind.RANGE, Kind.ASSERTION, Kind.TEST_ERROR)
KINDS = (*_CHECKS, Kind.DISTRIBUTION, Kind.EXCEPTION, Kind.SIGNATURE, Kind.CHANGED_ARGUMENT)
"""The failures that can have a script. The others would hang or crash, or leave nothing to see."""


def goal_of(failure: Failure, history: History, example: list[Step]) -> Goal | None:
    """`example` is the steps of the example that failed."""
    if failure.kind not in (*_CHECKS, Kind.DISTRIBUTION):
        return _error_goal(failure, example)
    calls = [step for step in example if not step.is_read]
    made = failure.calls + failure.later_calls
    if len(calls) < len(made):
        return None  # The call that is blamed was never sent.
    # The test's own objects, whose identity tells which results a check was given.
    given = {step: call.result for step, call in zip(calls, made, strict=False)}
    blamed = calls[len(failure.calls) - 1]
    reads = dict(history.reads)
    given |= {step: reads[step.entry] for step in example if step.is_read and step.entry in reads}
    seen = [step for step in example if step in given and step.result is not UNKNOWN]
    if not seen:
        return None
    if failure.kind is Kind.DISTRIBUTION:
        return _frequencies(failure, seen)
    error = failure.error
    if isinstance(error, pytest.fail.Exception) and str(error).startswith("DID NOT RAISE"):
        return Results(seen[-1:])
    used = _values_on_failing_line(error)
    if isinstance(error, CheckFailed):
        # Python shares small integers, so an earlier step may hold by chance one that the test worked out.
        is_named = any(
            _holds(tuple(value) if type(value) is list else value, error.subject) for value in used
        )
        is_traced = is_named or not isinstance(error.subject, int)
        for step in reversed(seen):
            may_be_source = step is seen[-1] or (is_traced and (step is blamed or step.is_read))
            if may_be_source and _holds(given[step], error.subject):
                return Results([step])
    if any(_holds(given[seen[-1]], value) for value in used):
        sources = {
            next((step for step in reversed(seen) if _holds(given[step], value)), None) for value in used
        }
        return Results([step for step in seen if step in sources])
    # The test worked something out, and any of the results may have gone into it.
    return Results([step for step in seen[:-1] if step.result is not None and not step.makes] + seen[-1:])


def _error_goal(failure: Failure, example: list[Step]) -> Goal | None:
    for step in reversed(example):
        if step.error and (step.error.kind, step.error.summary) == (failure.kind, failure.summary):
            if failure.kind is not Kind.CHANGED_ARGUMENT:
                return Raises([step], failure.summary if failure.kind is Kind.EXCEPTION else None)
            places: list[int | str] = [*range(len(step.args)), *step.kwargs]
            return next((ChangesArgument([step], at) for at in places if str(at) == failure.key), None)
    return None


def _frequencies(failure: Failure, seen: list[Step]) -> Frequencies | None:
    """None unless the draws are just what the last calls of one function returned."""
    assert isinstance(failure.error, CheckFailed) and failure.comparison
    draws, last = np.ravel(failure.error.subject), seen[-1]
    for part in [None, *range(len(last.result) if type(last.result) is tuple else 0)]:
        steps, batches, missing = [], [], draws.size
        for step in reversed(seen):
            if step.name != last.name:
                continue
            batch = numbers(step.result if part is None else _part_of(step.result, part))
            if missing <= 0 or batch is None:
                break
            steps.append(step)
            batches.append(batch.ravel())
            missing -= batch.size
        if not missing and np.array_equal(np.concatenate(batches[::-1]), draws):
            return Frequencies(steps[::-1], part, failure.comparison.got)
    return None


def _part_of(result: Any, part: int) -> Any:
    return result[part] if type(result) is tuple and part < len(result) else None


def _holds(result: Any, value: Any) -> bool:
    """Whether this very value is the result, or one of several that were returned together."""
    parts = result if type(result) is tuple else result.values() if type(result) is dict else ()
    return result is value or any(part is value for part in parts)


def _values_on_failing_line(error: BaseException) -> list[Any]:
    """The values of the local variables that the test's failing line mentions.

    pytest rewrites an `assert` to keep each operand in a variable, so the results of its calls are included.
    """
    places = traceback.walk_tb(error.__traceback__)
    in_test = [(frame, line) for frame, line in places if frame.f_code.co_filename.endswith(HIDDEN)]
    if not in_test:
        return []
    frame, line = in_test[-1]
    names: set[str] = set()
    for instruction in dis.get_instructions(frame.f_code):
        loads_local = instruction.opname.startswith(("LOAD_FAST", "LOAD_DEREF"))
        if loads_local and instruction.positions and instruction.positions.lineno == line:
            loaded = instruction.argval
            names.update(loaded if type(loaded) is tuple else [loaded])
    return [value for name, value in frame.f_locals.items() if name in names and value is not None]
