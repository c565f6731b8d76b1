"""Stands in for what suites expect of Python, where the sandbox, the browser or a newer version lacks it."""

import builtins
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import TestCase

import pytest

from grader.judge.submission.event_loop import usual_asyncio

_OLD_NAMES = {
    "assert_": "assertTrue",
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertAlmostEquals": "assertAlmostEqual",
    "assertNotAlmostEquals": "assertNotAlmostEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "assertNotRegexpMatches": "assertNotRegex",
}
"""Python 3.12 dropped these, and the browser's Python may be newer than the server's."""


@contextmanager
def usual_python() -> Iterator[pytest.MonkeyPatch]:
    """What the caller adds to the patch is undone with it."""
    with usual_asyncio(), pytest.MonkeyPatch.context() as patch:
        _fill_gaps(patch)
        yield patch


def _fill_gaps(patch: pytest.MonkeyPatch) -> None:
    for name in ("exit", "quit"):
        patch.setattr(builtins, name, sys.exit, raising=False)
    for old, new in _OLD_NAMES.items():
        patch.setattr(TestCase, old, getattr(TestCase, new), raising=False)
    if not hasattr(signal, "alarm"):  # In the browser, SIGALRM keeps the judge's own time limit.
        patch.setattr(signal, "alarm", lambda seconds: 0, raising=False)
        patch.setattr(signal, "setitimer", lambda *_: (0.0, 0.0), raising=False)
        patch.setattr(signal, "signal", lambda number, handler: signal.SIG_DFL)
    patch.setattr(os, "umask", lambda mask: 0o022)  # pyfakefs asks, and the sandbox refuses to tell.
