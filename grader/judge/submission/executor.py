"""The submission's side of the boundary: reads the judge's requests, and writes replies and callbacks.

Nothing here is trusted: the submission shares this interpreter, and the most that it can gain by changing
this code is to choose its own messages.
"""

import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from operator import is_
from types import FrameType
from typing import Any

import numpy as np

from grader.judge.spec import Rules
from grader.judge.submission import explain
from grader.judge.submission.environment import (
    Environment,
    patched,
)
from grader.judge.submission.operations import Emit, Operations
from grader.judge.wire.codec import NUMBERS, BadMessage, Unsendable
from grader.judge.wire.endpoint import notes_of, room_for_callback
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind
from grader.judge.wire.messages import MODULE, Notes, Op, Request
from grader.judge.wire.output import Capture
from grader.judge.wire.reader import Reader
from grader.judge.wire.rng import GlobalRngs
from grader.judge.wire.skipped import MAX_SKIPPED
from grader.judge.wire.writer import Writer

_MAX_WARNINGS = 1000


class Executor(Operations):
    """With no `capture`, the code keeps the real terminal, as a debugger needs."""

    def __init__(
        self, capture: Capture | None, filename: str = "solution.py", rules: Rules | None = None
    ) -> None:
        super().__init__(capture, filename, rules or Rules(), self._ask_judge)
        self._environment: AbstractContextManager[None] = (
            Environment(capture, self._own_modules()) if capture else nullcontext()
        )
        self._lock = threading.RLock()
        self._call_back: Callable[[bytes], bytes] | None = None
        self._depth = 0
        self._results: list[Any] = []
        self._warnings: list[warnings.WarningMessage] = []

    def take_over_process(self) -> None:
        """Where no test runs in this process, the environment need not be set up and undone for each call."""
        self._environment.__enter__()
        self._environment = nullcontext()

    def answer(self, request: bytes, call_back: Callable[[bytes], bytes]) -> bytes:
        outer, self._call_back = self._call_back, call_back
        self._depth += 1
        try:
            with self._environment:
                return self._answer(request)
        finally:
            with self._lock:
                self._call_back = outer
                self._depth -= 1

    def last_words(self, frame: FrameType | None) -> bytes:
        """The reply for when time is up: where the code is, and what it has printed."""
        error = self._timeout_at(list(traceback.walk_stack(frame))[::-1])
        notes = Notes(error=error, output=self._capture and self._capture.take())
        return Writer().finish([None] * len(self._results), notes)

    def _timeout_at(self, stack: list[tuple[FrameType, int]]) -> ErrorInfo:
        return ErrorInfo(Kind.TIMEOUT, "", frames=explain.own_frames(stack, self.filename))

    def _reset(self, *, two_way: bool) -> None:
        super()._reset(two_way=two_way)
        self._global_rngs: GlobalRngs | None = None

    def _answer(self, message: bytes) -> bytes:
        if self._depth == 1:
            self._results, self._objects.rngs = [], []
            self._endpoint.copies.adopted.clear()
            self._objects.copied_objects.clear()
        if self._two_way or (call := self._endpoint.read_flat(message)) is None:
            reader = Reader(message)
            if reader.nodes[0] in (Op.LOAD, Op.PREPARE):
                self._reset(two_way="two_way" in reader.notes)
            return self._reply(partial(self._perform, reader), Notes())
        try:
            results = [self._call_member(*call)]
        except BaseException as error:
            return self._reply(partial(_raise, error), Notes())
        del call
        if not (notes := self._add_notes({})) and (reply := self._endpoint.write_flat(results)):
            return reply
        return self._reply(lambda emit: emit(results.pop()), notes)

    def _reply(self, perform: Callable[[Emit], None], notes: Notes) -> bytes:
        endpoint, writer = self._endpoint, self._endpoint.writer()
        results = self._results if self._depth == 1 else []

        def emit(result: Any) -> None:
            if type(result) in NUMBERS:
                results.append(result)
                return
            writer.start_again()
            results.append(writer.pack(result))
            if type(result) in self._objects.methods:
                self._note_shadowing(result)

        try:
            try:
                perform(emit)
                packed = results[:]
            except (Unsendable, BadMessage):
                raise
            except BaseException as error:
                packed = [*results, *self._pack_error(error, writer, notes)]
            return endpoint.finish(writer, packed, self._add_notes(notes), two_way=self._two_way)
        except Unsendable as error:
            problem = explain.unsendable(error)
        except BadMessage:
            problem = ErrorInfo(Kind.UNSENDABLE, "An argument could not be copied for your code.")
        except MemoryError:
            self.release()
            problem = ErrorInfo(Kind.MEMORY, "")
        endpoint.discard(writer)
        endpoint.copies.clear()
        notes = Notes(error=problem, output=notes.get("output") or (self._capture and self._capture.take()))
        return endpoint.finish(endpoint.writer(), [None] * len(results), notes, two_way=False)

    def _pack_error(self, error: BaseException, writer: Writer, notes: Notes) -> list[Any]:
        if self._capture is None and isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, MemoryError):
            # Make room to write the reply. The judge loads the code afresh after this.
            traceback.clear_frames(error.__traceback__)
            self.release()
        notes["error"] = info = explain.explain(error, self.filename, self._text)
        error.__traceback__ = None
        if isinstance(error, JudgeError) or info.kind is Kind.MEMORY:
            return []
        notes["raised"] = True
        return [writer.pack(self._objects.sendable(error))]

    def _add_notes(self, notes: Notes) -> Notes:
        if self._capture and (output := self._capture.take()):
            notes["output"] = output
            if heard := self._capture.take_heard():
                notes["printed"] = heard
        if self._warnings:
            name_of = self._objects.class_name
            notes["warnings"] = [
                (name_of(w.category), str(w.message)) for w in self._warnings[:_MAX_WARNINGS]
            ]
            self._warnings.clear()
        if self._skipped:
            notes["skipped"], self._skipped = self._skipped[:MAX_SKIPPED], []
        if self._global_rngs and (changes := self._global_rngs.take_changes()):
            notes["global_rngs"] = changes
        if self._rebound or not all(
            map(is_, map(vars(self._module).get, self._members), self._members.values())
        ):
            notes["rebound"], self._rebound, self._members = True, False, {}
        return notes

    def _read(self, reader: Reader, *, two_way: bool) -> list[Any]:
        notes = notes_of(reader)
        if "keep" in notes:
            self._keep(notes["keep"])
        if "global_rngs" in notes:
            self._global_rngs = self._global_rngs or GlobalRngs()
            self._global_rngs.apply(notes["global_rngs"])
        return self._endpoint.read(reader, two_way=two_way)

    def _perform(self, reader: Reader, emit: Emit) -> None:
        request = Request.of(self._read(reader, two_way=self._two_way))
        perform = getattr(self, f"_do_{request.op}")
        listen = reader.notes.get("listen", ())
        if not (listen or request.patches):
            perform(request, emit)
            return
        with ExitStack() as stack:
            stack.enter_context(patched(self._module, request.patches or ()))
            if self._capture and "output" in listen:
                stack.callback(setattr, self._capture, "listening", self._capture.listening)
                self._capture.listening = True
            if self._capture and "warnings" in listen:
                stack.enter_context(warnings.catch_warnings(action="always"))
                warnings.showwarning = lambda *parts: self._warnings.append(warnings.WarningMessage(*parts))
            perform(request, emit)

    def _ask_judge(self, request: Request) -> Any:
        """Make a callback. The submission's threads take turns."""
        with self._lock:
            if self._call_back is None:
                raise RuntimeError(
                    "A test's function or object can be used only while the test waits for a call."
                )
            endpoint, writer = self._endpoint, self._endpoint.writer()
            try:
                packed = writer.pack_all(request.values())
                message = endpoint.finish(writer, packed, self._add_notes(Notes()), two_way=True)
            except Unsendable as error:
                endpoint.discard(writer)
                raise JudgeError(explain.unsendable(error, "gave the test")) from None
            self._environment.__exit__(None, None, None)
            try:
                with room_for_callback():
                    reader = Reader(self._call_back(message))
            finally:
                self._environment.__enter__()
            (value,) = self._read(reader, two_way=True)
        if "raised" in reader.notes:
            raise value
        return value


def _raise(error: BaseException, _emit: Emit) -> None:
    raise error


def warm_up() -> None:
    """Fill the caches that every forked child would fill for itself."""
    executor = Executor(Capture())
    code = "import numpy as np\nclass C: pass\ndef f(x, y): return x**y / np.sum(x)"
    requests = [Request(Op.LOAD, args=(code,)), *[Request(Op.CALL, MODULE, "f", (np.ones(2), 1.0))] * 20]
    for request in requests:
        writer = Writer()
        executor.answer(writer.finish(writer.pack_all(request.values()), Notes()), bytes)
