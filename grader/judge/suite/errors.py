"""What is raised when a problem's tests themselves are broken."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.judge.spec import HIDDEN, REFERENCE, SECRET

NO_TESTS = "this file has no tests; name each test function test_something"
WORTHLESS = "no test is worth any points"


class SuiteError(Exception):
    def __init__(self, file: str, line: int | None, text: str) -> None:
        super().__init__(f"{file}:{line or 1}: {text}")
        self.file = file


@contextmanager
def blaming(file: str, index: int | None = None, module: str = "solution") -> Iterator[None]:
    """Turn any exception into a SuiteError at the author's own line, or else at the line of this index."""
    try:
        yield
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:
        line = (index or 0) + 1
        places = [(frame.f_code.co_filename, at) for frame, at in traceback.walk_tb(error.__traceback__)]
        text = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
            text = error.msg
        for filename, at in places:
            if Path(filename).name in (HIDDEN, SECRET, REFERENCE):
                file, line = Path(filename).name, at
        if isinstance(error, ModuleNotFoundError) and error.name not in sys.stdlib_module_names:
            text += _import_advice(error.name, module)
        raise SuiteError(file, line, f"{type(error).__name__}: {text}") from None


def _import_advice(name: str | None, module: str) -> str:
    shared = "set `isolated = false` under [tests] in problem.toml"
    if name == module:
        return f". To import the submission, {shared}; or else take the `solution` fixture"
    return f'. Put a helper in provided/. If it is the submission, set `module = "{name}"`, and {shared}'
