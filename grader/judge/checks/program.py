"""Runs a submission as a program."""

import builtins
import sys
from types import CodeType
from typing import Any

from grader.judge.client.proxy import forwarder_of
from grader.judge.submission.program import run_as_main

__tracebackhide__ = True


def run_program(solution: Any, stdin: str = "") -> str:
    """Run the file as `__main__`, with this text as its standard input, and return what it printed."""
    if not isinstance(stdin, str):
        raise TypeError(f"stdin must be a string, not {type(stdin).__name__}")
    if forwarder := forwarder_of(solution):
        return forwarder.run_program(solution, stdin)
    code: CodeType = solution.__loader__.get_code(solution.__name__)
    return run_as_main(code, {**vars(builtins), "exit": sys.exit, "quit": sys.exit}, stdin)
