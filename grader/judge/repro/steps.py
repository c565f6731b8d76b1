"""Reads a log's messages back as steps: single calls, and reads of attributes."""

from dataclasses import dataclass, field
from typing import Any

from grader.judge.client.call_log import Entry, History
from grader.judge.submission.explain import ErrorInfo, checked_trouble
from grader.judge.wire import codec
from grader.judge.wire.codec import Handle

UNKNOWN = Ellipsis
"""In place of the result of a step that raised, or that was sent together with one that did."""


@dataclass(frozen=True)
class ObjectRef:
    """An object that the submission returned."""

    case: int
    number: int
    type_name: str = field(default="", compare=False)


@dataclass(eq=False)
class GeneratorRef:
    """A random generator as one request sent it, and as the reply left it: see `generators.describe`."""

    before: Any
    after: Any = None


Ref = ObjectRef | GeneratorRef


@dataclass(eq=False)
class Step:
    entry: int
    """Its message's index in the log."""
    target: ObjectRef | None
    """None for the module."""
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    is_read: bool = False
    result: Any = UNKNOWN
    trouble: ErrorInfo | None = None
    seconds: float = 0
    uses: list[Ref] = field(default_factory=list)
    """The target, and the objects and generators among the arguments."""
    makes: dict[Ref, tuple[Any, ...]] = field(default_factory=dict)
    """The objects in the result, each with the indices and keys that lead to it."""


class StepReader:
    """Reads each message once, however many failures come after it."""

    def __init__(self) -> None:
        self._read: dict[tuple[int, int], list[Step]] = {}

    def between(self, history: History, start: int, end: int) -> list[Step]:
        steps = []
        for index in range(start, end):
            key = id(history.entries), index
            if key not in self._read:
                self._read[key] = _steps_of(history.entries[index], index)
            steps += self._read[key]
        return steps


def _steps_of(entry: Entry, index: int) -> list[Step]:
    request, reply, seconds, case = entry
    generators: list[GeneratorRef] = []
    has_refs = False

    def object_of(handle: Handle) -> ObjectRef:
        nonlocal has_refs
        has_refs = True
        return ObjectRef(case, handle.number, handle.type_name)

    def argument_of(handle: Handle) -> Ref:
        found = object_of(handle)
        if handle.description:
            generators.append(GeneratorRef(handle.description))
        return found if handle.number >= 0 else generators[~handle.number]

    operation, _forget, number, *arguments = codec.decode(request, argument_of)
    *results, trouble, states, _output = codec.decode(reply, object_of)
    if states is not None:
        for generator, state in zip(generators, states, strict=False):
            generator.after = (*generator.before[:2], state)
    target = ObjectRef(case, number) if number else None
    if operation == "play":
        steps = [Step(index, target, step[0], step[1:]) for step in arguments[0]]
    elif operation == "call":
        steps = [Step(index, target, arguments[0], tuple(arguments[2:]), arguments[1] or {})]
    else:
        steps = [Step(index, target, arguments[0], is_read=True)]
        match results:
            case [(False, value)]:
                results = [value]
            case _ if trouble is None:
                return []  # It only looked a method up.
    if trouble is None:
        for step, result in zip(steps, results, strict=True):
            step.result = result
    else:
        del steps[len(results) + 1 :]
        steps[-1].trouble = checked_trouble(trouble)
    for step in steps:
        step.seconds = seconds / len(steps)
        step.uses = [target] if target else []
        if has_refs:
            step.uses += _refs_in((step.args, step.kwargs))
            step.makes = _refs_in(step.result)
    return steps


def _refs_in(value: Any, path: tuple[Any, ...] = ()) -> dict[Ref, tuple[Any, ...]]:
    """A set's members and a dictionary's keys have no index, so their paths hold UNKNOWN."""
    if isinstance(value, Ref):
        return {value: path}
    parts: list[tuple[Any, Any]] = []
    if isinstance(value, set | frozenset | dict):
        parts += [(UNKNOWN, member) for member in value]
    if isinstance(value, dict | list | tuple):
        parts += value.items() if isinstance(value, dict) else enumerate(value)
    found: dict[Ref, tuple[Any, ...]] = {}
    for key, part in parts:
        if not isinstance(part, int | float | str):
            found |= _refs_in(part, (*path, key))
    return found
