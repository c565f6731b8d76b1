"""Stops an author's code that never ends, while a host imports it."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class TookTooLong(BaseException):
    """The author's own `except Exception` does not catch this."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises at the line that is running. Waiting for a processor does not count."""

    def look(_signal: int, _frame: object) -> None:
        if time.monotonic() - start - (_waited_for_processor() - waited) > seconds:
            raise TookTooLong(f"this has run for {seconds} s. Is there a loop or a wait that never ends?")

    start, waited = time.monotonic(), _waited_for_processor()
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _waited_for_processor() -> float:
    try:
        return int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0
