"""The fixtures of shared tests, in place of those of pytest's that need a terminal or a file."""

import importlib
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import pytest
from _pytest.logging import LogCaptureHandler, caplog_handler_key, caplog_records_key

from grader.judge.submission.loader import MemoryLoader, lazy_module
from grader.judge.suite.fixtures import CaptureFixtures

_CANNOT_WRITE = "but this problem names pyfakefs, so its tests must get their files from the fixture `fs`"
REFUSED = {
    **dict.fromkeys(("tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory"), _CANNOT_WRITE),
    "reference": "which shared tests cannot have: the submission could read it",
}
"""Why a test cannot take each of these."""


class SubTests:
    """As pytest's `subtests`, but the first failure ends the test."""

    def __init__(self) -> None:
        self.failed = ""
        self.skipped = 0

    @contextmanager
    def test(self, msg: str | None = None, **parameters: Any) -> Iterator[None]:
        try:
            yield
        except pytest.skip.Exception:
            self.skipped += 1
        except BaseException:
            self.failed = ", ".join([*filter(None, [msg]), *(f"{k}={v!r}" for k, v in parameters.items())])
            raise


class SharedFixtures(CaptureFixtures):
    def __init__(self) -> None:
        self.current_subtests = SubTests()
        self.submission: tuple[str, MemoryLoader] | None = None
        self.is_program = False

    @pytest.fixture
    def solution(self) -> ModuleType:
        assert self.submission
        name, loader = self.submission
        if self.is_program and name not in sys.modules:
            return lazy_module(name, loader)
        return importlib.import_module(name)

    @pytest.fixture
    def subtests(self) -> SubTests:
        return self.current_subtests

    @pytest.fixture
    def record_property(self) -> Callable[[str, object], None]:
        """There is no JUnit file to write it to."""
        return lambda name, value: None

    @pytest.fixture
    def caplog(self, request: Any) -> Iterator[pytest.LogCaptureFixture]:
        handler = request.node.stash[caplog_handler_key] = LogCaptureHandler()
        request.node.stash[caplog_records_key] = {"call": handler.records}
        fixture = pytest.LogCaptureFixture(request.node, _ispytest=True)
        logging.getLogger().addHandler(handler)
        yield fixture
        fixture._finalize()
        logging.getLogger().removeHandler(handler)
