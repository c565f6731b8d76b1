"""Records a run of a student's code, step by step, and sends it to the page as it goes.

Of every step it sends the line and the depth, which is all that moving about needs. Variables cost a hundred
times as much, so they are taken for a window of steps. Runs repeat exactly, so the page asks for another run
to see another window.
"""

import dis
import inspect
import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from types import CodeType, FrameType
from typing import Any, NamedTuple

from grader.judge.wire.output import storable
from grader.runtimes.browser.worker.announcer import Emit
from grader.runtimes.browser.worker.debugger.inspection import is_a
from grader.runtimes.browser.worker.debugger.non_finite import NonFiniteWatch, Running
from grader.runtimes.browser.worker.debugger.snapshots import COPY_BYTES, Baseline, Snapshot, Window

MAX_STEPS = 50_000
MAX_OUTPUT = 20_000
MAX_DEPTH = 2000
HEADROOM = 100
"""The frames that recording needs, beyond the student's deepest."""

_BATCH = 4000
_RETURNS = {code for name, code in dis.opmap.items() if name in ("RETURN_VALUE", "RETURN_CONST")}
_YIELDS = {dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"]}
_LOOP_ENDS = {code for name, code in dis.opmap.items() if name.endswith(("FOR_ITER", "END_FOR", "SEND"))}


class Kind(IntEnum):
    """In the order of KINDS in web/src/debugger/recording.ts."""

    LINE = 0
    CALL = 1
    RESUME = 2
    RETURN = 3
    YIELD = 4
    EXCEPTION = 5
    END = 6


class Call(NamedTuple):
    """An entry into the student's file, from a script or a test. Running the file's top level is one too."""

    name: str
    step: int | None
    """None if it is not recorded."""
    script_lines: int
    """How many lines of the script had begun."""


@dataclass(slots=True)
class _Frame:
    frame: FrameType
    function: int
    in_file: bool
    """Whether it, or a frame that called it, is the file's."""
    held: int
    """The bytes of its callers' baselines."""
    baseline: Baseline | None = None
    running: Running | None = None
    is_raising: bool = False


class Recorder:
    """`filenames` are the file's, then the script's. The first `skip` calls run without being recorded."""

    def __init__(
        self,
        filenames: list[str],
        window: Window,
        skip: int,
        emit: Emit,
        on_limit: Callable[[str], None],
    ) -> None:
        self.calls: list[Call] = []
        self.count = 0
        """Of the steps."""
        self.is_cut = False
        """Whether the run has gone on past the last step that is kept."""
        self.uncaught: int | None = None
        """The step that raised the exception with which the last call ended."""
        self.watch: NonFiniteWatch | None = None
        self._filenames = filenames
        self._filename = filenames[0]
        self._window = window
        self._skip = skip
        self._emit = emit
        self._on_limit = on_limit
        self._stack: list[_Frame] = []
        self._functions: dict[tuple[str, str], int] = {}
        self._top_level: _Frame | None = None
        """The last one that ended. A file is run a statement at a time, each in a frame of its own."""
        self._script_lines = self._printed = 0
        self._raised: tuple[int, int | None] = 0, None
        """The latest exception's id, and its first step."""
        self._console: io.TextIOWrapper | None = None
        self._unsent: dict[str, list[Any]] = {"steps": [], "functions": [], "output": [], "snapshots": []}

    def trace(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        """For `sys.settrace`."""
        code = frame.f_code
        if code.co_filename not in self._filenames or _is_definition(code):
            return None
        self._enter(frame)
        return self._trace_frame

    def printed(self, text: str) -> None:
        if self._printed <= MAX_OUTPUT:
            room, self._printed = MAX_OUTPUT - self._printed, self._printed + len(text)
            text = text if len(text) <= room else f"{text[:room]}\n… the rest of the output is left out.\n"
            self._unsent["output"].append((self.count, storable(text)))

    def end(self) -> None:
        """Adds a step for the state after the last line of a program or a script."""
        if self._top_level and not self._stack and self._is_recording():
            self._stack.append(self._top_level)
            self._step(self._top_level, Kind.END)

    def flush(self) -> None:
        unsent, self._unsent = self._unsent, {key: [] for key in self._unsent}
        self._emit(unsent)

    def _is_recording(self) -> bool:
        return not self.is_cut and (len(self.calls) > self._skip or not self._skip)

    def _enter(self, frame: FrameType) -> None:
        code, caller = frame.f_code, self._stack[-1] if self._stack else None
        if len(self._stack) >= MAX_DEPTH or _is_near_recursion_limit():
            self._on_limit("recursion")
        if self._console is None and type(sys.stderr) is io.TextIOWrapper:
            self._console = sys.stderr
        is_script, is_top_level = code.co_filename != self._filename, code.co_name == "<module>"
        name = code.co_filename, code.co_qualname
        if name not in self._functions:
            self._functions[name] = len(self._functions)
            self._unsent["functions"].append({"name": code.co_qualname, "script": is_script})
        was_in_file = bool(caller and caller.in_file)
        held = caller.held + (caller.baseline.size if caller.baseline else 0) if caller else 0
        own = _Frame(frame, self._functions[name], was_in_file or not is_script, held)
        previous = self._top_level if is_top_level else None
        if previous and previous.frame.f_globals is frame.f_globals and previous.function == own.function:
            own.baseline = previous.baseline
        elif not (is_script or was_in_file):
            is_kept = not self.is_cut and len(self.calls) >= self._skip
            self.calls.append(Call(code.co_name, self.count if is_kept else None, self._script_lines))
        self._stack.append(own)
        if not (is_top_level or caller):
            self._top_level = None
        frame.f_trace_lines = is_script or self._is_recording()
        if self._is_recording() and not is_top_level:
            is_resumed = code.co_flags & inspect.CO_GENERATOR and frame.f_lineno != code.co_firstlineno
            self._step(own, Kind.RESUME if is_resumed else Kind.CALL)

    def _trace_frame(self, frame: FrameType, event: str, argument: Any) -> Any:
        own = self._stack[-1]
        if event == "line":
            self._at_line(own)
        elif event == "return":
            self._leave(own, argument)
        elif event == "exception":
            self._at_exception(own, argument[1])
        return self._trace_frame

    def _at_line(self, own: _Frame) -> None:
        frame, is_recording = own.frame, self._is_recording()
        is_script = frame.f_code.co_filename != self._filename
        own.is_raising, self.uncaught = False, None
        self._script_lines += is_script
        if not is_recording:
            frame.f_trace_lines, own.running = is_script, None
            return
        if self.watch:
            own.running = self.watch.at_line(frame, own.running, is_script, self.count, len(self.calls) - 1)
        self._step(own, Kind.LINE)

    def _at_exception(self, own: _Frame, error: BaseException) -> None:
        if is_a(error, StopIteration) and _opcode(own.frame) in _LOOP_ENDS:
            return
        own.is_raising, own.running = True, None
        if self._is_recording() and not is_a(error, GeneratorExit):
            if self._raised[0] != id(error) or self.uncaught is None:
                self._raised = id(error), self.count
            self._step(own, Kind.EXCEPTION, exception=error)

    def _leave(self, own: _Frame, value: Any) -> None:
        frame, opcode = own.frame, _opcode(own.frame)
        is_top_level = frame.f_code.co_name == "<module>"
        # Python reports a frame that an exception unwinds as one that returns None.
        has_failed = opcode not in _RETURNS and (own.is_raising or opcode not in _YIELDS)
        self.uncaught = self._raised[1] if has_failed and self._is_recording() else None
        if self.watch and own.running and not has_failed:
            self.watch.end(frame, own.running, value)
        if self._is_recording() and not (has_failed or is_top_level):
            self._step(own, Kind.RETURN if opcode in _RETURNS else Kind.YIELD, returned=value)
        self._stack.pop()
        if not self._stack:
            if is_top_level:
                self._top_level = own
        elif self.watch and (caller := self._stack[-1]).running:
            self.watch.returned_to(caller.frame, caller.running, value)

    def _step(self, own: _Frame, kind: Kind, **outcome: Any) -> None:
        if self._console and not self._console.closed:
            self._console.flush()  # For what was printed without a line's end.
        step, unsent = self.count, self._unsent
        snapshot: Snapshot | None = None
        if self._window.wants(step):
            room = COPY_BYTES - own.held
            snapshot, own.baseline = self._window.take(step, own.frame, own.baseline, room, outcome)
            if step >= self._window.first:
                unsent["snapshots"].append(snapshot)
        else:
            own.baseline = None
        unsent["steps"].append((int(kind), own.frame.f_lineno or 0, len(self._stack) - 1, own.function))
        self.count += 1
        # A line may hang where nothing can stop it, and the page should then have the steps up to that line.
        if snapshot or len(unsent["steps"]) >= _BATCH:
            self.flush()
        if self.count >= MAX_STEPS and kind is not Kind.END:
            self.is_cut = True
            self._on_limit("steps")
        elif snapshot and self._window.is_full:
            self._on_limit("window")


def _is_definition(code: CodeType) -> bool:
    """A class's body, or the function that Python makes of annotations."""
    is_class = not code.co_flags & inspect.CO_OPTIMIZED and code.co_name != "<module>"
    return is_class or code.co_name == "__annotate__"


def _opcode(frame: FrameType) -> int:
    return frame.f_code.co_code[frame.f_lasti]


def _is_near_recursion_limit() -> bool:
    try:
        sys._getframe(max(sys.getrecursionlimit() - HEADROOM, HEADROOM))
    except ValueError:
        return False
    return True
