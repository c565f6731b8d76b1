"""Puts what went wrong inside a submission into words. Runs on the submission's side."""

import difflib
import inspect
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple

MAX_FRAMES = 8
_MAX_TEXT = 1000
_MAX_SUMMARY = 2000
_USUAL_IMPORTS = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math"}
_SYNTAX_ADVICE = {
    "“”‘’": "Replace curly quotes with straight ones.",
    "−–—": "Replace this dash with a plain minus sign.",
    "\xa0\u200b": "This invisible character often comes from copied text: retype the line.",
}


class ErrorInfo(NamedTuple):
    kind: str
    """One of: exception, signature, missing, refused, memory, changed, unsendable, syntax, timeout."""
    summary: str
    key: str = ""
    """What tells this trouble from others of its kind, however the code is written."""
    frames: tuple[tuple[int, str], ...] = ()
    types: tuple[str, ...] = ()
    """The built-in exception classes of which it is an instance."""
    column: int | None = None


class Refused(BaseException):
    """The submission tried something that it may not do. Its own `except Exception` does not catch this."""


class Reported(BaseException):
    """ErrorInfo that was noticed, not raised by the submission."""

    def __init__(self, trouble: ErrorInfo) -> None:
        self.trouble = trouble


def typed(items: Any, container: Any, item_type: type) -> Any:
    if type(items) is not container or any(type(item) is not item_type for item in items):
        raise TypeError
    return items


def checked_trouble(value: Any) -> ErrorInfo:
    """ErrorInfo as a reply gives it, which the judge cannot trust. Raises TypeError if it is malformed."""
    match value:
        case (str(kind), str(summary), str(key), tuple(frames), types, None | int() as column):
            lines = []
            for line, function in typed(frames[:MAX_FRAMES], tuple, tuple):
                if type(line) is int and type(function) is str:
                    lines.append((line, function[:200]))
            types = typed(types, tuple, str)[:20]
            column = column and max(1, min(column, 1 << 20))
            return ErrorInfo(kind[:20], summary[:_MAX_SUMMARY], key[:200], tuple(lines), types, column)
    raise TypeError


def own_frames(stack: Iterable[tuple[FrameType, int]], filename: str) -> tuple[tuple[int, str], ...]:
    """The submission's lines, outermost first, each once."""
    lines = [
        (line or 0, frame.f_code.co_name) for frame, line in stack if frame.f_code.co_filename == filename
    ]
    return tuple(reversed(dict.fromkeys(reversed(lines))))[-MAX_FRAMES:]


def explain(error: BaseException, filename: str) -> ErrorInfo:
    if isinstance(error, Reported):
        return error.trouble
    frames = own_frames(traceback.walk_tb(error.__traceback__), filename)
    name, text = type(error).__name__, _text_of(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        return _syntax(error)
    if isinstance(error, SystemExit):
        summary = (
            "Your code tried to end the program, with sys.exit(), exit() or quit(). Return a value instead."
        )
        return ErrorInfo("refused", summary, name, frames)
    if isinstance(error, Refused):
        return ErrorInfo("refused", text, name, frames)
    # With 32-bit addresses, NumPy refuses a huge array before it asks for the memory.
    if isinstance(error, MemoryError) or (isinstance(error, ValueError) and "array is too big" in text):
        return ErrorInfo("memory", text, frames=frames)
    types = tuple(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")
    summary = f"{name}: {text}" if text else name
    if advice := _advice(error):
        summary += f"\n{advice}"
    return ErrorInfo("exception", summary, types[0], frames, types)


def missing(owner: str, noun: str, name: str, names: Iterable[str]) -> Reported:
    summary = f"{owner} has no {noun} named `{name}`."
    for close in difflib.get_close_matches(name, [known for known in names if known[:2] != "__"], n=1):
        summary += f" It has `{close}`: check the spelling."
    return Reported(ErrorInfo("missing", summary, name, types=("AttributeError",)))


def wrong_signature(
    function: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Reported | None:
    """Says so if the function cannot take these arguments."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        own = f"{name}({', '.join(signature.parameters)})"
        summary = f"Your `{own}` cannot take this call: {error}. Keep the starter's signature."
        key = "self" if "self" in signature.parameters else str(len(signature.parameters))
        return Reported(ErrorInfo("signature", summary, key))
    return None


def changed_argument(function: Any, where: int | str) -> Reported:
    """`where` is the argument's position or keyword."""
    label = f"`{where}`"
    if isinstance(where, int):
        try:
            parameter = list(inspect.signature(function).parameters.values())[where]
            label = f"`{parameter.name}`"
        except (TypeError, ValueError, IndexError):
            label = f"number {where + 1}"
    summary = f"Your code changed its argument {label} in place. The caller still needs it: work on a copy."
    return Reported(ErrorInfo("changed", summary, str(where)))


def _text_of(error: BaseException) -> str:
    try:
        text = str(error)
    except BaseException:
        return ""
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "…"


def _syntax(error: SyntaxError) -> ErrorInfo:
    summary = f"{type(error).__name__}: {error.msg}"
    culprit = (error.text or "")[(error.offset or 1) - 1 :][:1]
    if isinstance(error, TabError):
        summary += "\nIndent every line with spaces only."
    for characters, advice in _SYNTAX_ADVICE.items():
        if culprit and culprit in characters:
            summary += f"\n{advice}"
    frames = ((error.lineno, "<module>"),) if error.lineno else ()
    return ErrorInfo("syntax", summary, frames=frames, column=max(1, error.offset or 1))


def _advice(error: BaseException) -> str | None:
    if isinstance(error, RecursionError):
        return "The recursion never ends, or goes too deep. Does every path reach a base case?"
    if isinstance(error, NotImplementedError):
        return "This part is still to be written."
    if isinstance(error, NameError) and error.name in _USUAL_IMPORTS:
        return f"Add `{_USUAL_IMPORTS[error.name]}` at the top of your file."
    if isinstance(error, PermissionError):
        return "A submission cannot use files, the network or other processes."
    return None
