"""The fixtures that the judge gives a problem's tests, beside pytest's own."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.capture import CaptureFixture, SysCapture, SysCaptureBinary

from grader.judge.client.remote_module import TEMPORARY_FOLDER


class CaptureFixtures:
    """A submission has no descriptors in common with the test, so `capfd` is `capsys` by another name."""

    @pytest.fixture
    def capsys(self, request: Any) -> Iterator[CaptureFixture[str]]:
        yield from _capturing(CaptureFixture(SysCapture, request, _ispytest=True))

    @pytest.fixture
    def capsysbinary(self, request: Any) -> Iterator[CaptureFixture[bytes]]:
        yield from _capturing(CaptureFixture(SysCaptureBinary, request, _ispytest=True))

    @pytest.fixture
    def capfd(self, capsys: CaptureFixture[str]) -> CaptureFixture[str]:
        return capsys

    @pytest.fixture
    def capfdbinary(self, capsysbinary: CaptureFixture[bytes]) -> CaptureFixture[bytes]:
        return capsysbinary


class Fixtures(CaptureFixtures):
    def __init__(self) -> None:
        self.submission: Any = None
        self.reference_module: ModuleType | None = None

    @pytest.fixture
    def solution(self) -> Any:
        return self.submission

    @pytest.fixture
    def reference(self) -> ModuleType | None:
        return self.reference_module

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        """Its name is known, so that a test which passes it to a submission is refused."""
        with tempfile.TemporaryDirectory(prefix=TEMPORARY_FOLDER) as folder:
            yield Path(folder).resolve()


def _capturing(fixture: Any) -> Iterator[Any]:
    fixture._start()
    yield fixture
    fixture.close()
