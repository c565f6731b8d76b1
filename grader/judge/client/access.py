"""Which of a test's objects a submission may have, and which of their members it may use."""

import functools
import string
import sys
from collections import UserString
from types import CellType, CodeType, FrameType, MethodType, ModuleType
from typing import Any
from unittest import TestCase

from grader.judge.wire.common_modules import TEST_FRAMEWORKS, is_library
from grader.judge.wire.messages import FUNCTION_NAMES

_CLOSED_TYPES = (FrameType, CodeType, CellType, ModuleType, TestCase, string.Formatter)
_CLOSED_PACKAGES = {"grader", *TEST_FRAMEWORKS, "ctypes", "_ctypes", "_cffi_backend"}
_CLOSED_MEMBERS: dict[type, tuple[str, ...]] = {
    functools.partial: ("func", "args", "keywords"),
    AttributeError: ("obj",),
    # A format string can read any attribute of the arguments.
    str: ("format", "format_map"),
    UserString: ("format", "format_map"),
}


def is_closed_class(kind: type) -> bool:
    """Whether its objects lead into the judge."""
    return issubclass(kind, _CLOSED_TYPES) or any(
        str(base.__module__).partition(".")[0] in _CLOSED_PACKAGES for base in kind.__mro__
    )


def may_have(value: Any) -> bool:
    """A library's class is never given by reference, since the submission could call it in the judge."""
    if issubclass(type(value), type):
        return not (is_closed_class(value) or is_library(value.__module__))
    return not is_closed_class(type(value))


def may_read(target: Any, name: str) -> bool:
    if name.startswith("_"):
        return name in FUNCTION_NAMES and callable(target) and not isinstance(target, type)
    if any(isinstance(target, kind) and name in names for kind, names in _CLOSED_MEMBERS.items()):
        return False
    # With a mock's own members a submission could forge the record of its calls.
    mock = sys.modules.get("unittest.mock")
    return not (mock and isinstance(target, mock.NonCallableMock) and name in _mock_members(mock))


def may_print(target: Any) -> bool:
    """False where Python's own text for it would show private members."""
    if isinstance(target, functools.partial | MethodType):
        return False
    return not any(name.startswith("_") for name in getattr(type(target), "__dataclass_fields__", ()))


def holds_data(target: Any, name: str) -> bool:
    """Only data may be set: a test may go on to use its classes and methods to work out what it expects."""
    return not isinstance(target, type | MethodType) and not callable(getattr(type(target), name, None))


@functools.cache
def _mock_members(mock: ModuleType) -> frozenset[str]:
    return frozenset({*dir(mock.Mock), *dir(mock.AsyncMock), "method_calls"})
