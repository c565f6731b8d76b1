"""The messages of the protocol. Both sides send requests: a submission's are its callbacks.

A request is answered by one reply. Until then the other side may make requests of its own.
"""

from enum import StrEnum
from typing import Any, NamedTuple, Self, TypedDict

from grader.judge.wire.codec import BadMessage

MODULE = 0
"""The number of the submission's module."""
DATACLASS_FIELDS = "__dataclass_fields__"
"""Crosses as each field's name, and whether the constructor takes it."""
FUNCTION_NAMES = ("__name__", "__qualname__", "__doc__")
"""The only names with an underscore that a submission may read, and only of a function."""


class Op(StrEnum):
    GET = "get"
    """Read the attribute `name` of `target`."""
    CALL = "call"
    """Call the method `name` of `target`, or `function` if there is one. Operators are special methods."""
    # Only the judge sends the rest.
    LOAD = "load"
    """Run the source `args[0]` as a new module. The results are it, and its functions and classes.

    `args[1]`, if given, has the index of each statement to leave out, and the reason.
    """
    PREPARE = "prepare"
    """As LOAD, but run nothing yet. The result is the number of statements."""
    STEP = "step"
    """Run the next of those statements."""
    PLAY = "play"
    """Make the calls `with_repeats(*args)` on `target`, up to the first that raises. Each has a result."""
    TAKE = "take"
    """The result is a list of the next `args[0]` items of `target`, or of those before an exception."""
    STAGE = "stage"
    """The result is a function that makes the calls `args[0]` on `target` so many times over."""
    RUN = "run"
    """Run the source as a program, on the input `args[0]`. The result is what it printed."""
    # These are for tests that share the submission's process.
    COLLECT = "collect"
    """Import the test file `name`, from the sources `args[0]`. The result is its tests, or an error."""
    IMPORT = "import"
    """Import the submission, if no test file has."""
    TEST = "test"
    """Run the cases `args[0]` of the test `name`. The result has an outcome for each that ran."""
    # These try a failure's script.
    RESTART = "restart"
    OUTLINE = "outline"
    EXECUTE = "execute"
    EVALUATE = "evaluate"


_OPS = {op.value: op for op in Op}


class Request(NamedTuple):
    op: Op
    target: Any = MODULE
    """An object's number. A named tuple or a bound method has none, and is sent in a tuple of one."""
    name: str = ""
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] | None = None
    function: int | None = None
    patches: tuple[tuple[str, Any], ...] | None = None
    """The built-in functions, and `stdin`, that the test has replaced."""

    def values(self) -> tuple[Any, ...]:
        keywords = tuple(self.kwargs.items()) if self.kwargs else None
        return (str(self.op), self.target, self.name, self.function, self.patches, keywords, *self.args)

    @classmethod
    def of(cls, values: list[Any]) -> Self:
        match values:
            case [
                str(op),
                target,
                str(name),
                None | int() as function,
                patches,
                None | tuple() as pairs,
                *args,
            ]:
                if op in _OPS and all(map(_is_keyword, pairs or ())):
                    return cls(
                        _OPS[op], target, name, tuple(args), dict(pairs) if pairs else None, function, patches
                    )
        raise BadMessage("not a request")


def _is_keyword(pair: Any) -> bool:
    return type(pair) is tuple and len(pair) == 2 and type(pair[0]) is str


def without_repeats(steps: list[Any]) -> tuple[list[Any], list[int] | None]:
    """Each step once, as in `[step] * 100`, and the order in which to take them if any is repeated."""
    distinct = dict(zip(map(id, steps), steps, strict=True))
    if len(distinct) == len(steps):
        return steps, None
    places = {key: place for place, key in enumerate(distinct)}
    return [*distinct.values()], [*map(places.__getitem__, map(id, steps))]


def with_repeats(steps: list[Any], order: list[int] | None) -> list[Any]:
    return [*map(steps.__getitem__, order)] if order else steps


class Notes(TypedDict, total=False):
    """What a message says beside its values. A reply's values are its results, and then its exception."""

    types: list[Any]
    """A `TypeInfo` for each class that has not crossed before."""
    changed: list[int]
    """The containers that the sender has changed. They follow the message's own values."""
    unwatched: list[int]
    """Containers that need no longer be kept in step."""
    rngs: list[Any]
    """The states of the random generators of the open call."""
    global_rngs: dict[str, Any]
    """The new states of `random` and `numpy.random`, where the two sides share them."""
    raised: bool
    """The last of the reply's values is an exception to raise."""
    # From the judge.
    keep: list[int]
    """A new test case begins: let go of every object but these."""
    two_way: bool
    """With LOAD: the problem's `may_change_arguments`."""
    listen: list[str]
    """What the test is capturing: "output", "warnings", "random"."""
    # From the submission.
    held: list[int]
    """The containers of this message, and of the one before, that it still holds."""
    conflict: bool
    """A change of the test's was dropped, since the submission had changed the same container."""
    error: Any
    """An `ErrorInfo`."""
    output: Any
    """The parts of a `Transcript`."""
    printed: list[Any]
    """Each write to "stdout" or "stderr" while the test listens."""
    warnings: list[Any]
    """The class and text of each."""
    skipped: list[Any]
    """A `Skipped` for each part of the file that was left out since the last message."""
    rebound: bool
    """A name may no longer stand for the function, class or method that the judge takes it for."""
