"""Runs candidates on hidden tests, one after another in the same process for as long as it lasts."""

import ast
import copy
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grader.judge.client.channel import Channel
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.feedback.failure import Failure
from grader.judge.find_line.budget import Budget
from grader.judge.find_line.process import HELPER, ReusedProcess
from grader.judge.grading import AnySuite, Runner
from grader.judge.report import TestInfo
from grader.judge.shared.importer import own_modules
from grader.judge.shared.runner import SharedRunner
from grader.judge.shared.suite import SharedSuite
from grader.judge.spec import HIDDEN, Profile, Rules
from grader.judge.submission.environment import MODULE_NAME
from grader.judge.suite.run_test import IsolatedRunner
from grader.judge.suite.saved_data import SavedData
from grader.judge.wire.messages import Op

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


class Resume(NamedTuple):
    """For a runtime whose judge can die with a candidate. A new search skips what the last one ruled out."""

    runs: int = 0
    passed: Sequence[int] = ()
    fatal: Sequence[int] = ()


class Trials:
    """`announce` is called before each piece of work, with the most seconds that a test of it may take."""

    def __init__(
        self,
        suite: AnySuite,
        profile: Profile,
        open_channel: Callable[[], Channel],
        budget: Budget,
        announce: Callable[[float], None] = lambda seconds: None,
        resume: Resume | None = None,
    ) -> None:
        self.runs = 0
        self.passed: list[int] = []
        """The numbers of the screens that a candidate passed."""
        self.announce = announce
        self._resume = resume or Resume()
        may_change = suite.spec.get("may_change_arguments")
        self._data = SavedData(suite) if may_change and not isinstance(suite, SharedSuite) else None
        self.seconds = 0.0
        """The time that the last candidate was charged."""
        self.seen: object = None
        """What the helper saw of it, if it was observed."""
        self.suite = suite
        self._profile = profile
        self._open_channel = open_channel
        self.budget = budget
        self._process: ReusedProcess | None = None
        self._import_seconds: float | None = None
        """What a new process may need for the code's imports: the time of the very first run."""
        self._smaller_suites: dict[frozenset[str], SharedSuite] = {}
        self._rules = suite.spec.get("rules", {})
        self._most_loads = _most_loads(self._rules)
        self.tests = self._runner(suite, self._connect("", 0)).tests
        """The hidden tests, in the order in which they run. No other is ever run."""

    def run(
        self, code: str, steps: Sequence[Step], seconds: float, *, stop: bool = True, observe: bool = False
    ) -> list[Miss] | None:
        """Load the code and run the steps, each within `seconds`. With `stop`, only up to the first miss.

        None if this run has ended an earlier search.
        """
        self.budget.check()
        self.runs += 1
        if self.runs in self._resume.fatal:
            return None
        self.announce(seconds)
        if self._data:
            self._data.restore()
        misses = []
        with self._loaded(code, steps, seconds) as runner:
            for test, only in steps:
                self.budget.check()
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

    def screen(self, code: str, steps: Sequence[Step], seconds: float) -> bool:
        """Whether the code passes the steps."""
        if self.runs < self._resume.runs and self.runs + 1 not in self._resume.passed:
            self.runs += 1
            return False
        if self.run(code, steps, seconds) != []:
            return False
        self.passed.append(self.runs)
        return True

    def close(self) -> None:
        if self._process:
            self._process.end()

    @contextmanager
    def _loaded(self, code: str, steps: Sequence[Step], seconds: float) -> Iterator[Runner]:
        if not self._has_process():
            seconds += self._import_seconds or 0
        connection = self._connect(code, min(seconds, self.suite.spec["cpu_seconds"]))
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
        return Connection(code, self._channel, RunState.for_spec(self.suite.spec, TimeBudget(seconds), trust))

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
            self._process = ReusedProcess(self._open_channel(), self.budget)
        rules = self._rules
        if rules.get("shared"):
            modules = [MODULE_NAME, *own_modules(rules), *rules.get("provided_modules", ())]
            self._process.execute(f"{HELPER}.forget_shared_tests({modules!r})")
        self._process.loads += 1
        return self._process

    def _take_seen(self, connection: Connection) -> object:
        if not (self._process and self._process.is_alive):
            return None
        connection.state.budget.start_test()
        try:
            return next(iter(connection.ask(Op.EVALUATE, f"{HELPER}.take_seen()").results), None)
        except Ended:
            return None

    def _suite_for(self, steps: Sequence[Step]) -> AnySuite:
        """Shared tests are collected for each candidate, so the others are taken out of the file."""
        if not isinstance(suite := self.suite, SharedSuite):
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
