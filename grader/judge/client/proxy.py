"""The `solution` fixture, and the objects that it returns: turns what a test does with them into requests."""

import dataclasses
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from grader.judge.client import iteration, operators
from grader.judge.client.callbacks import is_failed_check
from grader.judge.client.channel import Channel
from grader.judge.client.errors import CheckFailed, Ended, Unsupported
from grader.judge.client.references import JudgeObjects
from grader.judge.client.remote_module import UNREADABLE, RemoteModule, Reply
from grader.judge.client.state import PROGRAM, Call, RunState
from grader.judge.client.trust import Habit
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind, error_info_of
from grader.judge.wire.messages import DATACLASS_FIELDS, MODULE, Op, Request, without_repeats
from grader.judge.wire.proxies import Remote, plain_value, remote_of
from grader.judge.wire.snapshots import detached
from grader.judge.wire.type_info import OPERATORS

__tracebackhide__ = True

LeftOut = tuple[tuple[int, str], ...]
"""The index of each top-level statement that is not to be run, and the reason."""
Step = tuple[Any, ...]
"""A name, then the arguments."""

_NO_KEYWORDS: dict[str, Any] = {}
_OF_CONTAINERS = ("__len__", "__iter__", "__getitem__", "__reversed__")
_REPORTERS = ("_pytest", "unittest", "hypothesis", "reprlib", "pprint")
"""These call `repr` to word a failure. That is no part of the test."""


class Forwarder:
    """The owner of the proxies of one load of a submission. A test's threads take turns."""

    def __init__(self, channel: Channel, state: RunState) -> None:
        self.state = state
        self._objects = JudgeObjects(self, state)
        self.module = RemoteModule(channel, self._objects, state)
        self._lock = threading.RLock()
        self._thread = threading.get_ident()
        self._kept = {MODULE}
        """The module and what was read from it or from a class, which a test may keep for the next."""

    def load(self, code: str, left_out: LeftOut) -> tuple[Any, float]:
        """The module's proxy, and the seconds that loading took."""
        reply = self.module.request(Request(Op.LOAD, args=(code, left_out)), ["<load>"], 2)
        match reply:
            case [module, tuple(members)], None, _ if (
                remote := remote_of(module)
            ) and remote.number == MODULE:
                for member in members:
                    match member:
                        case (str(name), value) if (found := remote_of(value)) and found.number:
                            remote.members[name], found.origin = value, (module, name)
                            self._kept.add(found.number)
                            self.state.log.globals[found.number] = name
                return module, reply.seconds
        info = reply.error and error_info_of(reply.error)
        raise self.module.close(info or ErrorInfo(Kind.CRASHED, "Your code did not load as a module."))

    def start_case(self) -> None:
        self.module.start_case(self._kept)

    def get_attribute(self, proxy: Any, remote: Remote, name: str) -> Any:
        if name.startswith("__array") and not (remote.trusted and name == "__array__"):
            return _array_attribute(proxy, remote, name)
        if not self.module.rebound:
            if name in remote.members:
                return remote.members[name]
            if name in remote.info.methods and not remote.is_class:
                return self._objects.method(proxy, remote, name)
        with self._lock:
            request = Request(Op.GET, remote.address(proxy), name)
            reply = self.module.request(request, (name,), 1, sealed=remote.sealed)
            if reply.error:
                if name.startswith("__") and not self.module.depth:
                    self.state.log.drop_last()  # Libraries try such names on any object.
                raise reply.error
            if name == DATACLASS_FIELDS:
                self.state.log.clear()
                return _dataclass_fields(reply.results[0])
            found = remote_of(value := reply.results[0])
            if found and found.number is not None and (remote.is_class or remote.number == MODULE):
                self._kept.add(found.number)
            if found and callable(value) and not _leads_to(remote, found):
                if found.origin:  # It has a second name, so the first must be asked for too.
                    self._remote(found.origin[0]).members.pop(found.origin[1], None)
                found.origin = proxy, name
            if self.module.depth:
                return value
            if found and found.origin:
                self.state.log.drop_last()  # A script names it where it is called.
            else:
                self.state.log.add_read(value)
            return value

    def call_special(
        self, proxy: Any, remote: Remote, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if name == "__call__":
            owner, name = remote.origin or (proxy, name)
            remote.check_held()
            return self._call(owner, name, args, kwargs, function=remote.number, sealed=remote.sealed)
        if name in OPERATORS:
            forward = partial(self._call, proxy, kwargs=_NO_KEYWORDS)
            return operators.apply(proxy, remote, name, args, forward, self.state)
        if name in _OF_CONTAINERS and remote.value_base and not remote.trusted:
            return getattr(plain_value(proxy, remote.value_base), name)(*args)
        if name == "__next__":
            return self._next(proxy, remote)
        if name == "__exit__" and args[1] is not None:
            return self._exit(proxy, args[1])
        if name == "__repr__" and (caller := _caller()) in (*_REPORTERS, "grader"):
            return self._describe(proxy, remote, ask=caller != "grader")
        if name in ("__setattr__", "__delattr__"):
            self._pin_method(proxy, remote, args[0])
        return self._call(proxy, name, args, kwargs)

    def refuse(self, what: str) -> NoReturn:
        remedy = (
            "Use the submission's objects only through their attributes, calls and operators, in one test."
        )
        raise self.state.hold(Unsupported(f"A test cannot {what} through `solution`.", remedy))

    def play(self, target: Any, steps: list[Step]) -> list[Call]:
        with self._lock:
            remote = self._remote(target)
            calls = self._record(_calls(target, steps))
            request = Request(Op.PLAY, remote.address(target), args=without_repeats(steps))
            names = {step[0] for step in steps}
            reply = self._checked(
                self.module.request(request, names, len(steps), sealed=remote.sealed), calls
            )
            for call, result in zip(calls, reply.results, strict=True):
                call.result = result
            return calls

    def run_program(self, module: Any, stdin: str) -> str:
        with self._lock:
            (call,) = calls = self._record([Call(module, PROGRAM, (stdin,), _NO_KEYWORDS)])
            reply = self.module.request(Request(Op.RUN, args=(stdin,)), (), 1)
            self.state.log.clear()  # A script cannot run the program.
            (output,) = self._checked(reply, calls).results
            if type(output) is not str:
                raise self.module.close(ErrorInfo(Kind.CRASHED, UNREADABLE))
            call.result = output
            return output

    def timer(self, target: Any, steps: list[Step]) -> Callable[[int], float]:
        """A function that runs the steps so many times over, and gives the seconds that they took."""
        calls = self._record(_calls(target, steps))
        request = Request(Op.STAGE, self._remote(target).address(target), args=(steps,))
        staged = remote_of(self._checked(self.module.request(request, (), 1, timed=True), []).results[0])
        if staged is None or staged.number is None:
            raise self.module.close(ErrorInfo(Kind.CRASHED, UNREADABLE))

        def repeat(rounds: int) -> float:
            request = Request(Op.CALL, args=(rounds,), function=staged.number)
            reply = self.module.request(request, (), 1, timed=True)
            self.state.log.clear()  # No script repeats timed calls, whose number varies.
            return self._checked(reply, calls, in_order=False).seconds

        return repeat

    def _call(
        self,
        target: Any,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        function: int | None = None,
        sealed: bool = False,
    ) -> Any:
        remote = self._remote(target)
        # With a function the target only says where it was found, and may be gone.
        address = remote.address(target) if function is None or not remote.released else MODULE
        request = Request(Op.CALL, address, name, args, kwargs, function)
        with self._lock:
            if threading.get_ident() != self._thread:
                self.state.trust.allows(Habit.THREADS)
            (call,) = calls = self._record([Call(target, name, args, kwargs)])
            reply = self.module.request(request, (name,), 1, sealed=sealed or remote.sealed)
            (call.result,) = self._checked(reply, calls).results
            return call.result

    def _record(self, calls: list[Call]) -> list[Call]:
        """Calls from inside a callback are left out."""
        state = self.state
        if self.module.depth:
            return calls
        if state.may_change_arguments:
            for call in calls:
                call.args, call.kwargs = detached((call.args, call.kwargs))
        state.calls += calls
        state.current = calls[-1]
        if struck := state.budget.struck_out(call.name for call in calls):
            names, kind = struck
            state.current = None
            what = "time" if kind is Kind.TIMEOUT else "memory"
            summary = f"Not run, since `{'` or `'.join(sorted(names))}` has run out of {what} twice."
            raise Ended(ErrorInfo(Kind.NOT_RUN, summary, kind))
        return calls

    def _checked(self, reply: Reply, calls: list[Call], *, in_order: bool = True) -> Reply:
        """Raise the reply's error, if it has one, and blame the call that met it."""
        if (error := reply.error) is None:
            return reply
        if in_order:
            calls = calls[len(reply.results) :][:1] or calls[-1:]
        if isinstance(error, StopIteration) and calls and calls[0].name != "__next__":
            self.state.stops.append(error)
        if calls and not self.module.depth:
            self.state.current = calls[0] if in_order else self.state.current
            if isinstance(error, JudgeError) and error.info.kind in (Kind.TIMEOUT, Kind.MEMORY):
                self.state.budget.strike(frozenset(call.name for call in calls), error.info.kind)
        raise error

    def _next(self, proxy: Any, remote: Remote) -> Any:
        progress = remote.iteration = remote.iteration or iteration.Iteration()
        progress.taken += 1
        with self._lock:
            progress.check_size()
            before = self.module.bytes_received
            try:
                if progress.taken <= iteration.ONE_BY_ONE:
                    return self._call(proxy, "__next__", (), _NO_KEYWORDS)
                if not (progress.ahead or progress.end):
                    self._read_ahead(proxy, remote, progress)
                if progress.ahead:
                    return progress.ahead.popleft()
                end, progress.end = progress.end, None
                raise end or StopIteration
            except StopIteration:
                if not self.module.depth:
                    iteration.fold(proxy, self.state)
                raise
            finally:
                progress.size += self.module.bytes_received - before

    def _read_ahead(self, proxy: Any, remote: Remote, progress: iteration.Iteration) -> None:
        request = Request(Op.TAKE, remote.address(proxy), args=(progress.batch,))
        reply = self.module.request(request, ("__next__",), 1, sealed=remote.sealed)
        self.state.log.clear()
        if isinstance(reply.error, JudgeError):
            self._checked(reply, [Call(proxy, "__next__", (), _NO_KEYWORDS)], in_order=False)
        if reply.results and type(reply.results[0]) is list:
            progress.ahead.extend(reply.results[0])
        progress.end = reply.error

    def _exit(self, proxy: Any, error: BaseException) -> bool:
        """An `__exit__` that suppresses an exception makes the test skip the rest of its block."""
        if isinstance(error, JudgeError) and not isinstance(error, CheckFailed):
            return False
        current, error = self.state.current, self._objects.sendable(error)
        kind = type(error) if error_info_of(error) else self._objects.exception_parts(error).kind
        suppress_it = bool(self._call(proxy, "__exit__", (kind, error, None), _NO_KEYWORDS))
        habit = Habit.SUPPRESSES_ASSERTION if is_failed_check(error) else Habit.SUPPRESSES
        if suppress_it and not self.state.trust.allows(habit):
            summary = (
                f"Your `__exit__` returned a true value, which hides the {kind.__name__} that was raised."
            )
            raise self.state.hold(error if is_failed_check(error) else CheckFailed(summary))
        self.state.current = current
        return suppress_it

    def _describe(self, proxy: Any, remote: Remote, *, ask: bool) -> str:
        if ask and remote.info.module != "builtins" and remote.number is not None:
            request = Request(Op.CALL, remote.number, "__repr__")
            with self._lock, suppress(Ended):
                reply = self.module.request(request, ("__repr__",), 1) if not remote.released else Reply([])
                self.state.log.drop_last()
                if reply.results and type(reply.results[0]) is str:
                    return reply.results[0]
        return f"<{remote.type_name} object>"

    def _pin_method(self, proxy: Any, remote: Remote, name: Any) -> None:
        """A method's proxy calls it by name. One that the test holds must not follow a new value."""
        if (method := remote_of(remote.members.pop(name, None))) and method.number is None:
            reply = self.module.request(Request(Op.GET, remote.address(proxy), name), (name,), 1)
            self.state.log.clear()
            if not reply.error and (found := remote_of(reply.results[0])):
                method.number = found.number

    def _remote(self, proxy: Any) -> Remote:
        remote = remote_of(proxy)
        assert remote
        return remote


def _leads_to(remote: Remote | None, other: Remote) -> bool:
    """Whether it is the other, or was found on it, directly or not."""
    while remote and remote is not other:
        remote = remote_of(remote.origin[0]) if remote.origin else None
    return remote is other


def _array_attribute(proxy: Any, remote: Remote, name: str) -> Callable[..., NoReturn]:
    """NumPy's other `__array` names would let a submission give it a pointer, or take over its functions."""
    if name != "__array__" or remote.value_base:
        raise AttributeError(name)

    def refuse(*_args: Any, **_kwargs: Any) -> NoReturn:
        raise operators.not_plain(proxy, remote, "a number or an array")

    return refuse


def _dataclass_fields(described: dict[str, bool]) -> Any:
    """Real fields, since `dataclasses.asdict` would pass over proxies for them without a word."""
    fields = [(name, Any, dataclasses.field(init=bool(init))) for name, init in dict(described).items()]
    return getattr(
        dataclasses.make_dataclass("Fields", fields, init=False, repr=False, eq=False), DATACLASS_FIELDS
    )


def _caller() -> str:
    """The package of the code that used a proxy. Between lie `call_special` and the proxy's own method."""
    return str(sys._getframe(3).f_globals.get("__name__")).partition(".")[0]


def _calls(target: Any, steps: list[Step]) -> list[Call]:
    return [Call(target, iteration.LIST if s[0] == "__iter__" else s[0], s[1:], _NO_KEYWORDS) for s in steps]


def forwarder_of(value: Any) -> Forwarder | None:
    """None unless the value is a proxy for something of a submission's."""
    remote = remote_of(value)
    return remote.owner if remote and isinstance(remote.owner, Forwarder) else None


def play(target: Any, steps: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    """Make the calls `[("method", *arguments), …]` in order, in one round trip, and iterate over the results.

    `target` is `solution` or an object that it returned. Check each result as it comes, so that a failure
    shows the call that gave it.
    """
    steps = list(map(tuple, steps))
    if not (steps and (forwarder := forwarder_of(target))):
        return iter([getattr(target, name)(*args) for name, *args in steps])
    return _follow(forwarder.state, forwarder.play(target, steps))


def _follow(state: RunState, calls: list[Call]) -> Iterator[Any]:
    for call in calls:
        state.current = call
        yield call.result
