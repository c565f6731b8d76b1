"""The proxy classes for modules, functions and methods. Both sides have them, so none is described."""

from types import FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

from grader.judge.wire.proxies import Remote, make_class
from grader.judge.wire.type_info import describe

NUMBERS: dict[type, int] = {ModuleType: -1, FunctionType: -2, MethodType: -3}


class _NoOwner:
    """The classes themselves are of no use. Each of their objects has an owner of its own."""

    def get_attribute(self, proxy: Any, remote: Remote, name: str) -> NoReturn:
        raise AttributeError(name)

    def call_special(self, proxy: Any, remote: Remote, name: str, args: Any, kwargs: Any) -> NoReturn:
        self.refuse(f"use the class `{remote.info.name}`")

    def refuse(self, what: str) -> NoReturn:
        raise TypeError(f"cannot {what} across the boundary")


def _bind(function: Any, instance: Any, _kind: type | None = None) -> Any:
    """A function that is put in a class becomes a method."""
    return function if instance is None else MethodType(function, instance)


def _proxy_class(kind: type, number: int) -> type:
    info = describe(kind, number, id, private=False)._replace(methods=[])
    made = make_class(Remote(_NoOwner(), number, info, is_class=True), [])
    if kind is FunctionType:
        type.__setattr__(made, "__get__", _bind)
    return made


CLASSES = {number: _proxy_class(kind, number) for kind, number in NUMBERS.items()}
