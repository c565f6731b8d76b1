"""Takes an exception apart, and makes an equal one without running its class's constructor."""

from contextlib import suppress
from functools import cache
from types import MemberDescriptorType
from typing import Any, NamedTuple

from grader.judge.wire.proxies import ProxyClass

MAX_TEXT = 100_000

Attributes = tuple[tuple[str, Any], ...]


class ExceptionParts(NamedTuple):
    kind: type
    args: tuple[Any, ...]
    attributes: Attributes
    text: str
    cause: BaseException | None


def parts_of(error: BaseException) -> ExceptionParts:
    return ExceptionParts(type(error), error.args, _attributes_of(error), text_of(error), error.__cause__)


def simplified(error: BaseException) -> BaseException:
    """One of the same class and text, for an exception whose parts cannot be sent."""
    base = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    simple: BaseException = base.__new__(type(error))  # type: ignore[call-overload]
    simple.args = (text_of(error),)
    return simple


def text_of(error: BaseException) -> str:
    try:
        return str.__str__(str(error))[:MAX_TEXT]
    except Exception:
        return ""


def _attributes_of(error: BaseException) -> Attributes:
    """Less `obj`, which an AttributeError holds only for the sake of its suggestion."""
    found = dict(vars(error))
    for base in type(error).__mro__:
        for name, member in vars(base).items():
            if type(member) is MemberDescriptorType and name != "obj":
                found[name] = getattr(error, name, None)
    return tuple(
        (name, value)
        for name, value in found.items()
        if (value is not None or name in vars(error)) and (name == "__notes__" or not name.startswith("__"))
    )


def rebuild(kind: Any, args: tuple[Any, ...], attributes: Attributes, text: str) -> BaseException:
    """`kind` is a library's class, or one from `proxies.make_class`."""
    error = _filled(kind, args, attributes)
    if not isinstance(kind, ProxyClass):
        if kind.__module__ == "builtins" or text_of(error) == text:
            return error
        # Its class works out the text from parts that did not cross.
        error = _filled(_with_fixed_text(kind), args, attributes)
    vars(error)["__text__"] = text
    return error


def _filled(kind: Any, args: tuple[Any, ...], attributes: Attributes) -> BaseException:
    error: BaseException = kind.__new__(kind, *args)
    error.args = args
    for name, value in attributes:
        if type(name) is not str:
            raise TypeError
        if (name == "__notes__" or not name.startswith("__")) and not hasattr(BaseException, name):
            with suppress(AttributeError):
                setattr(error, name, value)
    if isinstance(error, UnicodeDecodeError | UnicodeEncodeError | UnicodeTranslateError):
        # Their `__str__` reads `object[start]` with no checks.
        wanted = bytes if isinstance(error, UnicodeDecodeError) else str
        if error.start < 0 or type(error.object) is not wanted:
            error.start, error.object = 0, wanted()
    return error


@cache
def _with_fixed_text(kind: type) -> type:
    names = {"__module__": kind.__module__, "__str__": lambda error: vars(error)["__text__"]}
    return type(kind.__name__, (kind,), names)
