"""Stands in for what suites expect of Python, where the sandbox, the browser or a newer version lacks it."""

import asyncio
import builtins
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import TestCase

import pytest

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


class _TimerLoop(asyncio.BaseEventLoop):
    """An event loop with no sockets, whose tasks can wait only for timers and each other."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> list[Any]:
        time.sleep(0.01 if timeout is None else timeout)
        return []

    def _process_events(self, events: list[Any]) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """Its work was done as it was submitted."""


@contextmanager
def usual_python() -> Iterator[pytest.MonkeyPatch]:
    """What the caller adds to the patch is undone with it."""
    running = asyncio._get_running_loop()  # Pyodide always has one.
    asyncio._set_running_loop(None)
    try:
        with pytest.MonkeyPatch.context() as patch:
            _fill_gaps(patch)
            yield patch
    finally:
        asyncio._set_running_loop(running)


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
    for module in (asyncio, asyncio.events):
        patch.setattr(module, "new_event_loop", _TimerLoop)
    # Pyodide has its own of each of these, which wait on JavaScript.
    patch.setattr(asyncio, "run", asyncio.runners.run)
    patch.setattr(asyncio, "sleep", asyncio.tasks.sleep)
