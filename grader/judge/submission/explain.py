"""Puts what went wrong inside a submission into words. Runs on the submission's side."""

import difflib
import inspect
import traceback
from collections.abc import Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any

from grader.judge.wire.error_info import (
    MAX_FRAMES,
    ErrorInfo,
    JudgeError,
    Kind,
    error_info_of,
    with_error_info,
)

_MAX_TEXT = 1000
_USUAL_IMPORTS = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math"}
_SYNTAX_ADVICE = {
    "“”‘’": "Replace curly quotes with straight ones.",
    "−–—": "Replace this dash with a plain minus sign.",
    "\xa0\u200b": "This invisible character often comes from copied text: retype the line.",
}


class Refused(JudgeError):
    """The submission tried something that it may not do."""

    def __init__(self, summary: str) -> None:
        super().__init__(ErrorInfo(Kind.REFUSED, summary, "Refused"))


def own_frames(stack: Iterable[tuple[FrameType, int]], filename: str) -> tuple[tuple[int, str], ...]:
    """The submission's lines, outermost first, each once."""
    lines = [
        (line or 0, frame.f_code.co_name) for frame, line in stack if frame.f_code.co_filename == filename
    ]
    return tuple(reversed(dict.fromkeys(reversed(lines))))[-MAX_FRAMES:]


def explain(error: BaseException, filename: str) -> ErrorInfo:
    frames = own_frames(traceback.walk_tb(error.__traceback__), filename)
    if known := error_info_of(error):
        return known if known.kind is Kind.FORBIDDEN else known._replace(frames=frames)
    name, text = type(error).__name__, _text_of(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        return _syntax(error)
    if isinstance(error, SystemExit):
        summary = (
            "Your code tried to end the program, with sys.exit(), exit() or quit(). Return a value instead."
        )
        return ErrorInfo(Kind.REFUSED, summary, name, frames)
    # With 32-bit addresses, NumPy refuses a huge array before it asks for the memory.
    if isinstance(error, MemoryError) or (isinstance(error, ValueError) and "array is too big" in text):
        return ErrorInfo(Kind.MEMORY, text, frames=frames)
    built_in = next(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")
    summary = f"{name}: {text}" if text else name
    if advice := _advice(error):
        summary += f"\n{advice}"
    return ErrorInfo(Kind.EXCEPTION, summary, built_in, frames)


def missing(error: AttributeError, target: Any, name: str) -> AttributeError:
    if isinstance(target, ModuleType):
        summary = f"Your code has no function or class named `{name}`."
    else:
        owner = target if isinstance(target, type) else type(target)
        summary = f"Your {owner.__name__} has no method or attribute named `{name}`."
    names = [] if name.startswith("__") else [known for known in dir(target) if not known.startswith("__")]
    for close in difflib.get_close_matches(name, names, n=1):
        summary += f" It has `{close}`: check the spelling."
    return with_error_info(error, ErrorInfo(Kind.MISSING, summary, name))


def wrong_kind(error: AttributeError, target: Any, name: str) -> AttributeError:
    """For a library's object, which the student cannot give the attribute."""
    summary = (
        f"Your code gave a {type(target).__name__}, which has no `{name}`. "
        "Check what type the statement asks for."
    )
    return with_error_info(error, ErrorInfo(Kind.MISSING, summary, name))


def wrong_signature(
    function: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]
) -> ErrorInfo | None:
    """Says so if the function cannot take these arguments."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError, AttributeError):  # A function of the test's keeps its code private.
        return None
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        own = f"{name}({', '.join(signature.parameters)})"
        summary = f"Your `{own}` cannot take this call: {error}. Keep the starter's signature."
        key = "self" if "self" in signature.parameters else str(len(signature.parameters))
        return ErrorInfo(Kind.SIGNATURE, summary, key)
    return None


def changed_argument(function: Any, where: int | str) -> JudgeError:
    """`where` is the argument's position or keyword."""
    label = f"`{where}`"
    if isinstance(where, int):
        try:
            parameter = list(inspect.signature(function).parameters.values())[where]
            label = f"`{parameter.name}`"
        except (TypeError, ValueError, AttributeError, IndexError):
            label = f"number {where + 1}"
    summary = f"Your code changed its argument {label} in place. The caller still needs it: work on a copy."
    return JudgeError(ErrorInfo(Kind.CHANGED_ARGUMENT, summary, str(where)))


def unsendable(error: Exception, verb: str = "returned") -> ErrorInfo:
    return ErrorInfo(Kind.UNSENDABLE, f"Your code {verb} {error}.")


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
    return ErrorInfo(Kind.SYNTAX, summary, frames=frames, column=max(1, error.offset or 1))


def _raised_in(error: BaseException) -> str | None:
    """The name of the module."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return frames[-1].f_globals.get("__name__") if frames else None


def _advice(error: BaseException) -> str | None:
    if isinstance(error, RecursionError):
        return "The recursion never ends, or goes too deep. Does every path reach a base case?"
    if isinstance(error, NotImplementedError):
        return "This part is still to be written."
    if isinstance(error, NameError) and error.name in _USUAL_IMPORTS:
        return f"Add `{_USUAL_IMPORTS[error.name]}` at the top of your file."
    if isinstance(error, StopIteration) and _raised_in(error) == "unittest.mock":
        return "Your code asked for more than the test has to give. Does it call input() once too often?"
    if isinstance(error, RuntimeError) and "start new thread" in str(error):
        return "A function that the tests call cannot start threads. Do the work directly."
    if isinstance(error, PermissionError):
        return (
            "A submission can read only the provided files. It cannot write, or use the network or processes."
        )
    return None
