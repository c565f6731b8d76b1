"""One submission, as the tests meet it. After a time-out or a crash, the next test loads it afresh."""

from collections.abc import Callable
from typing import Any

from grader.judge.client.channel import Channel
from grader.judge.client.proxy import Forwarder, LeftOut
from grader.judge.client.remote_module import Reply
from grader.judge.client.state import RunState
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind
from grader.judge.wire.messages import Op, Request

__tracebackhide__ = True


class Connection:
    def __init__(
        self, code: str, open_channel: Callable[[], Channel], state: RunState, left_out: LeftOut = ()
    ) -> None:
        self._left_out = left_out
        self.code = code
        self.state = state
        self.load_seconds = 0.0
        self._open_channel = open_channel
        self._forwarder: Forwarder | None = None
        self._solution: Any = None

    def open(self) -> Forwarder:
        """Raises Ended if the code does not load."""
        if self._forwarder is None or self._forwarder.module.ended:
            budget, used = self.state.budget, self.state.budget.test_used
            self._forwarder = Forwarder(self._open_channel(), self.state)
            self.state.log.start_module()
            try:
                self._solution, self.load_seconds = self._forwarder.load(self.code, self._left_out)
            except BaseException:
                self.close()
                raise
            budget.test_used = used
        return self._forwarder

    def start_case(self) -> Any:
        """Let go of the objects that the submission has returned, and give the `solution` fixture."""
        self.state.start_case()
        self.open().start_case()
        return self._solution

    def take_lost_write(self) -> bool:
        return bool(self._forwarder and self._forwarder.module.endpoint.take_lost_write())

    def ask(self, op: Op, *args: Any) -> Reply:
        """Make a request that is no part of a test. Raises Ended, but gives the submission's exception."""
        reply = self.open().module.request(Request(op, args=args), ["<script>"], 1)
        if isinstance(reply.error, JudgeError):
            raise reply.error
        return reply

    def close(self) -> None:
        if self._forwarder:
            self._forwarder.module.close(ErrorInfo(Kind.CRASHED, "The test is over."))
