"""The `solution` fixture, and the objects that it returns: stand-ins whose calls cross the boundary."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from grader.judge.client.errors import CheckFailed
from grader.judge.wire.codec import Handle

__tracebackhide__ = True

if TYPE_CHECKING:
    from grader.judge.client.connection import Call, Connection


class Remote:
    """Its own attributes start with an underscore, to stay clear of the submission's."""

    __slots__ = ("_connection", "_handle")

    def __init__(self, connection: "Connection", handle: Handle) -> None:
        self._connection = connection
        self._handle = handle

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._connection.attribute(self, name)

    def __repr__(self) -> str:
        return f"<{self._handle.type_name} object>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._connection.call(self, "__call__", *args, **kwargs)

    def __len__(self) -> int:
        length: int = self._special("__len__")
        return length

    def __iter__(self) -> Iterator[Any]:
        items: list[Any] = self._special("__iter__")
        return iter(items)

    def __contains__(self, item: Any) -> bool:
        return bool(self._special("__contains__", item))

    def __getitem__(self, key: Any) -> Any:
        return self._special("__getitem__", key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._special("__setitem__", key, value)

    def __bool__(self) -> NoReturn:
        raise self._not_plain("True or False")

    def __array__(self, *_args: Any, **_kwargs: Any) -> NoReturn:
        raise self._not_plain("a number or an array")

    def _special(self, name: str, *args: Any) -> Any:
        return self._connection.call(self, name, *args)

    def _not_plain(self, wanted: str) -> CheckFailed:
        summary = f"Your code returned an object of type {self._handle.type_name}, not {wanted}."
        return CheckFailed(summary, subject=self)


def play(target: Any, steps: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    """Make the calls `[("method", *arguments), …]` in order, in one round trip, and iterate over the results.

    `target` is `solution` or an object that it returned. Check each result as it comes, so that a failure
    shows the call that gave it.
    """
    steps = list(map(tuple, steps))
    if type(target) is not Remote or not steps:
        return iter([getattr(target, name)(*args) for name, *args in steps])
    return _follow(target._connection, target._connection.play(target, steps))


def _follow(connection: "Connection", calls: list["Call"]) -> Iterator[Any]:
    for call in calls:
        connection.current = call
        yield call.result
