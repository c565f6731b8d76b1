"""Lets shared tests import the submission and each other, and refuses what the problem does not have."""

import ast
import importlib.util
import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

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
    tests = [f"{prefix}{name[:-3]}" for name in (HIDDEN, SECRET) for prefix in ("", f"{PACKAGE}.")]
    names = [*(".".join(parts[: end + 1]) for end in range(len(parts))), PACKAGE, *tests]
    return [name for name in names if name != MODULE_NAME]


class Importer(MetaPathFinder):
    def __init__(self, rules: Rules, *, refuses_others: bool = True) -> None:
        self._rules = rules
        self._refuses_others = refuses_others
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

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if loader := self._loaders.get(fullname):
            spec = importlib.util.spec_from_loader(fullname, loader)
            assert spec
            spec.origin = loader.code.co_filename
            return spec
        if fullname in self._rules.get("provided_modules", ()):
            return None
        if any(name.startswith(f"{fullname}.") for name in self._loaders):
            return ModuleSpec(fullname, None, is_package=True)
        root = fullname.partition(".")[0]
        if self._refuses_others and not (root in sys.modules or root in _ALWAYS or root.startswith("_")):
            check_import(fullname, self._rules)
        return None
