"""Runs a submission as a program."""

import builtins
import sys
from functools import partial
from types import CodeType
from typing import Any

from grader.judge.client.proxy import forwarder_of
from grader.judge.submission.loader import MemoryLoader
from grader.judge.submission.program import run_as_main

__tracebackhide__ = True


def run_program(solution: Any, stdin: str = "") -> str:
    """Run the file as `__main__`, with this text as its standard input, and return what it printed."""
    if not isinstance(stdin, str):
        raise TypeError(f"stdin must be a string, not {type(stdin).__name__}")
    if forwarder := forwarder_of(solution):
        return forwarder.run_program(solution, stdin)
    loader, built_in = solution.__loader__, {**vars(builtins), "exit": sys.exit, "quit": sys.exit}
    code: CodeType = loader.get_code(solution.__name__)
    run = loader.run_as_program if isinstance(loader, MemoryLoader) else partial(exec, code)
    return run_as_main(code.co_filename, run, built_in, stdin)
