"""Runs candidates on hidden tests, one after another in the same process for as long as it lasts."""

import ast
import copy
import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grader.judge.client.channel import Channel, Serve, Stopped
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.feedback.failure import Failure
from grader.judge.find_line import submission_side
from grader.judge.find_line.budget import Budget
from grader.judge.find_line.observation import HELPER
from grader.judge.grading import AnySuite, Runner
from grader.judge.report import TestInfo
from grader.judge.shared.importer import own_modules
from grader.judge.shared.runner import SharedRunner
from grader.judge.shared.suite import SharedSuite
from grader.judge.spec import HIDDEN, Profile, Rules
from grader.judge.submission.environment import MODULE_NAME
from grader.judge.suite.run_test import IsolatedRunner
from grader.judge.wire.messages import Notes, Op, Request
from grader.judge.wire.writer import Writer

_HELPER = f"__import__('sys').modules['{HELPER}']"
_INSTALL = f"""
import sys, types
sys.modules['{HELPER}'] = types.ModuleType('{HELPER}')
exec({inspect.getsource(submission_side)!r}, vars({_HELPER}))
"""
_HELPER_SECONDS = 2
_MOST_IMPORT_SECONDS = 0.3
_LOADS_PER_SESSION = 100
"""Pytest keeps the fixtures of every collection, and so gets slower."""


class Step(NamedTuple):
    test: TestInfo
    only: tuple[int, int] | None = None
    """The numbers of one case and one example, to run in place of them all."""


class Miss(NamedTuple):
    """A step that failed. Its `only` says where."""

    step: Step
    failure: Failure


class _ReusedProcess:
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


class Trials:
    def __init__(
        self, suite: AnySuite, profile: Profile, open_channel: Callable[[], Channel], budget: Budget
    ) -> None:
        self.seconds = 0.0
        """The time that the last candidate was charged."""
        self.seen: object = None
        """What the helper saw of it, if it was observed."""
        self._suite = suite
        self._profile = profile
        self._open_channel = open_channel
        self._budget = budget
        self._process: _ReusedProcess | None = None
        self._import_seconds: float | None = None
        """What a new process may need for the code's imports: the time of the very first run."""
        self._smaller_suites: dict[frozenset[str], SharedSuite] = {}
        self._rules = suite.spec.get("rules", {})
        self._most_loads = _most_loads(self._rules)
        self.tests = self._runner(suite, self._connect("", 0)).tests
        """The hidden tests, in the order in which they run. No other is ever run."""

    def run(
        self, code: str, steps: Sequence[Step], seconds: float, *, stop: bool = True, observe: bool = False
    ) -> list[Miss]:
        """Load the code and run the steps, each within `seconds`. With `stop`, only up to the first miss."""
        misses = []
        with self._loaded(code, steps, seconds) as runner:
            for test, only in steps:
                self._budget.check()
                if isinstance(runner, IsolatedRunner):
                    run = runner.run(test, shrink=False, only=only)
                else:
                    run = runner.run(test, shrink=False)
                if run.first:
                    misses.append(Miss(Step(test, (run.case, run.example)), run.first))
                    if stop:
                        break
            self.seen = self._take_seen(runner.connection) if observe else None
        return misses

    def close(self) -> None:
        if self._process:
            self._process.end()

    @contextmanager
    def _loaded(self, code: str, steps: Sequence[Step], seconds: float) -> Iterator[Runner]:
        if not self._has_process():
            seconds += self._import_seconds or 0
        connection = self._connect(code, min(seconds, self._suite.spec["cpu_seconds"]))
        try:
            yield self._runner(self._suite_for(steps), connection)
        finally:
            self.seconds = connection.state.budget.total_used
            if self._import_seconds is None:
                self._import_seconds = min(self.seconds, _MOST_IMPORT_SECONDS)
            connection.close()

    def _connect(self, code: str, seconds: float) -> Connection:
        trust = Trust(self._profile)
        trust.test_seconds = min(trust.test_seconds, 2 * seconds)
        return Connection(
            code, self._channel, RunState.for_spec(self._suite.spec, TimeBudget(seconds), trust)
        )

    def _runner(self, suite: AnySuite, connection: Connection) -> Runner:
        if isinstance(suite, SharedSuite):
            return SharedRunner(suite, connection, secret=False)
        return IsolatedRunner(suite, connection, secret=False)

    def _has_process(self) -> bool:
        """Whether the last candidate's can take another."""
        return bool(self._process and self._process.is_alive and self._process.loads < self._most_loads)

    def _channel(self) -> Channel:
        if self._process is None or not self._has_process():
            self.close()
            self._process = _ReusedProcess(self._open_channel(), self._budget)
        rules = self._rules
        if rules.get("shared"):
            modules = [MODULE_NAME, *own_modules(rules), *rules.get("provided_modules", ())]
            self._process.execute(f"{_HELPER}.forget_shared_tests({modules!r})")
        self._process.loads += 1
        return self._process

    def _take_seen(self, connection: Connection) -> object:
        connection.state.budget.start_test()
        try:
            return next(iter(connection.ask(Op.EVALUATE, f"{_HELPER}.take_seen()").results), None)
        except Ended:
            return None

    def _suite_for(self, steps: Sequence[Step]) -> AnySuite:
        """Shared tests are collected for each candidate, so the others are taken out of the file."""
        if not isinstance(suite := self._suite, SharedSuite):
            return suite
        names = frozenset(step.test.id.rpartition("::")[2] for step in steps)
        if names not in self._smaller_suites:
            smaller = self._smaller_suites[names] = copy.copy(suite)
            smaller.spec = {**suite.spec, "files": {HIDDEN: _with_only(names, suite.spec["files"][HIDDEN])}}
        return self._smaller_suites[names]


def _most_loads(rules: Rules) -> float:
    """How many candidates one process can take."""
    if not rules.get("shared"):
        return math.inf
    # Each of these adds a plugin to pytest, which cannot be added twice.
    has_conftest = "conftest" in rules.get("provided_modules", ())
    return (
        1 if has_conftest or rules.get("pytest_plugins") or rules.get("writes_files") else _LOADS_PER_SESSION
    )


def _with_only(names: frozenset[str], source: str) -> str:
    """Without the other tests, unless something mentions them."""
    tree, mentioned = ast.parse(source), set(re.findall(r"(?<!def )\btest\w*", source)) | names
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    holders: list[ast.Module | ast.ClassDef] = [tree, *classes]
    for holder in holders:
        holder.body = [
            node
            for node in holder.body
            if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test"))
            or node.name in mentioned
        ] or [ast.Pass()]
    return ast.unparse(tree)
