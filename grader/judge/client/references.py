"""The judge's table of objects: what a test may send, and what it accepts from a submission."""

import builtins
from functools import cache
from pathlib import PurePath
from typing import Any

from grader.judge.client import access
from grader.judge.client.provided_members import shared_private_members
from grader.judge.client.state import RunState
from grader.judge.wire import package_objects
from grader.judge.wire.codec import Ref, Unsendable
from grader.judge.wire.common_modules import CommonModules, is_library
from grader.judge.wire.exceptions import ExceptionParts, parts_of
from grader.judge.wire.messages import FUNCTION_NAMES
from grader.judge.wire.objects import ObjectTable
from grader.judge.wire.proxies import Owner, remote_of
from grader.judge.wire.type_info import OPERATORS, TypeInfo, is_data_class

__tracebackhide__ = True

_STOP_THE_JUDGE = (KeyboardInterrupt, GeneratorExit)
_WORTH_SEALING = (OPERATORS - {"__hash__"}) | {"__call__", "__len__", "__iter__", "__next__", "__getitem__"}


class Private(AttributeError):
    """The submission asked for a member that it may not have."""


class JudgeObjects(ObjectTable):
    private = True

    def __init__(self, owner: Owner, state: RunState) -> None:
        super().__init__(owner, CommonModules(state.rules))
        self.sealing = False
        """Whether the message being read should hold only data."""
        self.objects_read = 0
        self._trust = state.trust
        self._writes_back = state.may_change_arguments
        self._sealed: dict[int, Any] = {}
        self._folder = state.rules.get("folder")

    def global_name(self, value: Any) -> list[str] | None:
        return self.common.global_name(value)

    def find_global(self, module: str, name: str, built_in: str = "") -> Any:
        """Nothing is imported for a submission. A test that names a class has imported its module."""
        found = self.common.loaded(module, name)
        if not is_data_class(found):
            return _stand_in(name[:80], built_in)
        return _stand_in(name, "BaseException") if issubclass(found, _STOP_THE_JUDGE) else found

    def local_class(self, module: str, name: str) -> Any:
        found = None if is_library(module) else self.common.loaded(module, name)
        return found if issubclass(type(found), type) else None

    def member(self, target: Any, name: str) -> Any:
        if not (self.may_use(target) and self._is_open(target, name, writing=False)):
            raise Private(f"`{name}` is private to the test's {type(target).__name__}")
        return getattr(target, name)

    def may_write(self, target: Any, name: Any) -> bool:
        is_open = type(name) is str and self._is_open(target, name, writing=True)
        return is_open and access.holds_data(target, name)

    def _is_open(self, target: Any, name: str, *, writing: bool) -> bool:
        if not name.startswith("_") or (name in FUNCTION_NAMES and not writing):
            return access.may_read(target, name)
        is_provided = any(self.common.is_provided(base.__module__) for base in type(target).__mro__)
        return bool(is_provided and self._folder and (name, writing) in shared_private_members(self._folder))

    def may_use(self, target: Any) -> bool:
        """What was sent as a copy or by name has a number only so that it can come back."""
        if id(target) not in self._numbers and not self.is_unnumbered(target):
            return False
        if isinstance(target, BaseException):  # Its own class may have methods, but a check's text is secret.
            return self.may_export(type(target)) and not isinstance(target, AssertionError)
        name = self.global_name(target)
        is_copy = (
            isinstance(target, PurePath)
            or remote_of(target)
            or (name and not self.common.is_provided(name[0]))
        )
        return not is_copy and self.may_export(target)

    def may_export(self, value: Any) -> bool:
        kind = value if issubclass(type(value), type) else type(value)
        return access.may_have(value) and not self.common.is_package(kind.__module__)

    def may_pass_for_local(self, info: TypeInfo, local: type) -> bool:
        return local.__name__ == info.name and info.name in self._trust.classes

    def is_trusted(self, info: TypeInfo, bases: list[type]) -> bool:
        if self._trust.believes_class(info.name):
            return True
        return "own operators" not in info.flags and any(
            remote.trusted and not remote.info.builtin for remote in filter(None, map(remote_of, bases))
        )

    def exception_parts(self, error: BaseException) -> ExceptionParts:
        """A failed check's text holds what the test expects."""
        kind = next(base for base in type(error).__mro__ if not access.is_closed_class(base))
        if kind is not type(error) or isinstance(error, AssertionError):
            return ExceptionParts(kind, (), (), "", None)
        parts = parts_of(error)
        return parts._replace(
            attributes=tuple(pair for pair in parts.attributes if not pair[0].startswith("_"))
        )

    def refer(self, value: Any) -> Any:
        if issubclass(type(value), PurePath) and is_library(type(value).__module__):
            return Ref("path", (type(value).__name__, str(value), self.export(value)))
        if self._is_package_object(value):
            if self._writes_back:
                kind = type(value).__name__
                raise Unsendable(f"a {kind} with `may_change_arguments`, since its changes cannot come back")
            return Ref("pickle", package_objects.dumps(value, self.common))
        return super().refer(value)

    def resolve(self, ref: Ref) -> Any:
        value = super().resolve(ref)
        if ref.kind == "yours" and self._trust.learning and not is_library(type(value).__module__):
            # Where the reference hands back a test's object, other right code may make a new one.
            self.objects_read += 1
            self._trust.believes_class(type(value).__name__)
        return value

    def _is_package_object(self, value: Any) -> bool:
        kind = type(value)
        is_other = issubclass(kind, type | BaseException) or remote_of(value)
        return self.common.is_package(kind.__module__) and not is_other

    def proxy(self, number: int | None, kind: int, value: Any = None) -> Any:
        """Where data was expected, an object gets a second proxy, which forwards no operators."""
        self.objects_read += 1
        if not self.sealing or _WORTH_SEALING.isdisjoint(self.class_remote(kind).info.specials):
            return super().proxy(number, kind, value)
        if number in self._sealed:
            return self._sealed[number]
        sealed = self.new_proxy(number, kind, value)
        if remote := remote_of(sealed):
            remote.trusted, remote.sealed = False, True
        if number is not None:
            self._sealed[number] = sealed
        return sealed

    def release_proxies(self, kept: set[int]) -> bool:
        """Give up all the submission's objects but its classes and these. False if there were none."""
        released = bool(self._copied)
        self._copied.clear()
        for table in (self.imports, self._sealed):
            for number in table.keys() - kept - self.class_numbers:
                if remote := remote_of(table.pop(number)):
                    remote.released = released = True
        return released


@cache
def _stand_in(name: str, built_in: str) -> type:
    """For an exception's class that the judge does not have, or that would stop the judge itself."""
    base = vars(builtins)[built_in]
    if not issubclass(base, BaseException):
        raise TypeError
    return type(name, (BaseException if issubclass(base, _STOP_THE_JUDGE) else base,), {})
