"""The submission's table of objects, and its proxies for the test's functions and objects."""

import dataclasses
import importlib
import pathlib
from collections.abc import Callable
from functools import reduce
from types import MappingProxyType, ModuleType
from typing import Any, NoReturn

import numpy as np

from grader.judge.spec import Rules
from grader.judge.submission import explain
from grader.judge.wire import package_objects, rng
from grader.judge.wire.codec import Ref
from grader.judge.wire.common_modules import CommonModules
from grader.judge.wire.messages import DATACLASS_FIELDS, FUNCTION_NAMES, Op, Request
from grader.judge.wire.objects import ObjectTable
from grader.judge.wire.proxies import Remote, remote_of
from grader.judge.wire.type_info import is_data_class


class SubmissionObjects(ObjectTable):
    """`call_back` makes a request of the judge, and gives its result."""

    private = False

    def __init__(self, call_back: Callable[[Request], Any], rules: Rules) -> None:
        super().__init__(_References(self, call_back), CommonModules(rules))
        self.copied_objects: set[int] = set()
        """The ids of the objects that the open request has brought as copies."""

    def global_name(self, value: Any) -> list[str] | None:
        if name := is_data_class(value) and self.common.global_name(value):
            return [*name, next(base.__name__ for base in value.__mro__ if base.__module__ == "builtins")]
        return None

    def find_global(self, module: str, name: str, built_in: str = "") -> Any:
        return reduce(getattr, filter(None, name.split(".")), importlib.import_module(module))

    def local_class(self, module: str, name: str) -> Any:
        return self.find_global(module, name)

    def member(self, target: Any, name: str) -> Any:
        if name == "__dict__" and type(target) is ModuleType:
            return MappingProxyType(
                {key: value for key, value in vars(target).items() if key != "__builtins__"}
            )
        if name == DATACLASS_FIELDS and dataclasses.is_dataclass(target):
            return {field.name: field.init for field in dataclasses.fields(target)}
        try:
            return getattr(target, name)
        except AttributeError as error:
            if hasattr(type(target), name) or error.obj is not target or error.name != name:
                raise
            word = explain.wrong_kind if self.common.is_package(type(target).__module__) else explain.missing
            raise word(error, target, name) from None

    def resolve(self, ref: Ref) -> Any:
        if ref.kind == "path":
            kind, text, number = ref.parts
            return self.remember(getattr(pathlib, kind)(text), number)
        value = package_objects.loads(*ref.parts) if ref.kind == "pickle" else super().resolve(ref)
        if ref.kind == "pickle" or (ref.kind == "value" and dataclasses.is_dataclass(value)):
            self.copied_objects.add(id(value))
        return value

    def find_rng(self, index: int, description: list[Any]) -> np.random.Generator:
        if description:
            self.rngs[index:] = [rng.rebuild(*description[0])]
        return self.rngs[index]


class _References:
    """The judge enforces what may be done with these. The checks here only save a message."""

    def __init__(self, objects: ObjectTable, call_back: Callable[[Request], Any]) -> None:
        self._objects = objects
        self._call_back = call_back

    def get_attribute(self, proxy: Any, remote: Remote, name: str) -> Any:
        if name in remote.info.specials and not remote.is_class:
            return self._objects.method(proxy, remote, name)
        if name == DATACLASS_FIELDS and (common_name := remote.info.common_name):
            return getattr(self._objects.local_class(*common_name), name)
        if name.startswith("__") and name not in FUNCTION_NAMES:
            raise AttributeError(f"`{name}` is private to the test's {remote.type_name}")
        if name in remote.info.methods and not remote.is_class:
            return self._objects.method(proxy, remote, name)
        return self._call_back(Request(Op.GET, remote.address(proxy), name))

    def call_special(
        self, proxy: Any, remote: Remote, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if name == "__call__" and remote.origin:
            proxy, name = remote.origin
            remote = remote_of(proxy) or remote
        elif name == "__bool__" and remote.is_always_true:
            return True
        return self._call_back(Request(Op.CALL, remote.address(proxy), name, args, kwargs))

    def refuse(self, what: str) -> NoReturn:
        raise TypeError(f"Your code cannot {what}: it is the test's.")
