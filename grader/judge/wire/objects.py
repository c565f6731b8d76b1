"""One side's table of the values that do not cross as plain data.

| Ref         | Parts                                    | Stands for                                    |
|-------------|------------------------------------------|-----------------------------------------------|
| `object`    | number, class number, class name[, value] | an object that stays with the sender          |
| `class`     | number, name                             | a class that stays with the sender            |
| `yours`     | number                                   | one of these, sent back                       |
| `member`    | owner, name                              | a method of one of the receiver's objects     |
| `record`    | class number, whose, class name, items   | a named tuple, of either side's class         |
| `value`     | module, name, form, number, class number, parts… | a copy of a provided class's value     |
| `pickle`    | bytes, objects…                          | a copy of a test's object of a package's class |
| `global`    | number, module, name[, base]             | a class, function or module that both sides have |
| `path`      | class, text, number                      | a copy of a test's `pathlib` path             |
| `exception` | class, number, args, attributes, text, cause | a copy, which is `yours` if it is sent back |
| `rng`       | index[, description]                     | a copy of a test's random generator           |
"""

import itertools
import operator
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from types import MethodType, TracebackType
from typing import Any

import numpy as np

from grader.judge.wire import exceptions, provided_values, rng, standard_classes
from grader.judge.wire.codec import BadMessage, Ref, Unsendable
from grader.judge.wire.common_modules import CommonModules
from grader.judge.wire.exceptions import ExceptionParts
from grader.judge.wire.provided_values import Form
from grader.judge.wire.proxies import (
    Owner,
    ProxyClass,
    Remote,
    attach,
    make_class,
    make_proxy,
    plain_value,
    remote_of,
)
from grader.judge.wire.type_info import (
    VALUE_BASES,
    ClassName,
    TypeInfo,
    checked_type_info,
    describe,
    is_named_tuple,
)
from grader.judge.wire.writer import Writer

__tracebackhide__ = True

MAX_CLASSES = 10_000


class ObjectTable(ABC):
    """Each side says what may cross, and what it accepts, in a subclass."""

    private: bool
    """Whether this side hides the names that start with an underscore."""

    def __init__(self, owner: Owner, common: CommonModules) -> None:
        self.owner = owner
        self.common = common
        self.exports: dict[int, Any] = {}
        """This side's objects that the other may use."""
        self.imports: dict[int, Any] = dict(standard_classes.CLASSES)
        """The proxies for the other side's."""
        self.class_numbers: set[int] = set(self.imports)
        """Those of the imports that are classes."""
        self.new_types: list[TypeInfo] = []
        """To be sent with the next message."""
        self.rngs: list[np.random.Generator] = []
        self.methods: dict[type, frozenset[str]] = {}
        """The methods of each class that has been described."""
        self._numbers: dict[int, int] = {}
        """Of the exports and the described classes, by id."""
        self._classes: dict[int, type] = {}
        """Describing a class does not let the other side call it."""
        self._copied: dict[int, tuple[Any, int]] = {}
        """The other side's numbers for the copies and globals that it has sent, by id."""
        self._counter = itertools.count()

    @abstractmethod
    def global_name(self, value: Any) -> list[str] | None:
        """The module and name by which to send this, if the other side should use its own."""

    @abstractmethod
    def find_global(self, module: str, name: str, built_in: str = "") -> Any:
        """`built_in` is the nearest built-in base of an exception's class."""

    @abstractmethod
    def local_class(self, module: str, name: str) -> Any:
        """This side's own copy of a package's or a provided module's class, or None."""

    @abstractmethod
    def member(self, target: Any, name: str) -> Any:
        """An attribute of one of this side's objects, for the other side."""

    def may_export(self, value: Any) -> bool:
        return True

    def is_trusted(self, info: TypeInfo, bases: list[type]) -> bool:
        return True

    def may_pass_for_local(self, info: TypeInfo, local: type) -> bool:
        return True

    def exception_parts(self, error: BaseException) -> ExceptionParts:
        return exceptions.parts_of(error)

    def refer(self, value: Any) -> Any:
        """What to send for a value that is not plain data."""
        kind = type(value)
        if (remote := remote_of(value)) and remote.owner is self.owner:
            return self.send_back(value, remote)
        if id(value) in self._copied:
            return Ref("yours", (self._copied[id(value)][1],))
        if kind is np.random.Generator and (found := self._rng_ref(value)):
            return found
        if issubclass(kind, np.ndarray):
            return value.view(np.ndarray)
        if kind is TracebackType:
            return None
        if issubclass(kind, BaseException):
            kind, *parts = self.exception_parts(value)
            return Ref("exception", (self._class_ref(kind), self.export(value), *parts))
        if issubclass(kind, type) and issubclass(value, BaseException):
            return self._class_ref(value)
        if name := self.global_name(value):
            return Ref("global", (self.export(value), *name))
        if found := self._value_ref(value):
            return found
        base = next((base for base in VALUE_BASES.values() if issubclass(kind, base)), None)
        if is_named_tuple(kind) and not kind.__dictoffset__:
            return Ref("record", (self._describe(kind), "mine", kind.__name__, plain_value(value, tuple)))
        if not self.may_export(value):
            raise Unsendable(
                f"{'the class' if issubclass(kind, type) else 'an object of type'} {_name(value)}"
            )
        if issubclass(kind, type):
            return self._class_ref(value)
        content = (plain_value(value, base),) if base else ()
        return Ref("object", (self.export(value), self._describe(kind), kind.__name__, *content))

    def is_unnumbered(self, target: Any) -> bool:
        """Whether this is one of this side's objects, of a kind that is sent back with no number."""
        return type(target) is MethodType or (is_named_tuple(type(target)) and type(target) in self.methods)

    def sendable(self, error: BaseException) -> BaseException:
        """The exception, or if its parts cannot be sent, one of the same class and text."""
        trial, rngs = Writer(self.refer), self.rngs[:]
        try:
            trial.finish([trial.pack(error)])
        except Unsendable:
            return exceptions.simplified(error)
        finally:
            self.rngs = rngs
        return error

    def target(self, address: Any) -> Any:
        """The object that a request is for."""
        return self.exports[address] if type(address) is int else address[0]

    def send_back(self, proxy: Any, remote: Remote) -> Ref:
        if remote.number is not None:
            return Ref("yours", (remote.address(proxy),))
        if remote.origin:
            return Ref("member", remote.origin)
        return Ref("record", (remote.info.number, "yours", remote.info.name, plain_value(proxy, tuple)))

    def resolve(self, ref: Ref) -> Any:
        """The value for which a Ref stands. Anything in it may be a lie."""
        match ref.kind, ref.parts:
            case "yours", (int(number),):
                return self.exports[number]
            case "object", (int(number), int(kind), _, *content):
                return self.proxy(number, kind, *content)
            case "rng", (int(index), *description):
                return self.find_rng(index, description)
            case "class", (int(number), _):
                name = self.class_remote(number).info.common_name
                return (name and self._copied_class(*name)) or self._proxy_class(number)
            case "value", (str(module), str(name), str(form), number, int(kind), *parts):
                return self.provided_value(self._copied_class(module, name), Form(form), number, kind, parts)
            case "member", (target, str(name)):
                return self.member(target, name)
            case "record", (int(kind), "mine", _, tuple(items)):
                if len(items) == len(self.class_remote(kind).info.fields or ()):
                    return self.proxy(None, kind, items)
            case "record", (int(kind), "yours", _, tuple(items)) if is_named_tuple(self._classes[kind]):
                return tuple.__new__(self._classes[kind], items)
            case "global", (int(number), *name):
                return self.remember(self.find_global(*name), number)
            case "exception", (type() as kind, int(number), tuple(args), tuple(attributes), str(text), cause):
                return self._exception(kind, number, args, attributes, text, cause)
        raise BadMessage("unknown reference")

    def provided_value(self, local: Any, form: Form, number: Any, kind: int, parts: list[Any]) -> Any:
        """A proxy, if this side has not imported the class."""
        if form is Form.TUPLE and local is None:
            return self.resolve(Ref("record", (kind, "mine", "", tuple(parts))))
        if local is None:
            return self.proxy(operator.index(number), kind, *(parts[1:] if form is Form.ENUM else ()))
        if provided_values.form_of(local) is not form:
            raise TypeError
        value = provided_values.join(local, form, parts)
        if form is Form.DATACLASS and local.__weakrefoffset__:
            # Weakly, as a container that stays held is no longer checked for changes to an argument.
            forget = partial(self._copied.pop, id(value))
            self._copied[id(value)] = weakref.ref(value, forget), operator.index(number)
        return value

    def proxy(self, number: int | None, kind: int, value: Any = None) -> Any:
        if number is not None and number in self.imports:
            return self.imports[number]
        proxy = self.new_proxy(number, kind, value)
        if number is not None:
            self.imports[number] = proxy
        return proxy

    def new_proxy(self, number: int | None, kind: int, value: Any) -> Any:
        of_class = self.class_remote(kind)
        remote = Remote(self.owner, number, of_class.info, trusted=of_class.trusted)
        return make_proxy(self.imports[kind], remote, value)

    def method(self, proxy: Any, remote: Remote, name: str) -> Any:
        """A proxy for one of `remote.info.methods`, made without a message."""
        if name not in remote.members:
            kind = standard_classes.NUMBERS[MethodType]
            method = Remote(self.owner, None, self.class_remote(kind).info, origin=(proxy, name))
            remote.members[name] = make_proxy(self.imports[kind], method)
        return remote.members[name]

    def find_rng(self, index: int, description: list[Any]) -> np.random.Generator:
        return self.rngs[index]

    def define(self, types: Iterable[Any]) -> None:
        """Make a proxy class for each TypeInfo. Raises TypeError, ValueError or LookupError for a bad one."""
        for info in map(checked_type_info, types):
            if info.number in self.imports or len(self.class_numbers) > MAX_CLASSES:
                raise ValueError("too many classes")
            bases = [self.class_named(name) for name in info.bases]
            remote = Remote(
                self.owner, info.number, info, is_class=True, trusted=self.is_trusted(info, bases)
            )
            local = self.local_class(*info.common_name) if info.common_name and not info.builtin else None
            is_usable = (
                local and not issubclass(local, BaseException) and self.may_pass_for_local(info, local)
            )
            self.imports[info.number] = make_class(remote, bases, local if is_usable else None)
            self.class_numbers.add(info.number)

    def class_name(self, kind: type) -> ClassName:
        """A base, or a warning's category. Only an exception's class can be this side's own."""
        return (issubclass(kind, BaseException) and self.global_name(kind)) or self._describe(kind)

    def class_named(self, name: Any) -> type:
        found: type = self._proxy_class(name) if type(name) is int else self.find_global(*name)
        if type(name) is not int and not issubclass(found, BaseException):
            raise TypeError
        return found

    def keep_exports(self, numbers: Iterable[int]) -> None:
        """Let go of all this side's objects but its classes and these."""
        kept = {*numbers, *self._classes}
        self.exports = {number: value for number, value in self.exports.items() if number in kept}
        self._numbers = {key: number for key, number in self._numbers.items() if number in kept}

    def export(self, value: Any) -> int:
        if (number := self._numbers.get(id(value))) is None:
            number = self._numbers[id(value)] = next(self._counter)
        self.exports[number] = value
        return number

    def _describe(self, kind: type) -> int:
        if kind in standard_classes.NUMBERS:
            return standard_classes.NUMBERS[kind]
        if (number := self._numbers.get(id(kind))) is None:
            number = self._numbers[id(kind)] = next(self._counter)
        if number not in self._classes:
            info = describe(kind, number, self.class_name, private=self.private)
            self.new_types.append(info._replace(common_name=self.common.class_name(kind)))
            self._classes[number], self.methods[kind] = kind, frozenset(info.methods)
            if self.may_export(kind):
                self.exports[number] = kind
        return number

    def _class_ref(self, kind: type) -> Any:
        if (remote := remote_of(kind)) and remote.owner is self.owner:
            return kind
        if name := self.global_name(kind):
            return Ref("global", (self.export(kind), *name))
        return Ref("class", (self._describe(kind), kind.__name__))

    def _value_ref(self, value: Any) -> Ref | None:
        kind = type(value)
        name = self.common.is_provided(kind.__module__) and self.common.class_name(kind)
        if not (name and (form := provided_values.form_of(kind))):
            return None
        if (parts := provided_values.split(value, form, private=self.private)) is None:
            return None
        number = None if form is Form.TUPLE else self.export(value)
        return Ref("value", (*name, form.value, number, self._describe(kind), *parts))

    def _copied_class(self, module: str, name: str) -> Any:
        local = self.local_class(module, name) if self.common.is_provided(module) else None
        return local if provided_values.form_of(local) else None

    def _rng_ref(self, generator: np.random.Generator) -> Ref | None:
        if generator in self.rngs:
            return Ref("rng", (self.rngs.index(generator),))
        if not (self.private and rng.is_copied(generator)):
            return None
        self.rngs.append(generator)
        return Ref("rng", (len(self.rngs) - 1, rng.describe(generator)))

    def _proxy_class(self, number: int) -> type:
        if not isinstance(found := self.imports[number], ProxyClass):
            raise TypeError
        return found

    def class_remote(self, number: int) -> Remote:
        remote = remote_of(self._proxy_class(number))
        assert remote
        return remote

    def remember(self, value: Any, number: int) -> Any:
        """Note that this copy stands for one of the other side's objects."""
        self._copied[id(value)] = value, number
        return value

    def _exception(
        self, kind: type, number: int, args: Any, attributes: Any, text: str, cause: Any
    ) -> BaseException:
        if not issubclass(kind, BaseException):
            raise TypeError
        error = exceptions.rebuild(kind, args, attributes, text)
        if cause is not None:
            error.__cause__ = cause
        if (of_class := remote_of(kind)) and of_class.owner is self.owner:
            attach(error, Remote(self.owner, number, of_class.info))
            self.imports.setdefault(number, error)
        self.remember(error, number)
        return error


def _name(value: Any) -> str:
    return value.__name__ if issubclass(type(value), type) else type(value).__name__
