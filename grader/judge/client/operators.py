"""What an operator on a proxy gives. A submission must never answer a test's question about plain data."""

from collections.abc import Callable
from typing import Any

from grader.judge.client.errors import CheckFailed
from grader.judge.client.state import RunState
from grader.judge.client.trust import Habit
from grader.judge.wire.data_types import DATA_TYPES, SCALARS
from grader.judge.wire.proxies import Remote, plain_value, remote_of
from grader.judge.wire.type_info import EQUALITY

__tracebackhide__ = True

_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")
_NOT_BINARY = ("__contains__", "__round__")


def not_plain(proxy: Any, remote: Remote, wanted: str) -> CheckFailed:
    return CheckFailed(
        f"Your code returned an object of type {remote.type_name}, not {wanted}.", subject=proxy
    )


def apply(
    proxy: Any, remote: Remote, name: str, args: tuple[Any, ...], forward: Callable[[], Any], state: RunState
) -> Any:
    """`name` is one of OPERATORS. `forward` has the submission carry it out."""
    is_binary = bool(args) and name not in _NOT_BINARY
    other = remote_of(args[0]) if is_binary else None
    with_data = is_binary and not (other and other.trusted)
    if remote.value_base and (
        not remote.trusted or name not in remote.info.specials or (with_data and name in EQUALITY)
    ):
        return _on_value(plain_value(proxy, remote.value_base), name, args)
    if not remote.trusted:
        return _untrusted(proxy, remote, name, args)
    if name == "__bool__" and remote.is_always_true:
        return True
    if not with_data:
        return forward()
    if name in EQUALITY:
        # It is asked all the same, since `__eq__` must not raise an exception or say yes.
        is_data = type(args[0]) in SCALARS or type(args[0]) in DATA_TYPES
        if is_data and forward() is (name == "__eq__"):
            state.remedy = "A proxy never equals plain data. Write `x.__eq__(5)`, or compare an attribute."
            if not state.trust.allows(Habit.EQUALS_DATA):
                summary = (
                    f"Your {remote.type_name} says that it equals a value of type {type(args[0]).__name__}."
                )
                raise state.hold(CheckFailed(summary, subject=proxy))
        return NotImplemented
    habit = Habit.ORDERS_DATA if name in _ORDERINGS else Habit.COMPUTES_WITH_DATA
    if (result := forward()) is not NotImplemented and not state.trust.allows(habit):
        summary = (
            f"Your `{remote.type_name}.{name}` should not accept a value of type {type(args[0]).__name__}."
        )
        raise state.hold(CheckFailed(summary, subject=proxy))
    return result


def _on_value(value: Any, name: str, args: tuple[Any, ...]) -> Any:
    if name == "__bool__":
        return bool(value)
    if hasattr(value, name):
        return getattr(value, name)(*args)
    if args and name not in _NOT_BINARY:
        return NotImplemented
    raise TypeError(f"'{type(value).__name__}' object has no method {name}")


def _untrusted(proxy: Any, remote: Remote, name: str, args: tuple[Any, ...]) -> Any:
    if name in EQUALITY:
        return NotImplemented
    if name == "__hash__":
        return id(proxy)
    if name == "__contains__" and not {"__iter__", "__getitem__"}.isdisjoint(remote.info.specials):
        return args[0] in iter(proxy)
    wanted = {"__bool__": "True or False", "__contains__": "a collection"}.get(name, "a number")
    raise not_plain(proxy, remote, wanted)
