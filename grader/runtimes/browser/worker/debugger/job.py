"""The debugger's job: runs a script, a program or a test under the recorder, for web/src/debugger/record.ts.

The job ends Python with `os._exit`, which no `except` or `finally` of the student's can put off. The worker
then rewinds the interpreter, as it does after any run.
"""

import os
import signal
import sys
import time
from types import FrameType
from typing import NoReturn, NotRequired, TypedDict

from grader.runtimes.browser.worker import clock, scratch
from grader.runtimes.browser.worker.announcer import Emit
from grader.runtimes.browser.worker.debugger.non_finite import Finding, NonFiniteWatch
from grader.runtimes.browser.worker.debugger.recorded_test import Outcome, RecordedTest
from grader.runtimes.browser.worker.debugger.recorder import HEADROOM, Call, Recorder
from grader.runtimes.browser.worker.debugger.snapshots import Window
from grader.runtimes.browser.worker.debugger.statements import statements_by_line

SECONDS = 6.0
_CALL_SECONDS = 1.5
"""Past the last step that is kept, a call that lasts this long is taken for an endless one."""
_HEARTBEAT_SECONDS = 0.25
_EXIT = os._exit
"""Bound now, as a test's environment replaces it."""


class Request(scratch.Request):
    filename: str
    test: NotRequired[str]
    """The id of a test of the problem's, to run in place of the snippet."""
    seek: bool
    """Whether to run on past the last step that is kept, to find the last call."""
    skip: int
    """How many calls to run without recording them."""
    window: tuple[int, list[int]]
    """The first step whose variables are wanted, and the baselines before it."""
    watch_from: int | None
    """The first call to search for a NaN. None for a repeat, which ends as soon as its window is full."""


class Ending(TypedDict):
    reason: str
    """`finished`, or the limit that was reached: `steps`, `time`, `recursion` or `window`. Or `untraced`."""
    cut: bool
    call: tuple[int, int | None] | None
    """The number and first step of the call that failed, or else of the last."""
    uncaught: int | None
    non_finite: list[Finding]
    search_cut: bool
    """Whether the search for those ran out of time."""
    test: Outcome | None


def record(request: Request, emit: Emit) -> NoReturn:
    """Emits parts of the recording, and last of all `{"ending": Ending}`."""
    _Job(request, emit).run()


class _Job:
    def __init__(self, request: Request, emit: Emit) -> None:
        self._request = request
        self._emit = emit
        self._is_repeat = request["watch_from"] is None
        sources = {request["filename"]: request["code"], scratch.SNIPPET: request["snippet"]}
        statements = {filename: statements_by_line(source) for filename, source in sources.items()}
        window = Window(statements, *request["window"])
        self._recorder = recorder = Recorder(list(sources), window, request["skip"], emit, self._at_limit)
        if request["watch_from"] is not None:
            recorder.watch = NonFiniteWatch(statements, request["watch_from"])
        self._test = (
            RecordedTest(request["problem"], request["test"], recorder) if "test" in request else None
        )
        self._start = self._call_start = self._last_beat = clock.now()
        self._calls = 0
        self._is_busy = False
        """A tick can come in the middle of another, or of the ending."""
        # A repeat must get as far as the first run did.
        self._seconds = SECONDS * (2 if self._is_repeat else 1)
        self._share: float | None = None

    def run(self) -> NoReturn:
        recorder, trace = self._recorder, self._recorder.trace
        time.sleep = clock.sleep  # type: ignore[assignment]
        sys.setrecursionlimit(sys.getrecursionlimit() + HEADROOM)
        signal.signal(signal.SIGALRM, self._tick)
        sys.settrace(trace)
        try:
            if self._test:
                self._test.run(self._request["code"])
            else:
                scratch.scratch(self._request, recorder.printed)
            is_whole = sys.gettrace() is trace
        finally:
            sys.settrace(None)
        recorder.end()
        self._finish("finished" if is_whole else "untraced")

    def _at_limit(self, limit: str) -> None:
        goes_on = not self._is_repeat and (limit == "window" or (limit == "steps" and self._request["seek"]))
        if not goes_on:
            self._finish(limit)

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        """The page takes a long silence for a hang, so this also tells it that Python is alive."""
        now = clock.now()
        if not self._recorder.is_cut or self._calls != len(self._recorder.calls):
            self._calls, self._call_start = len(self._recorder.calls), now
        late = max((now - self._start) / self._seconds, (now - self._call_start) / _CALL_SECONDS)
        if not self._is_busy and late > 1 / (self._share or 1):
            if self._share:
                self._finish("time")
            # A busy machine gets longer.
            self._is_busy = True
            self._share = clock.processor_share()
            self._is_busy = False
        if not self._is_busy and now - self._last_beat > _HEARTBEAT_SECONDS:
            self._last_beat = now
            self._emit({})

    def _finish(self, reason: str) -> NoReturn:
        self._is_busy = True
        sys.settrace(None)
        recorder = self._recorder
        number = self._test.failing_call() if self._test else _last_call(recorder.calls)
        ending = Ending(
            reason=reason,
            cut=recorder.is_cut,
            call=None if number is None else (number, recorder.calls[number].step),
            uncaught=recorder.uncaught,
            non_finite=recorder.watch.findings() if recorder.watch else [],
            search_cut=bool(recorder.watch and recorder.watch.is_cut),
            test=self._test.outcome if self._test else None,
        )
        recorder.flush()
        self._emit({"ending": ending})
        _EXIT(0)


def _last_call(calls: list[Call]) -> int | None:
    """The first that was made by the last line of the script to make any."""
    number = len(calls) - 1
    if number < 0 or not calls[number].script_lines:
        return None
    while number and calls[number - 1].script_lines == calls[number].script_lines:
        number -= 1
    return number
