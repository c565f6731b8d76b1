"""Starts the judge for `grader grade` of one file before the command line has been parsed.

Most of that command's time goes to imports, and this lets the judge do its own meanwhile.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.runtimes.native.host_client import HostClient


@contextmanager
def early_judge(arguments: list[str]) -> Iterator["HostClient | None"]:
    """This only guesses what the arguments mean, so the command must check the judge's `sandbox`."""
    files = [each for each in arguments if each.endswith((".py", ".ipynb")) and os.path.isfile(each)]
    if arguments[:1] != ["grade"] or len(files) != 1:
        yield None
        return
    from grader.runtimes.native.host_client import HostClient

    judge = HostClient("--no-sandbox" not in arguments, None, warms_up=False)
    try:
        judge.start()
        yield judge
    finally:
        judge.stop()
