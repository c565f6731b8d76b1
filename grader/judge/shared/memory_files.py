"""A file system in memory, for shared tests that write. The sandbox still refuses every real write.

It starts as the provided files and the submission, in the current folder. Only a problem whose rules say
`writes_files` has pyfakefs, so only such a problem imports this.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import pytest
from _pytest.compat import legacy_path
from numpy.lib import _datasource

from grader.judge.spec import Rules

# It reads `os.link` as it is imported, and Pyodide has none.
with mock.patch("os.link", getattr(os, "link", os.symlink), create=True):
    from pyfakefs.fake_filesystem_unittest import Patcher
    from pyfakefs.fake_open import FakeFileOpen


class MemoryFiles:
    def __init__(self, rules: Rules, filename: str, source: str) -> None:
        folder = rules.get("folder")
        # A package may read data of its own.
        modules = [sys.modules.get(name) for name in (*rules.get("packages", ()), "numpy", "hypothesis")]
        libraries = [path for module in modules for path in getattr(module, "__path__", ())]
        self._patcher = Patcher(use_known_patches="pandas" in rules.get("packages", ()))
        self._patcher.setUp()
        self._pause()
        assert self._patcher.fs
        files = self._files = self._patcher.fs
        for path in libraries:
            files.add_real_directory(path)
        if folder:
            files.add_real_directory(folder, read_only=False, lazy_read=False)
            files.cwd = folder
        files.create_file(filename, contents=source.encode())

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._patcher.resume()
        # `np.loadtxt` and its like open files with the `open` that NumPy met when it was imported.
        openers = vars(_datasource)["_file_openers"]._file_openers
        try:
            with mock.patch.dict(openers, {None: FakeFileOpen(self._files)}):
                yield
        finally:
            self._pause()

    def close(self) -> None:
        self._patcher.tearDown()

    def _pause(self) -> None:
        """pyfakefs would forget what was imported meanwhile, the submission included."""
        imported = {
            name: module for name, module in sys.modules.items() if name not in self._patcher.fake_modules
        }
        self._patcher.pause()
        sys.modules.update(imported)


class _FolderFactory:
    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def getbasetemp(self) -> Any:
        return self._kind(tempfile.gettempdir())

    def mktemp(self, basename: str, numbered: bool = True) -> Any:
        if numbered:
            return self._kind(tempfile.mkdtemp(prefix=basename))
        os.mkdir(path := os.path.join(tempfile.gettempdir(), basename))
        return self._kind(path)


class TemporaryFolders:
    """As pytest's fixtures, whose own code looks for the user's name and takes locks."""

    @pytest.fixture(scope="session")
    def tmp_path_factory(self) -> _FolderFactory:
        return _FolderFactory(Path)

    @pytest.fixture(scope="session")
    def tmpdir_factory(self) -> _FolderFactory:
        return _FolderFactory(legacy_path)

    @pytest.fixture
    def tmp_path(self, tmp_path_factory: _FolderFactory) -> Any:
        return tmp_path_factory.mktemp("test")

    @pytest.fixture
    def tmpdir(self, tmpdir_factory: _FolderFactory) -> Any:
        return tmpdir_factory.mktemp("test")
