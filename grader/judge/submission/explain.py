"""Puts what went wrong inside a submission into words. Runs on the submission's side."""

import difflib
import inspect
import traceback
from collections.abc import Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any

from grader.judge.submission import syntax_errors
from grader.judge.submission.advice import advice_on
from grader.judge.submission.notebook import lines_of
from grader.judge.wire.error_info import (
    MAX_FRAMES,
    ErrorInfo,
    JudgeError,
    Kind,
    error_info_of,
    with_error_info,
)

_MAX_TEXT = 1000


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


def explain(error: BaseException, filename: str, code: str = "") -> ErrorInfo:
    """`code` is the file's text, for advice on a syntax error."""
    frames = own_frames(traceback.walk_tb(error.__traceback__), filename)
    if known := error_info_of(error):
        return known if known.kind is Kind.FORBIDDEN else known._replace(frames=frames)
    name, text = type(error).__name__, _text_of(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        return _syntax(error, code)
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
    if advice := advice_on(error, text):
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


def _syntax(error: SyntaxError, text: str) -> ErrorInfo:
    frames = ((error.lineno, "<module>"),) if error.lineno else ()
    # Markup may have been taken off the start of the line.
    line, parsed = "".join(lines_of(text)[(error.lineno or 1) - 1 :][:1]), (error.text or "").rstrip("\n")
    column = max(1, error.offset or 1) + (len(line) - len(parsed) if parsed and line.endswith(parsed) else 0)
    return ErrorInfo(Kind.SYNTAX, syntax_errors.describe(error, text), frames=frames, column=column)
