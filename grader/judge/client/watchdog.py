"""Stops a test's own code when what the submission gave it, such as a circular list, keeps it from ending."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType

from grader.judge.client import callbacks
from grader.judge.client.errors import Ended
from grader.judge.client.state import RunState
from grader.judge.wire.error_info import ErrorInfo, Kind

__tracebackhide__ = True

_LEAST_SECONDS = 5
_MARGIN = 40
"""How many times slower than with the reference, on the server, a test may be. A phone takes most of that."""
_BOUNDARY = ("grader.judge.client", "grader.judge.wire", "grader.runtimes")


@dataclass(slots=True)
class _Watch:
    state: RunState
    callbacks: int
    seconds: float = 0


_watches: list[_Watch] = []


def limit_for(reference_seconds: float) -> int:
    """The steps are wide, so that the limit is the same from one measurement to the next."""
    limit = _LEAST_SECONDS
    while limit < _MARGIN * reference_seconds:
        limit *= 4
    return limit


@contextmanager
def watching(state: RunState) -> Iterator[None]:
    """For one example of a test."""
    _watches.append(_Watch(state, state.budget.callbacks))
    try:
        yield
    except MemoryError as error:
        # A fast machine fills the memory before the time is up, and must give the same result as a slow one.
        traceback.clear_frames(error.__traceback__)
        raise _endless(state) from None
    finally:
        _watches.pop()


def tick(judge_seconds: float, frame: FrameType | None) -> None:
    """For a runtime's timer to call, with the time that the judge has used since the last call."""
    is_in_callback = callbacks.interrupt_if_overdue()
    if not _watches:
        return
    watch = _watches[-1]
    state, budget = watch.state, watch.state.budget
    if is_in_callback or watch.callbacks != budget.callbacks:  # Callbacks have limits of their own.
        watch.callbacks = budget.callbacks
        return
    watch.seconds += judge_seconds
    if watch.seconds > state.trust.test_seconds and not _is_crossing_boundary(frame):
        raise _endless(state)


def _endless(state: RunState) -> BaseException:
    budget = state.budget
    budget.charge(max(0, budget.left()))
    if state.current and not state.pending:
        budget.strike(frozenset({state.current.name}), Kind.TIMEOUT)
    summary = (
        "The test never finished reading what your code gave it. "
        "Is a size or a count far too large? "
        "Or does a link or an index lead back to an earlier one, so that a chain has no end?"
    )
    return state.hold(Ended(ErrorInfo(Kind.TIMEOUT, summary)))


def _is_crossing_boundary(frame: FrameType | None) -> bool:
    """An exception there would leave a message half made."""
    for at, _ in traceback.walk_stack(frame):
        module = str(at.f_globals.get("__name__"))
        if module.startswith(_BOUNDARY):
            return True
        if module.startswith("grader.judge.suite"):
            break
    return False
