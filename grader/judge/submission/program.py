"""Runs a file as `python solution.py < input` would, and gives what it printed."""

import decimal
import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, Self

from grader.judge.provided import OwnModules
from grader.judge.submission import explain
from grader.judge.submission.loader import Run
from grader.judge.submission.threads import InlineThreads
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind, with_error_info
from grader.judge.wire.output import MAX_HEARD

_STANDARD_FILES = {0: "stdin", "/dev/stdin": "stdin", 1: "stdout", "/dev/stdout": "stdout"}


class _Input(io.TextIOWrapper):
    def __init__(self, text: str) -> None:
        super().__init__(io.BytesIO(text.encode(errors="surrogateescape")), "utf-8")
        self.was_read_past_end = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = super().readline(size)
        self.was_read_past_end |= not line
        return line

    def __iter__(self) -> Self:  # type: ignore[override]
        return self

    def __next__(self) -> str:  # type: ignore[override]
        """A loop is meant to reach the end."""
        if line := super().readline():
            return line
        raise StopIteration


class _Output(io.RawIOBase):
    """Also passes the text on, so that the student sees it even if the program never ends."""

    def __init__(self, echo: Any) -> None:
        self.data = bytearray()
        self._echo = echo

    def write(self, data: Any, /) -> int:
        self.data += data
        if len(self.data) > MAX_HEARD:
            summary = f"Your program printed more than {MAX_HEARD // 10**6} MB. Does a loop never end?"
            raise JudgeError(ErrorInfo(Kind.REFUSED, summary, "Output"))
        self._echo.write(str(data, "utf-8", "replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, whichever of its wrappers is closed."""


def run_as_main(
    filename: str, run: Run, built_in: dict[str, Any], stdin: str, provided: Iterable[str] = ()
) -> str:
    """Each run has a new module, and imports the `provided` modules anew."""
    source, output = _Input(stdin), _Output(sys.stdout)
    stdout = io.TextIOWrapper(output, "utf-8", "backslashreplace", "\n", write_through=True)  # type: ignore[type-var]
    streams: dict[str, Any] = {"stdin": source, "stdout": stdout}

    def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if type(file) in (int, str) and (name := _STANDARD_FILES.get(file)):
            return streams[name].buffer if "b" in mode else streams[name]
        return built_in["open"](file, mode, *args, **kwargs)

    module = ModuleType("__main__")
    vars(module).update(__builtins__={**built_in, "open": open_file}, __file__=os.path.abspath(filename))
    outer = sys.stdin, sys.stdout, sys.argv, sys.modules["__main__"], sys.getrecursionlimit()
    sys.stdin, sys.stdout, sys.argv, sys.modules["__main__"] = source, stdout, [filename], module
    try:
        threads = InlineThreads(raises=True)
        with OwnModules(provided).in_use(), _own_library_state(), threads.in_use():
            run(vars(module))
            threads.finish()
    except SystemExit as error:
        if error.code not in (None, 0):
            summary = f"Your program ended with an error: sys.exit({error.code!r:.200})."
            raise with_error_info(error, ErrorInfo(Kind.EXCEPTION, summary, "SystemExit")) from None
    except JudgeError as error:
        if source.was_read_past_end:
            error.info = _past_the_end(error, stdin, filename)
        raise
    except Exception as error:
        if source.was_read_past_end:
            with_error_info(error, _past_the_end(error, stdin, filename))
        raise
    finally:
        with suppress(Exception):
            sys.stdout.flush()  # The program may have put a buffer of its own there.
        sys.stdin, sys.stdout, sys.argv, sys.modules["__main__"], depth = outer
        sys.setrecursionlimit(depth)
    return output.data.decode(errors="replace")


@contextmanager
def _own_library_state() -> Iterator[None]:
    """What a program sets up in the standard library must not reach the next run, in the same process."""
    handlers, level = logging.root.handlers, logging.root.level
    logging.root.handlers = []
    try:
        with decimal.localcontext():
            yield
    finally:
        logging.root.handlers = handlers
        logging.root.setLevel(level)
        if fileinput := sys.modules.get("fileinput"):
            fileinput.close()


def _past_the_end(error: BaseException, stdin: str, filename: str) -> ErrorInfo:
    info = explain.explain(error, filename)
    count = len(io.StringIO(stdin, newline=None).readlines())
    size = f"has only {count} line{'s' * (count > 1)}" if count else "is empty"
    sentence = f"Your program read past the end of the input, which {size}."
    if isinstance(error, EOFError):
        return info._replace(summary=f"{sentence} Does it call input() once too often?")
    if isinstance(error, JudgeError):
        return info._replace(summary=f"{sentence} It went on all the same.\n{info.summary}")
    return info._replace(summary=f"{info.summary}\n{sentence} There, readline() gives an empty string.")
