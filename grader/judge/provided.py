"""Puts a problem's provided files within reach of the code that runs in this process."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

from grader.judge.spec import Rules


class OwnModules:
    """Some modules of which each problem, and each side of the boundary, imports its own copies."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._held: dict[str, ModuleType] = {}

    def swap(self) -> None:
        """Exchange these copies with those in `sys.modules`. A second call undoes it."""
        taken = {name: sys.modules.pop(name) for name in self.names if name in sys.modules}
        sys.modules.update(self._held)
        self._held = taken

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self.swap()
        try:
            yield
        finally:
            self.swap()


class Provided:
    def __init__(self, rules: Rules) -> None:
        self._folder = rules.get("folder")
        self._search_path = rules.get("search_path", [])
        self._modules = OwnModules(rules.get("provided_modules", ()))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """While entered, the files open by relative name and the modules can be imported."""
        if self._folder is None:
            yield
            return
        folder, path, no_bytecode = os.getcwd(), sys.path[:], sys.dont_write_bytecode
        self.move_in()
        try:
            with self._modules.in_use():
                yield
        finally:
            os.chdir(folder)
            sys.path[:], sys.dont_write_bytecode = path, no_bytecode

    def move_in(self) -> None:
        """For a process that serves this problem alone."""
        if self._folder is not None:
            os.chdir(self._folder)
            sys.path[:] = [self._folder, *sys.path, *self._search_path]
            sys.dont_write_bytecode = True
