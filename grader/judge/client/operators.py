"""What an operator on a proxy gives. A submission must never answer a test's question about plain data."""

from collections.abc import Callable
from typing import Any

from grader.judge.client.errors import CheckFailed
from grader.judge.client.state import RunState
from grader.judge.client.trust import Habit
from grader.judge.wire.data_types import DATA_TYPES, SCALARS
from grader.judge.wire.proxies import Remote, plain_value, remote_of
from grader.judge.wire.special_methods import AS_DATA
from grader.judge.wire.type_info import ARITHMETIC, EQUALITY

__tracebackhide__ = True

_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")
_IN_PLACE = ("__iadd", "__isub", "__imul", "__iand", "__ior", "__ixor")
_NOT_BINARY = ("__contains__", "__round__")


def not_plain(proxy: Any, remote: Remote, wanted: str) -> CheckFailed:
    return CheckFailed(
        f"Your code returned an object of type {remote.type_name}, not {wanted}.", subject=proxy
    )


def apply(
    proxy: Any, remote: Remote, name: str, args: tuple[Any, ...], forward: Callable[..., Any], state: RunState
) -> Any:
    """`name` is one of OPERATORS. `forward(name, args)` has the submission carry out a special method."""
    is_binary = bool(args) and name not in _NOT_BINARY
    other = remote_of(args[0]) if is_binary else None
    with_data = is_binary and not (other and other.trusted)
    # An object of a subclass of a plain type has a value, on which the judge can operate for itself.
    if not remote.trusted or (with_data and name in EQUALITY):
        if remote.value_base:
            return _on_value(plain_value(proxy, remote.value_base), name, args)
        if "has data" in remote.info.flags and name != "__hash__" and not name.startswith(_IN_PLACE):
            return _on_value(_data_of(proxy, remote, forward(AS_DATA, ())), name, args)
    if not remote.trusted:
        return _untrusted(proxy, remote, name, args, state)
    if remote.value_base and name not in remote.info.specials:
        return _on_value(plain_value(proxy, remote.value_base), name, args)
    if name == "__bool__" and remote.is_always_true:
        return True
    if not with_data:
        return forward(name, args)
    if name in EQUALITY:
        # It is asked all the same, since `__eq__` must not raise an exception or say yes.
        if _is_data(args[0]) and forward(name, args) is (name == "__eq__"):
            state.remedy = "A proxy never equals plain data. Write `x.__eq__(5)`, or compare an attribute."
            if not state.trust.allows(Habit.EQUALS_DATA):
                summary = f"Your {remote.type_name} says that it equals a value of type {_name(args[0])}."
                raise state.hold(CheckFailed(summary, subject=proxy))
        return NotImplemented
    habit, operator = (
        (Habit.ORDERS_DATA, "") if name in _ORDERINGS else (Habit.COMPUTES_WITH_DATA, ARITHMETIC[name])
    )
    if (result := forward(name, args)) is not NotImplemented and not state.trust.allows(habit, operator):
        summary = f"Your `{remote.type_name}.{name}` should not accept a value of type {_name(args[0])}."
        raise state.hold(CheckFailed(summary, subject=proxy))
    return result


def _is_data(value: Any) -> bool:
    return type(value) in SCALARS or type(value) in DATA_TYPES


def _name(value: Any) -> str:
    return type(value).__name__


def _data_of(proxy: Any, remote: Remote, claimed: Any) -> Any:
    if type(claimed) not in DATA_TYPES:
        raise not_plain(proxy, remote, "plain data")
    return claimed


def _on_value(value: Any, name: str, args: tuple[Any, ...]) -> Any:
    if name == "__bool__":
        return bool(value)
    if name in EQUALITY:  # The other operand may have to be asked for its own value.
        return (value == args[0]) if name == "__eq__" else (value != args[0])
    if hasattr(value, name):
        return getattr(value, name)(*args)
    if args and name not in _NOT_BINARY:
        return NotImplemented
    raise TypeError(f"'{_name(value)}' object has no method {name}")


def _untrusted(proxy: Any, remote: Remote, name: str, args: tuple[Any, ...], state: RunState) -> Any:
    if name in EQUALITY:
        # Its own `__eq__` is not asked, so "unequal" could pass a test that the real answer would fail.
        if args[0] is proxy or args[0] is None or not (remote.sealed or remote_of(args[0])):
            return NotImplemented
        raise state.hold(not_plain(proxy, remote, f"a value of type {_name(args[0])}"))
    if name == "__hash__":
        return id(proxy)
    if name == "__contains__" and not {"__iter__", "__getitem__"}.isdisjoint(remote.info.specials):
        return args[0] in iter(proxy)
    wanted = {"__bool__": "True or False", "__contains__": "a collection"}.get(name, "a number")
    raise not_plain(proxy, remote, wanted)
