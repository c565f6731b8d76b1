"""Time in a browser, which has only a coarse wall clock."""

import time
from functools import cache

_PROBE_SECONDS = 0.05
_LEAST_SHARE = 0.2
"""An endless loop must still end soon, however busy the machine."""

now = time.perf_counter


def sleep(seconds: float, /) -> None:
    """Pyodide's own `sleep` spins too, but deaf to signals."""
    end = now() + seconds
    while now() < end:
        pass


@cache
def resolution() -> float:
    start = now()
    while (then := now()) == start:
        pass
    return min(then - start, 0.001)


def processor_share() -> float:
    """The part of the time for which this thread is running: while it is not, the clock jumps."""
    jump = 0.001 + 2 * resolution()
    running, start = 0.0, now()
    last = start
    while last - start < _PROBE_SECONDS:
        step = now() - last
        last += step
        running += step if step < jump else 0
    return max(_LEAST_SHARE, running / (last - start))
