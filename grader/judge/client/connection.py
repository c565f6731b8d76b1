"""The judge's side of the boundary: sends calls, believes nothing in the replies, and keeps a record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from grader.judge.client.call_log import CallLog
from grader.judge.client.channel import Channel, Stopped
from grader.judge.client.errors import Ended, student_error
from grader.judge.client.proxy import Remote
from grader.judge.client.time_budget import TimeBudget
from grader.judge.report import Status
from grader.judge.submission.executor import MODULE, Step
from grader.judge.submission.explain import ErrorInfo, checked_trouble, typed
from grader.judge.wire import codec
from grader.judge.wire import rng as generators
from grader.judge.wire.codec import BadMessage, Handle, Unsendable, Writer
from grader.judge.wire.output import Transcript

__tracebackhide__ = True

_STATUS: dict[str, Status] = {"changed": "failed", "unsendable": "failed", "memory": "memory"}
_LOGGED = frozenset({"get", "call", "play"})


@dataclass(slots=True)
class Call:
    target: Remote
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None


class Connection:
    """One submission. After a time-out or a crash, the next call loads its code in a new channel."""

    def __init__(
        self, code: str, open_channel: Callable[[], Channel], budget: TimeBudget, memory_mib: int
    ) -> None:
        self.code = code
        self.budget = budget
        self.output = Transcript()
        self.solution = Remote(self, MODULE)
        self.calls: list[Call] = []
        self.current: Call | None = None
        """The call whose result the test saw last."""
        self.drew = False
        """Whether a random generator was passed since the record began."""
        self.log = CallLog()
        self.load_seconds = 0.0
        self._open_channel = open_channel
        self._memory_mib = memory_mib
        self._channel: Channel | None = None
        self._callables: set[tuple[str, str]] = set()
        self._forget = False
        self._seconds = 0.0

    def new_record(self) -> None:
        self.calls, self.current, self.drew = [], None, False
        self.log.start_example()

    def forget(self) -> None:
        """Start a new record, and let go of the objects that the submission has returned."""
        self.new_record()
        self.log.start_case()
        self._forget = True

    def open(self) -> Channel:
        if self._channel is None:
            self._channel = self._open_channel()
            self.log.clear(whole=True)
            used = self.budget.test_used
            try:
                (names,) = self._exchange("load", self.code, count=1)
            except BaseException:
                self.close()
                raise
            self.budget.test_used, self.load_seconds = used, self._seconds
            if type(names) is list:
                self._callables = {(MODULE.type_name, name) for name in names if type(name) is str}
        return self._channel

    def close(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self._channel = None

    def attribute(self, target: Remote, name: str) -> Any:
        """The value of an attribute, or for a method a function that calls it."""
        key = target._handle.type_name, name
        if key not in self._callables:
            self.open()  # Loading names the module's functions.
        if key not in self._callables:
            match self._exchange("get", target._handle.number, name, count=1):
                case [(False, value)]:
                    self.log.add_read(value)
                    return value
            self._callables.add(key)
        return partial(self.call, target, name)

    def call(self, target: Remote, name: str, /, *args: Any, **kwargs: Any) -> Any:
        call = Call(target, name, args, kwargs)
        calls = self._record([call])
        (call.result,) = self._exchange(
            "call", target._handle.number, name, kwargs or None, *args, count=1, calls=calls
        )
        return call.result

    def play(self, target: Remote, steps: list[Step]) -> list[Call]:
        calls = self._record(_calls(target, steps))
        results = self._exchange("play", target._handle.number, steps, count=len(calls), calls=calls)
        for call, result in zip(calls, results, strict=True):
            call.result = result
        return calls

    def timer(self, target: Remote, steps: list[Step]) -> Callable[[int], float]:
        """A function that runs the steps so many times over, and gives the seconds that they took."""
        calls = self._record(_calls(target, steps))
        self._exchange("stage", target._handle.number, steps, count=1, timed=True)
        self.log.clear()  # No script repeats timed calls, whose number varies.

        def repeat(rounds: int) -> float:
            self._exchange("repeat", rounds, count=1, calls=calls, timed=True)
            return self._seconds

        return repeat

    def ask(self, operation: str, *arguments: Any) -> Any:
        """Make a request that is no part of a test."""
        self.open()
        return self._exchange(operation, *arguments, count=1)[0]

    def _record(self, calls: list[Call]) -> list[Call]:
        self.calls += calls
        self.current = calls[-1]
        if struck := self.budget.struck_out(call.name for call in calls):
            names, status = struck
            self.current = None
            what = "time" if status == "timeout" else "memory"
            summary = f"Not run, since `{'` or `'.join(sorted(names))}` has run out of {what} twice."
            raise Ended(status, ErrorInfo("struck", summary))
        self.open()
        return calls

    def _exchange(
        self,
        operation: str,
        *arguments: Any,
        count: int,
        calls: list[Call] | None = None,
        timed: bool = False,
    ) -> list[Any]:
        request, rngs = self._request(operation, arguments)
        assert self._channel is not None
        left = self.budget.left()
        if left <= 0:
            self.current = None
            raise Ended("timeout", ErrorInfo("timeout", self.budget.why_over()))
        stopped = None
        try:
            reply, self._seconds = self._channel.exchange(request, left, lambda *asked: asked, timed=timed)
            if self._seconds > left:
                stopped = Stopped("timeout")
        except Stopped as error:
            stopped, reply, self._seconds = error, error.reply, error.used
        self.budget.charge(min(self._seconds, left + 1e-9))

        results: list[Any] = []
        trouble = None
        try:
            results, trouble = self._read(reply, rngs)
            if trouble is None and len(results) != count:
                raise BadMessage("the wrong number of results")
        except BadMessage:
            stopped = stopped or Stopped(
                "crashed", "Your code sent the tests something that they cannot read."
            )
        if stopped is None and operation in _LOGGED:
            self.log.add(request, reply, self._seconds)
        if stopped is None and trouble is None:
            return results

        suspects = calls or []
        if trouble and operation in ("call", "play"):
            suspects = suspects[len(results) :][:1] or suspects[-1:]
            self.current = suspects[0]
        # Filling the memory can also use up the time. Memory is then the cause.
        if trouble and trouble.kind == "memory":
            raise self._end("memory", trouble, suspects)
        if stopped:
            frames = trouble.frames if trouble else ()
            trouble = ErrorInfo(stopped.status, stopped.detail, frames=frames)
            raise self._end(stopped.status, trouble, suspects)
        assert trouble is not None
        if trouble.kind in ("exception", "missing"):
            raise student_error(trouble)
        raise Ended(_STATUS.get(trouble.kind, "error"), trouble)

    def _end(self, status: Status, trouble: ErrorInfo, suspects: list[Call]) -> Ended:
        """Give up on the channel."""
        self.close()
        if status == "crashed":
            return Ended(status, trouble)
        if suspects:
            self.budget.strike(frozenset(call.name for call in suspects), status)
        summary = self.budget.why_over()
        if status == "memory":
            summary = (
                f"Your code needs more than the limit of {self._memory_mib} MiB of memory. {trouble.summary}"
            )
        return Ended(status, trouble._replace(summary=summary.strip()))

    def _request(self, operation: str, arguments: tuple[Any, ...]) -> tuple[bytes, list[np.random.Generator]]:
        rngs: list[np.random.Generator] = []

        def substitute(value: Any) -> Any:
            if type(value) is Remote:
                return value._handle
            if type(value) is np.random.Generator:
                if value in rngs:
                    return Handle(~rngs.index(value), "Generator")
                rngs.append(value)
                return Handle(-len(rngs), "Generator", generators.describe(value))
            if (simple := codec.simplify(value)) is value:
                raise Unsendable(f"an object of type {type(value).__name__}, which is not plain data")
            return simple

        writer = Writer(substitute)
        try:
            request = writer.finish([operation, self._forget, *writer.pack_all(arguments)])
        except Unsendable as error:
            raise TypeError(f"A test cannot pass a submission {error}") from None
        self._forget = False
        self.drew = self.drew or bool(rngs)
        return request, rngs

    def _read(self, reply: bytes, rngs: list[np.random.Generator]) -> tuple[list[Any], ErrorInfo | None]:
        values = codec.decode(reply, self._remote)
        try:
            *results, trouble, states, output = values
            match output:
                case (str(head), int(omitted), str(tail)):
                    self.output.extend(head, min(omitted, 1 << 50), tail)
            if states is not None:
                for rng, state in zip(rngs, states, strict=True):
                    generators.advance(rng, typed(state, tuple, int))
            return results, None if trouble is None else checked_trouble(trouble)
        except (ValueError, TypeError, OverflowError) as error:
            raise BadMessage(type(error).__name__) from None

    def _remote(self, handle: Handle) -> Remote:
        return Remote(self, Handle(handle.number, handle.type_name))


def _calls(target: Remote, steps: list[Step]) -> list[Call]:
    no_keywords: dict[str, Any] = {}
    return [Call(target, step[0], step[1:], no_keywords) for step in steps]
