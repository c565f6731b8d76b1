"""Reads a log's messages back as steps: single calls, and reads of attributes."""

from dataclasses import dataclass, field
from typing import Any

from grader.judge.client.call_log import Entry, History
from grader.judge.client.iteration import LIST
from grader.judge.wire.codec import Ref as WireRef
from grader.judge.wire.endpoint import notes_of
from grader.judge.wire.error_info import ErrorInfo, checked_error
from grader.judge.wire.messages import MODULE, Notes, Op, Request, with_repeats
from grader.judge.wire.provided_values import Form
from grader.judge.wire.reader import Reader

UNKNOWN = Ellipsis
"""In place of the result of a step that raised, or that was sent together with one that did."""


@dataclass(frozen=True)
class ObjectRef:
    """An object that the submission returned."""

    number: int
    type_name: str = field(default="", compare=False)


@dataclass(eq=False)
class GeneratorRef:
    """A random generator as one request sent it, and as the reply left it: see `rng.describe`."""

    before: Any
    after: Any = None


@dataclass(frozen=True)
class Global:
    """One of the module's own functions and classes."""

    name: str


@dataclass(eq=False)
class ProvidedValue:
    """A value of a provided class, in the parts that `provided_values.split` gives."""

    module: str
    name: str
    form: str
    parts: list[Any]


@dataclass(frozen=True)
class Other:
    """Something that no script can make, such as a function of the test's."""

    type_name: str


Ref = ObjectRef | GeneratorRef


@dataclass(eq=False)
class Step:
    entry: int
    """Its message's index in the log."""
    target: ObjectRef | Global | Other | None
    """None for the module."""
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    is_read: bool = False
    result: Any = UNKNOWN
    error: ErrorInfo | None = None
    seconds: float = 0
    uses: list[Ref] = field(default_factory=list)
    """The target, and the objects and generators among the arguments."""
    makes: dict[Ref, tuple[Any, ...]] = field(default_factory=dict)
    """The objects in the result, each with the indices and keys that lead to it."""


class StepReader:
    """Reads each message once, however many failures come after it."""

    def __init__(self) -> None:
        self._read: dict[int, list[Step]] = {}

    def between(self, history: History, start: int, end: int) -> list[Step]:
        steps = []
        for index, entry in enumerate(history.entries[start:end], start):
            if id(entry) not in self._read:
                self._read[id(entry)] = _Messages(history.globals).steps_of(entry, index)
            steps += self._read[id(entry)]
        return steps


class _Messages:
    """Reads one request and its reply, with no proxies."""

    def __init__(self, globals: dict[int, str]) -> None:
        self._globals = globals
        self._generators: list[GeneratorRef] = []
        self._has_refs = False

    def steps_of(self, entry: Entry, index: int) -> list[Step]:
        request = self._request(entry)
        results, notes = self._reply(entry)
        for generator, state in zip(self._generators, notes.get("rngs", ()), strict=False):
            generator.after = (*generator.before[:2], tuple(state))
        target = self._target(request.target)
        if request.op is Op.PLAY:
            steps = [
                Step(index, target, LIST if s[0] == "__iter__" else s[0], s[1:])
                for s in with_repeats(*request.args)
            ]
        elif entry.folded:
            steps = [Step(index, target, LIST)]
            taken = [later for later in entry.folded[:-1] if self._request(later).name == "__next__"]
            results = [[item for later in taken for item in self._reply(later)[0]]]
        else:
            steps = [
                Step(index, target, request.name, request.args, request.kwargs or {}, request.op is Op.GET)
            ]
        if "error" in notes:
            del steps[len(results) + 1 :]
            steps[-1].error = checked_error(notes["error"])
        else:
            for step, result in zip(steps, results, strict=False):
                step.result = result
        for step in steps:
            step.seconds = entry.seconds / len(steps)
            step.uses = [target] if type(target) is ObjectRef else []
            if self._has_refs:
                step.uses += _refs_in((step.args, step.kwargs))
                step.makes = _refs_in(step.result)
        return steps

    def _request(self, entry: Entry) -> Request:
        reader = Reader(entry.request)
        reader.resolve = self._argument
        return Request.of(reader.read(reader.nodes))

    def _reply(self, entry: Entry) -> tuple[list[Any], Notes]:
        reader = Reader(entry.reply)
        reader.resolve, notes = self._result, notes_of(reader)
        count = len(reader.nodes) - len(set(notes.get("changed", ()))) - ("raised" in notes)
        return reader.read(reader.nodes[:count]), notes

    def _target(self, address: Any) -> ObjectRef | Global | Other | None:
        if type(address) is not int:
            return Other("method")
        if address in self._globals:
            return Global(self._globals[address])
        return None if address == MODULE else ObjectRef(address)

    def _argument(self, ref: WireRef) -> Any:
        self._has_refs = True
        match ref:
            case "yours", (number,) if number != MODULE:
                return self._target(number)
            case "rng", (index, *description):
                self._generators += map(GeneratorRef, description)
                return self._generators[index]
            case "value", (module, name, form, _, _, *parts):
                return ProvidedValue(module, name, form, parts)
        return Other(ref.kind)

    def _result(self, ref: WireRef) -> Any:
        self._has_refs = True
        match ref:
            case "object", (int(number), _, str(name), *_):
                return ObjectRef(number, name)
            case "record", (_, _, _, tuple(items)):
                return items
            case "value", (_, _, Form.TUPLE, _, _, *parts):
                return tuple(parts)
            case "value", (_, str(name), _, int(number), *_):
                return ObjectRef(number, name.rpartition(".")[2])
        return Other(ref.kind)


def _refs_in(value: Any, path: tuple[Any, ...] = ()) -> dict[Ref, tuple[Any, ...]]:
    """A set's members and a dictionary's keys have no index, so their paths hold UNKNOWN."""
    if isinstance(value, Ref):
        return {value: path}
    parts: list[tuple[Any, Any]] = []
    if type(value) is ProvidedValue:
        parts += [(UNKNOWN, part) for part in value.parts]
    if isinstance(value, set | frozenset | dict):
        parts += [(UNKNOWN, member) for member in value]
    if isinstance(value, dict | list | tuple):
        parts += value.items() if isinstance(value, dict) else enumerate(value)
    found: dict[Ref, tuple[Any, ...]] = {}
    for key, part in parts:
        if not isinstance(part, int | float | str):
            found |= _refs_in(part, (*path, key))
    return found
