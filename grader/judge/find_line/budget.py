"""How long a search may go on."""

from time import monotonic, process_time

SECONDS = 8.0
"""With the runtime's own work and a last candidate, a search then ends within 10 s."""


class OutOfTime(KeyboardInterrupt):
    """No test catches a KeyboardInterrupt, so a runtime's timer may raise this at any point."""


class Budget:
    """Processor time, so that a search does the same work on a busy machine, up to a deadline in real time.

    `shares_process` says that candidates run in the judge's process, whose clock then counts them.
    """

    def __init__(self, real_seconds: float = SECONDS, *, shares_process: bool = False) -> None:
        self._real_seconds = real_seconds
        self._shares_process = shares_process
        self._started, self._judge_started = monotonic(), process_time()
        self._candidates = 0.0

    def charge(self, seconds: float) -> None:
        self._candidates += 0 if self._shares_process else seconds

    def processor_seconds(self) -> float:
        return process_time() - self._judge_started + self._candidates

    def spent(self) -> float:
        """From 0 to 1, and then beyond."""
        return max(self.processor_seconds() / SECONDS, (monotonic() - self._started) / self._real_seconds)

    def check(self) -> None:
        if self.spent() >= 1:
            raise OutOfTime
