"""One load of a submission, in one channel: sends requests, answers callbacks, and believes no reply."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from time import perf_counter
from typing import Any, NamedTuple

from grader.judge.client import context
from grader.judge.client.callbacks import Callbacks, is_failed_check
from grader.judge.client.channel import Channel, Stopped
from grader.judge.client.errors import Ended, Unsupported
from grader.judge.client.plain import Opaque
from grader.judge.client.references import JudgeObjects
from grader.judge.client.state import RunState
from grader.judge.wire.codec import BadMessage, TooLarge, Unsendable
from grader.judge.wire.endpoint import MALFORMED, JudgeEndpoint, notes_of
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind, checked_error, with_error_info
from grader.judge.wire.messages import Notes, Op, Request
from grader.judge.wire.reader import Reader
from grader.judge.wire.skipped import MAX_SKIPPED, checked_skipped

__tracebackhide__ = True

TEMPORARY_FOLDER = "grader-tmp_path-"
"""In the name of each folder that `tmp_path` makes."""

_TEMPORARY_FOLDER = TEMPORARY_FOLDER.encode()
UNREADABLE = "Your code sent the tests something that they cannot read."
_LOGGED = frozenset({Op.GET, Op.CALL, Op.PLAY})
_CALLBACK = ("<callback>",)
_PASS_DATA = "Pass plain data, a function, or an object of a class that the test file defines."
_MAX_CREDIT = 0.002
_STOPPED = {"timeout": Kind.TIMEOUT, "memory": Kind.MEMORY, "crashed": Kind.CRASHED}


class Reply(NamedTuple):
    results: list[Any]
    """Of the calls that finished. They are None unless the error, if any, is the submission's exception."""
    error: BaseException | None = None
    seconds: float = 0


class RemoteModule:
    def __init__(self, channel: Channel, objects: JudgeObjects, state: RunState) -> None:
        self.channel = channel
        self.ended: ErrorInfo | None = None
        """Why the channel was closed."""
        self.depth = 0
        """How many requests are open."""
        self.rebound = False
        self.bytes_received = 0
        self.endpoint = JudgeEndpoint(objects, keep_expired=state.trust.learning)
        self._objects = objects
        self._state = state
        self._callbacks = Callbacks(objects, state)
        self._context = context.ProcessContext(state.trust)
        self._notes = Notes(two_way=True) if state.may_change_arguments else Notes()
        """For the next request."""
        self._may_be_flat = not (state.may_change_arguments or state.trust.shares_global_rngs)

    def start_case(self, kept: set[int]) -> None:
        if self._objects.release_proxies(kept) or self.endpoint.copies.objects:
            self.endpoint.copies.clear()
            self._notes["keep"] = [*kept]
        self._context.start_case()

    def close(self, why: ErrorInfo) -> Ended:
        if self.ended is None:
            self.ended = why
            self.channel.close()
        return Ended(self.ended)

    def request(
        self,
        request: Request,
        names: Collection[str],
        count: int,
        *,
        sealed: bool = False,
        timed: bool = False,
    ) -> Reply:
        """`names` are those of the members used, and `count` is how many results there should be."""
        budget = self._state.budget
        if self.ended:
            raise Ended(self.ended)
        if (left := budget.left()) <= 0:
            self._state.current = None
            raise Ended(ErrorInfo(Kind.TIMEOUT, budget.why_over()))
        message, used = self._write_request(request), budget.total_used
        self.depth += 1
        try:
            answer, seconds = self.channel.exchange(message, left, self._serve, timed=timed)
            if seconds > budget.left():
                raise Stopped("timeout", used=seconds, reply=answer)
            budget.charge(seconds)
            self.bytes_received += len(answer)
            results, error = self._read_reply(answer, names, count, sealed)
        except Stopped as stopped:
            budget.charge(min(stopped.used, budget.left() + 1e-9))
            return self._give_up(stopped)
        except BaseException as escaped:
            why = escaped.info if isinstance(escaped, JudgeError) else ErrorInfo(Kind.CRASHED, UNREADABLE)
            self.close(why)
            if isinstance(escaped, JudgeError):
                return Reply([], self._state.hold(escaped))
            raise
        finally:
            self.depth -= 1
        seconds = budget.total_used - used
        if request.op in _LOGGED and not self.depth:
            self._state.log.add(message, answer, seconds)
        return Reply(results, error, seconds)

    def _write_request(self, request: Request) -> bytes:
        if not self.depth:
            self._objects.rngs = []
        is_plain = self._may_be_flat and not (self._notes or self.depth) and self._context.is_usual()
        message = (is_plain and self.endpoint.write_flat(request)) or self._write_in_full(request)
        if _TEMPORARY_FOLDER in message:
            summary = "A submission cannot open files under `tmp_path`."
            self.close(ErrorInfo(Kind.UNSUPPORTED, summary))
            raise self._state.hold(Unsupported(summary, "Pass the text, an `io.StringIO`, or the open file."))
        return message

    def _write_in_full(self, request: Request) -> bytes:
        notes, state = self._notes.copy(), self._state
        if patches := self._context.for_request(notes):
            request = request._replace(patches=patches)
        try:
            message = self._write(request.values(), notes, two_way=state.may_change_arguments)
        except Unsendable as error:
            remedy = "Send it in several calls, or less of it." if isinstance(error, TooLarge) else _PASS_DATA
            raise state.hold(Unsupported(f"A test cannot pass a submission {error}.", remedy)) from None
        self._notes = Notes()
        state.drew = state.drew or bool(self._objects.rngs)
        return message

    def _write(self, values: Iterable[Any], notes: Notes, *, two_way: bool) -> bytes:
        self._context.add_rngs(notes)
        message = self.endpoint.write(values, notes, two_way=two_way)
        if "changed" in notes or "global_rngs" in notes:
            self._state.log.clear(whole=not self._state.calls)  # No script repeats what the test did here.
        return message

    def _read(
        self, message: bytes, names: Collection[str], *, sealed: bool, two_way: bool
    ) -> tuple[list[Any], Notes, list[tuple[type, str]]]:
        """The values, the notes and the warnings."""
        objects, trust = self._objects, self._state.trust
        outer, objects.sealing = objects.sealing, sealed or trust.expects_data(names)
        before = objects.objects_read
        try:
            reader = Reader(message)
            notes = self._take_output(reader)
            if "skipped" in notes and len(self._state.skipped) < MAX_SKIPPED:
                self._state.skipped |= dict.fromkeys(map(checked_skipped, notes["skipped"][:MAX_SKIPPED]))
            values = self.endpoint.read(reader, two_way=two_way)
            warnings = self._context.apply(notes, objects.class_named)
        except (BadMessage, *MALFORMED):
            raise Stopped("crashed", UNREADABLE) from None
        finally:
            objects.sealing = outer
        self.rebound = self.rebound or "rebound" in notes
        # An exception that is returned, and not raised, is no more plain data than any other object.
        returned = [at for at in range(len(values) - ("raised" in notes)) if _is_exception(values[at])]
        had_objects = objects.objects_read > before or bool(returned)
        if trust.learning and (had_objects or "error" not in notes):
            trust.learn_results(names, had_objects=had_objects)
        elif names is not _CALLBACK and trust.expects_data(names):
            for at in returned:
                values[at] = Opaque(type(values[at]).__name__)
        return values, notes, warnings

    def _take_output(self, reader: Reader) -> Notes:
        notes = notes_of(reader)
        match notes.get("output"):
            case [str(head), int(omitted), str(tail)]:
                self._state.output.extend(head, min(omitted, 1 << 50), tail)
        return notes

    def _read_reply(
        self, answer: bytes, names: Collection[str], count: int, sealed: bool
    ) -> tuple[list[Any], BaseException | None]:
        if self._may_be_flat and (flat := self.endpoint.read_flat(answer)) and len(flat) == count:
            return flat, None
        values, notes, warnings = self._read(
            answer, names, sealed=sealed, two_way=self._state.may_change_arguments
        )
        error: BaseException | None = None
        try:
            if "error" in notes:
                error = self._error(checked_error(notes["error"]), values if "raised" in notes else None)
            elif len(values) != count:
                raise TypeError
        except MALFORMED:
            raise Stopped("crashed", UNREADABLE) from None
        try:
            context.warn(warnings)
        except Warning as warning:
            summary = f"{type(warning).__name__}: {warning}"[:1000]
            return [], with_error_info(warning, ErrorInfo(Kind.EXCEPTION, summary, "Warning"))
        return values, error

    def _error(self, info: ErrorInfo, values: list[Any] | None) -> BaseException:
        """If the submission raised an exception, that is the last of `values`."""
        if info.kind is Kind.MEMORY:
            return self.close(self._out_of_memory(info))
        if values is None:
            if info.kind is Kind.UNSENDABLE:
                self.endpoint.copies.clear()  # As the submission's side has.
            return Ended(info)
        if not issubclass(type(error := values.pop()), BaseException):
            raise TypeError
        raised: BaseException = error
        is_tests_own = raised.__traceback__ is not None and is_failed_check(raised)
        return raised if is_tests_own else with_error_info(raised, info)

    def _give_up(self, stopped: Stopped) -> Reply:
        last_words, finished = ErrorInfo(Kind.TIMEOUT, ""), 0
        with suppress(BadMessage, *MALFORMED):
            reader = Reader(stopped.reply)
            notes, finished = self._take_output(reader), len(reader.nodes)
            last_words = checked_error(notes["error"])
        # Filling the memory can also use up the time. Memory is then the cause.
        if last_words.kind is Kind.MEMORY:
            info = self._out_of_memory(last_words)
        else:
            info = ErrorInfo(_STOPPED[stopped.status], stopped.detail, last_words.key, last_words.frames)
            if info.kind is Kind.MEMORY:
                info = self._out_of_memory(info)
            elif info.kind is Kind.TIMEOUT:
                info = info._replace(summary=self._state.budget.why_over())
        return Reply([None] * finished, self.close(info))

    def _out_of_memory(self, info: ErrorInfo) -> ErrorInfo:
        limit = f"Your code needs more than the limit of {self._state.memory_mib} MiB of memory."
        return info._replace(summary=f"{limit} {info.summary}".strip())

    def _serve(self, message: bytes, used: float) -> tuple[bytes, float]:
        """The submission is credited with the judge's time to read and write, as its own is much the same."""
        state, start = self._state, perf_counter()
        state.budget.charge(used)
        if state.budget.left() <= 0:
            raise Stopped("timeout")
        state.log.clear()  # No script can hold the test's functions.
        values, _, warnings = self._read(message, _CALLBACK, sealed=False, two_way=True)
        try:
            request = Request.of(values)
            with suppress(Warning):
                context.warn(warnings)
        except BadMessage:
            raise Stopped("crashed", UNREADABLE) from None
        reading = perf_counter() - start
        value, raised = self._callbacks.run(request)
        if self.ended:
            raise Ended(self.ended)
        start = perf_counter()
        try:
            answer = self._write([value], Notes(raised=True) if raised else Notes(), two_way=True)
        except Unsendable as error:
            state.remedy = f"A test cannot give a submission {error}. {_PASS_DATA}"
            refusal = TypeError(f"The test cannot give your code {error}.")
            answer = self._write([refusal], Notes(raised=True), two_way=True)
        state.budget.refund(min(reading + perf_counter() - start, _MAX_CREDIT))
        return answer, state.budget.left()


def _is_exception(value: Any) -> bool:
    return issubclass(value if issubclass(type(value), type) else type(value), BaseException)
