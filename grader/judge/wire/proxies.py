"""Proxies: objects that stand for the other side's, and hand each operation to their owner.

Each class of the other side's gets a real class here, with the same name, bases and special methods. So
`type`, `isinstance`, `callable`, `except` and the choice among reflected operators work as Python has them.
A proxy has no attributes of its own to collide with the real object's: use `remote_of`.
"""

import sys
from collections import deque, namedtuple
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NoReturn, Protocol

from grader.judge.wire.type_info import (
    ABSTRACT_BASES,
    OTHER_BASES,
    SPECIAL_METHODS,
    VALUE_BASES,
    TypeInfo,
)

__tracebackhide__ = True

_REMOTE = "__remote__"
_OF_CLASS = "__remote_class__"
_LOCAL = "__local_class__"
_PATCHERS = ("unittest.mock", "_pytest.monkeypatch", "problem_")
"""The modules of patches, and the package of a problem's tests."""
_ANSWERED_HERE = frozenset({"__class__", "__reduce_ex__", "__deepcopy__"})
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
_ALWAYS = ("__bool__", "__dir__", "__setattr__", "__delattr__")


class Owner(Protocol):
    """The side that holds a proxy."""

    def get_attribute(self, proxy: Any, remote: "Remote", name: str) -> Any: ...

    def call_special(
        self, proxy: Any, remote: "Remote", name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any: ...

    def refuse(self, what: str) -> NoReturn: ...


@dataclass(slots=True, eq=False)
class Remote:
    """What is known of the object for which a proxy stands."""

    owner: Owner
    number: int | None
    """None for a named tuple, which is sent whole, and for a bound method, which is sent as its `origin`."""
    info: TypeInfo
    """Of its class, or of itself if it is a class."""
    is_class: bool = False
    trusted: bool = True
    """Whether its operators are forwarded."""
    origin: tuple[Any, str] | None = None
    """The proxy and attribute under which a callable was found."""
    sealed: bool = False
    """Whether it came where data was expected. Neither it nor what comes out of it is trusted."""
    released: bool = False
    """Whether the other side has let go of the object."""
    members: dict[str, Any] = field(default_factory=dict)
    """Proxies for its methods, or for a module's functions and classes, which need not be asked for."""
    iteration: Any = None
    """How far an iterator has got: see `client/iteration.py`."""

    @property
    def type_name(self) -> str:
        return "type" if self.is_class else self.info.name

    def check_held(self) -> None:
        if self.released:
            self.owner.refuse(f"use a {self.type_name} that an earlier test was given")

    def address(self, proxy: Any) -> Any:
        """The `target` of a request."""
        self.check_held()
        return (proxy,) if self.number is None else self.number

    @property
    def is_always_true(self) -> bool:
        return (
            not self.value_base
            and "__bool__" not in self.info.specials
            and "__len__" not in self.info.specials
        )

    @property
    def value_base(self) -> Any:
        """The built-in type whose value the proxy has too, if any."""
        return None if self.is_class else VALUE_BASES.get(self.info.builtin)


def _forwarder(name: str, find: Callable[[Any], Any]) -> Callable[..., Any]:
    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        remote = find(self)
        return remote.owner.call_special(self, remote, name, args, kwargs)

    forward.__name__ = name
    return forward


def _of_class(proxy: Any) -> Any:
    return type.__getattribute__(proxy, _OF_CLASS)


def _of_instance(proxy: Any) -> Any:
    return object.__getattribute__(proxy, _REMOTE)


def _get_attribute(proxy: Any, name: str) -> Any:
    remote = object.__getattribute__(proxy, _REMOTE)
    if name in _ANSWERED_HERE:
        return _answer_here(proxy, remote, name)
    if (
        remote.info.builtin in VALUE_BASES
        and (found := _local_attribute(proxy, remote, name)) is not NotImplemented
    ):
        return found
    return remote.owner.get_attribute(proxy, remote, name)


def _answer_here(proxy: Any, remote: Remote, name: str) -> Any:
    if name == "__reduce_ex__":
        return lambda _protocol: remote.owner.refuse(f"pickle an object of type {remote.type_name}")
    if name == "__deepcopy__":
        return lambda _memo: remote.owner.call_special(proxy, remote, name, (), {})
    return _apparent_class(proxy, remote)


def _apparent_class(proxy: Any, remote: Remote) -> type:
    """`isinstance` asks for this. A real subclass of `list` would not do: C code would see it empty."""
    if remote.trusted and (local := _own_names(type(proxy)).get(_LOCAL)):
        return local  # type: ignore[no-any-return]
    if not remote.trusted or (base := OTHER_BASES.get(remote.info.builtin)) is None:
        return type(proxy)
    return base if remote.info.name == base.__name__ else _namesake(remote.info.name, base)


def _own_names(kind: type) -> Any:
    return vars(type)["__dict__"].__get__(kind)


@cache
def _namesake(name: str, base: type) -> type:
    return type(name, (base,), {}) if base in (list, dict, set, deque) else base


class ProxyClass(type):
    """The type of the classes that stand for the other side's."""

    def __new__(cls, name: str, bases: tuple[type, ...], *_args: Any, **_kwargs: Any) -> Any:
        remote = next(_of_class(base) for base in bases if isinstance(base, ProxyClass))
        remote.owner.refuse(f"make a subclass of `{remote.info.name}`")

    def __getattr__(cls, name: str) -> Any:
        remote = _of_class(cls)
        return remote.owner.get_attribute(cls, remote, name)

    @property  # type: ignore[misc]
    def __dict__(cls) -> Any:  # type: ignore[override]
        """A patch saves the old value from here. Python's own checks of classes need the local one."""
        if str(sys._getframe(1).f_globals.get("__name__")).startswith(_PATCHERS):
            with suppress(AttributeError):
                return ProxyClass.__getattr__(cls, "__dict__")
        return _own_names(cls)

    def mro(cls) -> list[type]:
        """This side's own copy of a common class comes last, so that `issubclass` finds it."""
        order, local = type.mro(cls), _own_names(cls).get(_LOCAL)
        if local is None or not _can_stand_behind(local):
            return order
        return [*(base for base in order if base not in local.__mro__), *local.__mro__]

    __call__ = _forwarder("__call__", _of_class)
    __dir__ = _forwarder("__dir__", _of_class)
    __setattr__ = _forwarder("__setattr__", _of_class)
    __delattr__ = _forwarder("__delattr__", _of_class)


class _IterableProxyClass(ProxyClass):
    __iter__ = _forwarder("__iter__", _of_class)
    __reversed__ = _forwarder("__reversed__", _of_class)
    __len__ = _forwarder("__len__", _of_class)
    __getitem__ = _forwarder("__getitem__", _of_class)

    def __bool__(cls) -> bool:
        return True


class _Proxy:
    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"

    def __init_subclass__(cls) -> None:
        """A local class must not hear of the proxy classes that it stands behind."""


class _Missing:
    """Hides a local class's member, so that the other side is asked for it."""

    def __get__(self, _instance: Any, _kind: type) -> NoReturn:
        raise AttributeError


_FORWARDERS = {name: _forwarder(name, _of_instance) for name in (*SPECIAL_METHODS, *_ALWAYS, "__copy__")}


def _missing_attribute(error: Any, name: str) -> Any:
    if name.startswith("__") or (remote := vars(error).get(_REMOTE)) is None:
        raise AttributeError(name)
    return remote.owner.get_attribute(error, remote, name)


def _exception_text(error: Any) -> str:
    text: str = vars(error).get("__text__", "")
    return text


def make_class(remote: Remote, bases: list[type], local: type | None = None) -> type:
    """The class that stands for `remote`, whose bases stand for its own or are real exception classes.

    `local` is this side's own copy of a common class. It serves `isinstance`, and none of its code runs.
    """
    info = remote.info
    names: dict[str, Any] = {_OF_CLASS: remote, "__module__": info.module, "__doc__": info.doc}
    if errors := [base for base in bases if issubclass(base, BaseException)]:
        bases = errors
        names |= {"__getattr__": _missing_attribute, "__str__": _exception_text}
    else:
        if local:
            names |= {_LOCAL: local, **(_hiding(local) if _can_stand_behind(local) else {})}
        names |= _instance_methods(info)
        if value_base := VALUE_BASES.get(info.builtin):
            if info.fields is not None and not any(map(_has_fields, bases)):
                value_base = _named_tuple(info)
            bases = [*(bases or [_Proxy]), value_base]
        # A named tuple that `_replace` makes is not given a Remote of its own.
        names[_REMOTE] = Remote(remote.owner, None, info, trusted=remote.trusted)
    iterable = "iterable class" in info.flags or any(type(base) is _IterableProxyClass for base in bases)
    made = type.__new__(
        _IterableProxyClass if iterable else ProxyClass, info.name, tuple(bases) or (_Proxy,), names
    )
    for name in ABSTRACT_BASES.keys() & info.flags:
        ABSTRACT_BASES[name].register(made)
    return made


def _can_stand_behind(local: type) -> bool:
    """Whether a proxy has its layout: it is written in Python, with no slots and no finalizer."""
    return not hasattr(local, "__del__") and all(
        base.__flags__ & _HEAP_TYPE
        and not base.__flags__ & _IMMUTABLE_TYPE
        and base.__basicsize__ <= _Missing.__basicsize__
        and not vars(base).get("__slots__")
        for base in local.__mro__[:-1]
    )


def _hiding(local: type) -> dict[str, Any]:
    members = {name: member for base in local.__mro__[-2::-1] for name, member in vars(base).items()}
    hidden: dict[str, Any] = {name: _Missing() for name in members if not name.startswith("__")}
    return hidden | {name: _FORWARDERS[name] for name in SPECIAL_METHODS if members.get(name)}


def _named_tuple(info: TypeInfo) -> type:
    make: Callable[..., type] = namedtuple
    return make(info.name if info.name.isidentifier() else "Row", info.fields, rename=True)


def _has_fields(kind: type) -> bool:
    return any("_fields" in vars(base) for base in kind.__mro__)


def _instance_methods(info: TypeInfo) -> dict[str, Any]:
    forwarded = [*SPECIAL_METHODS.intersection(info.specials), *_ALWAYS, "__copy__"]
    methods: dict[str, Any] = {}
    if base := VALUE_BASES.get(info.builtin):
        methods = {name: getattr(base, name) for name in SPECIAL_METHODS if name in dir(base)}
    methods |= {name: _FORWARDERS[name] for name in forwarded}
    if "unhashable" in info.flags:
        methods["__hash__"] = None
    return {"__hash__": object.__hash__, **methods, "__getattribute__": _get_attribute}


def make_proxy(kind: type, remote: Remote, value: Any = None) -> Any:
    """An instance of a class from `make_class`. `value` is that of its value base, if it has one."""
    base = remote.value_base
    if base and type(value) is not base:
        raise TypeError("a proxy's value is of the wrong type")
    proxy = base.__new__(kind, value) if base else object.__new__(kind)
    attach(proxy, remote)
    return proxy


def attach(proxy: Any, remote: Remote) -> None:
    object.__setattr__(proxy, _REMOTE, remote)


def remote_of(value: Any) -> Remote | None:
    """None unless the value is a proxy."""
    found: Remote | None = None
    if isinstance(type(value), ProxyClass):
        found = vars(value).get(_REMOTE) if issubclass(type(value), BaseException) else _of_instance(value)
    elif issubclass(type(value), ProxyClass):
        found = _of_class(value)
    return found


def plain_value(value: Any, base: Any) -> Any:
    """The value of an instance of a subclass of one of VALUE_BASES, read without running its methods."""
    if base in (tuple, frozenset):
        return base(base.__iter__(value))
    return base(*base.__getnewargs__(value))


def _local_attribute(proxy: Any, remote: Remote, name: str) -> Any:
    """A field, or a method of the value base, which needs no message. NotImplemented for any other name."""
    info, base = remote.info, remote.value_base
    if base is None or (remote.trusted and name in info.methods and name not in _NAMED_TUPLE):
        return NotImplemented
    if info.fields is not None and (name in info.fields or name in _NAMED_TUPLE):
        return object.__getattribute__(proxy, name)
    if not name.startswith("__") and hasattr(base, name):
        return getattr(plain_value(proxy, base), name)
    return NotImplemented


_NAMED_TUPLE = ("_fields", "_asdict", "_replace", "_make")
