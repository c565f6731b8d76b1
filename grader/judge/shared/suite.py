"""A problem's shared tests. The judge never imports them: it learns of them from a run of the reference."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass

from grader.judge.client.channel import Channel
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.provided import Provided
from grader.judge.report import TestInfo
from grader.judge.shared.records import Collected, Outcome, Raised
from grader.judge.shared.remote import RemoteTestFile
from grader.judge.spec import HIDDEN, REFERENCE, SECRET, Fault, Profile, Spec
from grader.judge.suite.errors import NO_TESTS, WORTHLESS, SuiteError
from grader.judge.wire.error_info import Kind

_PROFILE = "secret/"
"""The key of the profile among the recordings. No browser is sent one that starts so."""
_THREADS = "this test's threads run one after another, so it cannot catch a race"
_VISIBLE = f"students see {{name}} and its result, whatever its `@visibility`. Move it to {SECRET}"
_CONFINED = (
    "Shared tests run in the sandbox, where they can start no process and open no socket or outside file. "
    "To run a program, use `run_program`. To write files, import `tempfile`: the tests then get a file "
    "system in memory."
)
_PASSES_EMPTY = (
    "an empty file passes every test. The tests must import the submission as `{module}` and use it: "
    "is `module` right in problem.toml?"
)


@dataclass
class SharedTest:
    info: TestInfo
    place: int
    turn: int
    """Its place in the order in which pytest runs the tests."""
    cases: list[tuple[int, int]]
    """The number of each case that counts, and how many of its subtests the author skips."""


class SharedSuite:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.provided = Provided(spec.get("rules", {}))
        self.tests: list[SharedTest] = []
        self.profile = Profile(classes=[], data_only=[], habits=[], failed=[], faults={}, warnings=[])

    def record(self, open_channel: Callable[[], Channel]) -> dict[str, str | None]:
        """List the tests, for `restore`. Raises SuiteError."""
        files = [name for name in (HIDDEN, SECRET) if name in self.spec["files"]]
        for name in files:
            with closing(self._connect(self.spec["files"][REFERENCE], open_channel)) as connection:
                self._list_tests(name, RemoteTestFile(self.spec, name, connection), connection.state)
        if not any(test.info.max_points for test in self.tests):
            raise SuiteError(files[0], 1, WORTHLESS)
        if all(self._passes_empty(name, open_channel) for name in files):
            raise SuiteError(files[0], 1, _PASSES_EMPTY.format(module=self.spec["rules"]["module"]))
        recordings: dict[str, str | None] = {test.info.id: json.dumps(asdict(test)) for test in self.tests}
        return recordings | {_PROFILE: json.dumps(self.profile)}

    def restore(self, recordings: dict[str, str | None]) -> None:
        records = {key: json.loads(text or "") for key, text in recordings.items()}
        self.profile = records.pop(_PROFILE, self.profile)
        self.tests = [SharedTest(**{**test, "info": TestInfo(**test["info"])}) for test in records.values()]
        self.tests.sort(key=lambda test: (test.info.secret, test.place))

    def _connect(self, code: str, open_channel: Callable[[], Channel]) -> Connection:
        budget = TimeBudget(self.spec["cpu_seconds"])
        return Connection(code, open_channel, RunState.for_spec(self.spec, budget, Trust(self.profile)))

    def _list_tests(self, name: str, remote: RemoteTestFile, state: RunState) -> None:
        try:
            collected = remote.collect()
        except Ended as error:
            info = error.info
            if info.frames:
                raise SuiteError(REFERENCE, info.frames[-1][0], info.summary) from None
            raise SuiteError(name, int(info.key) if info.key.isdecimal() else 1, info.summary) from None
        if isinstance(collected, Raised):
            raise SuiteError(name, collected.line, collected.summary)
        before = len(self.tests)
        for test in collected.values():
            state.budget.start_test()
            try:
                outcomes = remote.run(test.id, list(range(test.cases)))
            except Ended:
                outcomes = []
                self.profile["failed"].append(test.id)
            self._add_test(name, test, outcomes)
        if len(self.tests) == before:
            raise SuiteError(name, 1, "every test in this file is skipped" if collected else NO_TESTS)

    def _add_test(self, file: str, test: Collected, outcomes: list[Outcome]) -> None:
        def fault(text: str, raised: Raised | None = None) -> Fault:
            line = (raised and raised.line) or test.line
            return Fault(file=file, line=line, text=text, detail=raised.summary if raised else "")

        cases = []
        for number, (raised, subtests, _) in enumerate(
            outcomes + [Outcome(None)] * (test.cases - len(outcomes))
        ):
            if raised and raised.kind == Kind.SKIPPED:
                continue
            cases.append((number, subtests))
            if raised:
                self.profile["failed"].append(test.id)
            if raised and raised.key == "PermissionError":
                self.profile["faults"][test.id] = fault(_CONFINED, raised)
        name = test.id.rpartition("/")[2]
        if left_out := test.cases - len(cases):
            what = f"{left_out} of the {test.cases} cases of {name}" if cases else name
            verb = "are" if cases and left_out > 1 else "is"
            self.profile["warnings"].append(fault(f"{what} {verb} skipped, and so left out"))
        if test.wants_secrecy and file != SECRET:
            self.profile["warnings"].append(fault(_VISIBLE.format(name=name)))
        if any(outcome.used_threads for outcome in outcomes):
            self.profile["warnings"].append(fault(_THREADS))
        if cases:
            info = TestInfo(test.id, test.title, test.points, file == SECRET)
            self.tests.append(SharedTest(info, test.place, len(self.tests), cases))

    def _passes_empty(self, name: str, open_channel: Callable[[], Channel]) -> bool:
        with closing(self._connect("", open_channel)) as connection:
            remote = RemoteTestFile(self.spec, name, connection)
            tests = [test for test in self.tests if test.info.secret == (name == SECRET)]
            try:
                collected = remote.collect()
                return not isinstance(collected, Raised) and all(
                    test.info.id in collected
                    and not any(one.raised for one in remote.run(test.info.id, [n for n, _ in test.cases]))
                    for test in tests
                )
            except Ended:
                return False
