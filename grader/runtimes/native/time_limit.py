"""Stops an author's code that never ends, and keeps the line at which it stopped or crashed."""

import faulthandler
import re
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_GRACE_SECONDS = 3
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in ', re.MULTILINE)


class TookTooLong(BaseException):
    """The author's own `except Exception` does not catch this."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises at the line that is running. Waiting for a processor does not count.

    Code that catches the exception, or stays inside C, ends the process a little later.
    """

    def look(_signal: int, _frame: object) -> None:
        overdue = time.monotonic() - start - (_waited_for_processor() - waited) - seconds
        if overdue > _GRACE_SECONDS:
            signal.raise_signal(signal.SIGPROF)
        if overdue > 0:
            raise TookTooLong(f"this has run for {seconds} s. Is there a loop or a wait that never ends?")

    start, waited = time.monotonic(), _waited_for_processor()
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.5)
    try:
        with processor_limit(seconds + _GRACE_SECONDS):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    """Ends the process once it has used this much more processor time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def write_last_stack(fd: int) -> None:
    """From now on, write the stack to this file if the process crashes or a limit ends it."""
    faulthandler.enable(fd, all_threads=False)
    faulthandler.register(signal.SIGPROF, fd, all_threads=False, chain=True)


def read_last_stack(text: str) -> list[tuple[str, int]]:
    """Each frame's file and line, innermost first."""
    return [(file, int(line)) for file, line in _FRAME.findall(text)]


def _waited_for_processor() -> float:
    try:
        return int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0
