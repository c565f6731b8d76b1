"""A submission's process that takes one candidate after another."""

import inspect

from grader.judge.client.channel import Channel, Serve, Stopped
from grader.judge.find_line import submission_side
from grader.judge.find_line.budget import Budget
from grader.judge.wire.messages import Notes, Op, Request
from grader.judge.wire.writer import Writer

HELPER = "__import__('sys').modules['_find_line']"
"""Source that gives `submission_side.py` there."""
_INSTALL = f"""
{HELPER} = __import__('types').ModuleType('_find_line')
exec({inspect.getsource(submission_side)!r}, vars({HELPER}))
"""
_HELPER_SECONDS = 2


class ReusedProcess:
    """A channel that outlasts the connections that use it, until a candidate has to be stopped."""

    def __init__(self, channel: Channel, budget: Budget) -> None:
        self.shortest_timing = channel.shortest_timing
        self.is_alive = True
        self.loads = 0
        self._channel = channel
        self._budget = budget
        self.execute(_INSTALL)

    def exchange(
        self, request: bytes, seconds: float, serve: Serve, *, timed: bool = False
    ) -> tuple[bytes, float]:
        try:
            reply, used = self._channel.exchange(request, seconds, serve, timed=timed)
        except BaseException as error:
            self._budget.charge(min(error.used, seconds) if isinstance(error, Stopped) else 0)
            self.end()
            raise
        self._budget.charge(used)
        return reply, used

    def execute(self, source: str) -> None:
        writer = Writer()
        request = writer.finish(writer.pack_all(Request(Op.EXECUTE, args=(source,)).values()), Notes())
        self.exchange(request, _HELPER_SECONDS, _refuse_callback)

    def close(self) -> None:
        """Loading the next candidate gives it a new module."""

    def end(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self._channel.close()


def _refuse_callback(_message: bytes, _used: float) -> tuple[bytes, float]:
    raise Stopped("crashed")
