"""Lets shared tests import the submission and each other, and refuses what the problem does not have."""

import ast
import importlib.util
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from grader.judge.spec import HIDDEN, SECRET, Rules
from grader.judge.submission.environment import MODULE_NAME, check_import
from grader.judge.submission.loader import MemoryLoader

PACKAGE = "problem_tests"
"""The test files are imported as part of this, so that `from .test_hidden import …` works."""
_ALWAYS = ("pytest", "hypothesis", "grader")


def own_modules(rules: Rules) -> list[str]:
    """The names that an Importer may put in `sys.modules`."""
    parts = rules.get("module", MODULE_NAME).split(".")
    names = [*(".".join(parts[: end + 1]) for end in range(len(parts))), HIDDEN[:-3], SECRET[:-3]]
    names += [PACKAGE, *(f"{PACKAGE}.{name}" for name in [*names, *rules.get("provided_modules", ())])]
    return [name for name in names if name != MODULE_NAME]


class _Alias(Loader):
    """Makes `from .shop import price` in a test file mean `from shop import price`."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(module.__name__.removeprefix(f"{PACKAGE}."))


class Importer(MetaPathFinder):
    def __init__(self, rules: Rules, *, refuses_others: bool = True) -> None:
        self._rules = rules
        self._refuses_others = refuses_others
        self._folder = rules.get("folder", "")
        self._loaders: dict[str, MemoryLoader] = {}

    def add_submission(self, loader: MemoryLoader) -> None:
        loader.show_in_tracebacks()
        self._loaders[self._rules.get("module", MODULE_NAME)] = loader

    def add_test_file(self, filename: str, source: str) -> None:
        tree = ast.parse(source, filename)
        rewrite_asserts(tree, source.encode(), filename)
        loader = MemoryLoader(compile(tree, filename, "exec", dont_inherit=True), source)
        loader.show_in_tracebacks()
        self._loaders[filename[:-3]] = self._loaders[f"{PACKAGE}.{filename[:-3]}"] = loader

    def allow_loading_by_path(self, patch: pytest.MonkeyPatch) -> None:
        """Tests may load the submission as a file, though it is in none."""
        name = self._rules.get("module", MODULE_NAME)
        code, get_code, run_path = self._loaders[name].code, SourceFileLoader.get_code, runpy.run_path
        exec_module = SourceFileLoader.exec_module

        def is_submission(path: str) -> bool:
            return os.path.abspath(path) == os.path.abspath(os.path.join(self._folder, code.co_filename))

        def code_of(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            return code if is_submission(loader.path) else get_code(loader, fullname)

        def execute(loader: SourceFileLoader, module: ModuleType) -> None:
            if not is_submission(loader.path):
                return exec_module(loader, module)
            own = self._loaders[name]
            return (own.run_as_program if module.__name__ == "__main__" else own.run)(vars(module))

        def run(path_name: Any, init_globals: Any = None, run_name: str | None = None) -> dict[str, Any]:
            if not is_submission(path_name):
                return run_path(path_name, init_globals, run_name)
            return runpy.run_module(name, init_globals, run_name or "<run_path>", alter_sys=True)

        patch.setattr(SourceFileLoader, "get_code", code_of)
        patch.setattr(SourceFileLoader, "exec_module", execute)
        patch.setattr(runpy, "run_path", run)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if loader := self._loaders.get(fullname):
            spec = importlib.util.spec_from_loader(fullname, loader)
            assert spec
            spec.origin = os.path.join(self._folder, loader.code.co_filename)
            return spec
        if fullname in self._rules.get("provided_modules", ()):
            return None
        if fullname.startswith(f"{PACKAGE}."):
            return ModuleSpec(fullname, _Alias(), is_package=True)
        if any(name.startswith(f"{fullname}.") for name in self._loaders):
            return ModuleSpec(fullname, None, is_package=True)
        root = fullname.partition(".")[0]
        if self._refuses_others and not (root in sys.modules or root in _ALWAYS or root.startswith("_")):
            check_import(fullname, self._rules)
        return None
