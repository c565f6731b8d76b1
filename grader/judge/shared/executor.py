"""Answers the judge's requests where the tests run beside the submission. Nothing here is trusted."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import TYPE_CHECKING, Any

import pytest

from grader.judge.shared import explain
from grader.judge.shared.compatibility import usual_python
from grader.judge.shared.importer import Importer, own_modules
from grader.judge.shared.records import Outcome, Raised
from grader.judge.shared.session import Flaw, Session
from grader.judge.spec import HIDDEN, SECRET, Rules
from grader.judge.submission.environment import MODULE_NAME, reseed
from grader.judge.submission.executor import Executor
from grader.judge.submission.explain import own_frames
from grader.judge.submission.loader import MemoryLoader
from grader.judge.submission.operations import Emit
from grader.judge.submission.threads import InlineThreads
from grader.judge.wire.error_info import ErrorInfo, Kind
from grader.judge.wire.messages import Op, Request
from grader.judge.wire.output import Capture

if TYPE_CHECKING:
    from grader.judge.shared.memory_files import MemoryFiles

_WARM_UP = """
import unittest, unittest.mock, pytest, grader.testing

class Cases(unittest.TestCase):
    def test_equal(self):
        with self.subTest(number=1):
            self.assertEqual("a", "b")

@pytest.mark.parametrize("number", [1])
def test_equal(number, capsys):
    assert [number] == [2]
"""
_PROPERTY = """
from hypothesis import given, strategies

@given(strategies.text(), strategies.floats())
def test_property(text, number):
    assert len(text) < 2
"""


class SharedExecutor(Executor):
    def __init__(self, capture: Capture, rules: Rules) -> None:
        self._name = rules.get("module", MODULE_NAME)
        super().__init__(capture, f"{self._name.replace('.', '/')}.py", rules)
        self._importer = Importer(rules)
        self._threads = InlineThreads()
        self._session: Session
        self._is_testing = False
        self._files: MemoryFiles | None = None

    def release(self) -> None:
        super().release()
        if self._files:
            self._files.close()
            self._files = None

    def _own_modules(self) -> list[str]:
        return list(dict.fromkeys([*super()._own_modules(), *own_modules(self._rules)]))

    def _timeout_at(self, stack: list[tuple[FrameType, int]]) -> ErrorInfo:
        """If a test file's own top level is running, the key is its line."""
        info = super()._timeout_at(stack)
        in_tests = [*own_frames(stack, HIDDEN), *own_frames(stack, SECRET)]
        if info.frames or not in_tests or in_tests[0][1] != "<module>":
            return info
        return info._replace(key=str(in_tests[-1][0]))

    def _do_load(self, request: Request, emit: Emit) -> None:
        """The code runs when a test imports it, as it would under pytest."""
        code = self._code = self._compile(*request.args)
        loader = MemoryLoader(code.source.code, request.args[0], self._run_top_level, code.run_as_program)
        self._importer.add_submission(loader)
        self._session = Session.take()
        self._session.submission = self._name, loader
        self._session.is_program = self._rules.get("is_program", False)
        if self._rules.get("writes_files"):
            from grader.judge.shared.memory_files import MemoryFiles, TemporaryFolders

            with usual_python():
                self._files = MemoryFiles(self._rules, self.filename, request.args[0])
            self._session.add_plugin(TemporaryFolders())
        self._objects.export(self._module)
        reseed()
        emit(self._module)
        emit(())

    def _run_top_level(self, names: dict[str, Any]) -> None:
        """A test that imports a script runs it, and must see its errors."""
        is_run = self._is_testing and self._rules.get("is_script") and not self._rules.get("is_program")
        (self._code.run_as_program if is_run else self._code.run)(names)

    def _do_import(self, _request: Request, emit: Emit) -> None:
        with self._as_under_pytest():
            importlib.import_module(self._name)
        emit(None)

    def _do_step(self, request: Request, emit: Emit) -> None:
        with usual_python(), self._threads.in_use():
            super()._do_step(request, emit)

    def _do_collect(self, request: Request, emit: Emit) -> None:
        has_conftest = "conftest" in self._rules.get("provided_modules", ())
        plugins = [*self._rules.get("pytest_plugins", ()), *["conftest"] * has_conftest]
        try:
            for filename, source in request.args[0].items():
                self._importer.add_test_file(filename, source)
            with self._as_under_pytest():
                emit([tuple(test) for test in self._session.collect(request.name, plugins)])
        except Flaw as flaw:
            emit(tuple(Raised(str(Kind.TEST_ERROR), str(flaw), "", (), flaw.line, "", "")))
        except BaseException as error:
            frames = own_frames(traceback.walk_tb(error.__traceback__), self.filename)
            if frames and frames[0][1] == "<module>":
                raise  # The submission's own top level failed.
            raised = self._explain(error)
            line = error.lineno if isinstance(error, SyntaxError) and error.filename == request.name else None
            emit(tuple(raised._replace(line=line or raised.line)))

    def _do_test(self, request: Request, emit: Emit) -> None:
        cases, outcomes = self._session.cases[request.name], []
        self._is_testing = True
        with self._as_under_pytest():
            for item in (cases[number] for number in request.args[0]):
                self._threads.used = False
                error, subtests = self._session.run(item), self._session.current_subtests
                raised = None if error is None else self._explain(error, _which_case(item, subtests.failed))
                outcomes.append(Outcome(raised, subtests.skipped, self._threads.used).plain())
                if raised and raised.kind != Kind.SKIPPED:
                    break
        emit(outcomes)

    def _explain(self, error: BaseException, note: str = "") -> Raised:
        if isinstance(error, MemoryError):
            raise error
        return explain.raised(error, self.filename, self._name, note)

    @contextmanager
    def _as_under_pytest(self) -> Iterator[None]:
        sys.meta_path.insert(0, self._importer)
        try:
            files = self._files.in_use() if self._files else nullcontext()
            with usual_python() as patch, files, self._threads.in_use():
                self._importer.allow_loading_by_path(patch)
                yield
        finally:
            sys.meta_path.remove(self._importer)


def _which_case(item: pytest.Function, subtest: str) -> str:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    given = ", ".join(f"{name} = {value!r:.300}" for name, value in parameters.items())
    return " ".join([*[f"With {given}."] * bool(given), *[f"In the subtest {subtest}."] * bool(subtest)])


def executor_for(capture: Capture, rules: Rules) -> Executor:
    return SharedExecutor(capture, rules) if rules.get("shared") else Executor(capture, rules=rules)


def warm_up(*, properties: bool = False, files: bool = False) -> None:
    """Import and start all that a submission's process would otherwise have to.

    Hypothesis takes seconds to make its tables of characters, so that is done only for `properties`.
    Likewise pyfakefs, which looks through every module, is started only for `files`.
    """
    source = _WARM_UP + _PROPERTY * properties
    executor = SharedExecutor(Capture(), Rules(shared=True, writes_files=files))
    results: list[object] = []
    with executor._environment:
        executor._do_load(Request(Op.LOAD, args=("",)), results.append)
        executor._do_collect(Request(Op.COLLECT, name=HIDDEN, args=({HIDDEN: source},)), results.append)
        for name in executor._session.cases:
            executor._do_test(Request(Op.TEST, name=name, args=([0],)), results.append)
    executor.release()
    Session.prepare()
