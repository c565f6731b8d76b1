"""One test file, in a submission's process. Whatever that process says is checked for its form."""

from collections.abc import Callable
from typing import Any, TypeVar

from grader.judge.client.connection import Connection
from grader.judge.client.proxy import Forwarder
from grader.judge.client.remote_module import UNREADABLE
from grader.judge.shared.records import Collected, Outcome, Raised
from grader.judge.spec import HIDDEN, Spec
from grader.judge.wire.error_info import ErrorInfo, Kind, error_info_of
from grader.judge.wire.messages import Op, Request

T = TypeVar("T")


class RemoteTestFile:
    def __init__(self, spec: Spec, filename: str, connection: Connection) -> None:
        self._filename = filename
        self._sources = {name: text for name, text in spec["files"].items() if name in (HIDDEN, filename)}
        self._connection = connection
        self._forwarder: Forwarder | None = None
        self._collected: dict[str, Collected] | Raised = {}

    def collect(self) -> dict[str, Collected] | Raised:
        """The tests, or why the file did not import. Raises Ended if the submission does not load."""
        if (forwarder := self._connection.open()) is not self._forwarder:
            budget = self._connection.state.budget
            used = budget.test_used
            self._collected = self._ask(forwarder, Op.COLLECT, self._filename, self._sources, _checked_tests)
            self._forwarder, budget.test_used = forwarder, used
        return self._collected

    def run(self, test: str, cases: list[int]) -> list[Outcome]:
        """Up to the first case that fails. Raises Ended if the submission breaks a limit."""

        def checked(value: Any) -> list[Outcome]:
            outcomes = [Outcome.checked(outcome) for outcome in value[: len(cases)]]
            if len(outcomes) < len(cases) and not (outcomes and outcomes[-1].raised):
                raise TypeError
            return outcomes

        self.collect()
        return self._ask(self._connection.open(), Op.TEST, test, cases, checked)

    def _ask(self, forwarder: Forwarder, op: Op, name: str, argument: Any, check: Callable[[Any], T]) -> T:
        module = forwarder.module
        reply = module.request(Request(op, name=name, args=(argument,)), (), 1, sealed=True)
        if reply.error:
            raise module.close(error_info_of(reply.error) or ErrorInfo(Kind.CRASHED, UNREADABLE))
        try:
            if type(reply.results[0]) not in (list, tuple):
                raise TypeError
            return check(reply.results[0])
        except (TypeError, ValueError, OverflowError):
            raise module.close(ErrorInfo(Kind.CRASHED, UNREADABLE)) from None


def _checked_tests(value: Any) -> dict[str, Collected] | Raised:
    if type(value) is tuple:
        return Raised.checked(value)
    tests = [Collected(*test) for test in value]
    if any(type(test.id) is not str or type(test.cases) is not int for test in tests):
        raise TypeError
    return {test.id: test for test in tests}
