"""How pytest finds a problem's tests: shared by the judge and by plain `pytest`."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import pytest

from grader.judge.submission.loader import MemoryLoader, lazy_module
from grader.judge.suite.hypothesis_adapter import Property

__tracebackhide__ = True


class ProblemModule(pytest.Module):
    """A test file, imported as part of a package of its own folder, so that it can import its sibling."""

    apparent_folder: str | None = None
    """Where its `__file__` says that it is, so that it finds the provided files from there."""

    def _getobj(self) -> ModuleType:
        folder = str(self.path.parent)
        package = f"problem_{hashlib.sha256(folder.encode()).hexdigest()[:12]}"
        if package not in sys.modules:
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = [folder]
        if (name := f"{package}.{self.path.stem}") not in sys.modules:
            spec = importlib.util.find_spec(name)
            assert spec and spec.loader
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            if self.apparent_folder:
                module.__file__ = os.path.join(self.apparent_folder, self.path.name)
            spec.loader.exec_module(module)
        return sys.modules[name]


def reference_module(source: str, filename: str, *, is_program: bool, name: str = "") -> ModuleType:
    name = name or f"reference_{hashlib.sha256(source.encode()).hexdigest()[:12]}"
    loader = MemoryLoader(compile(source, filename, "exec", dont_inherit=True), source)
    module = sys.modules[name] = lazy_module(name, loader)
    if not is_program:
        del vars(module)["__getattr__"]
        exec(loader.code, vars(module))
    return module


def property_of(item: pytest.Function) -> Property | None:
    if not getattr(item.obj, "is_hypothesis_test", False):
        return None
    if not hasattr(item.obj, "_hypothesis_internal_use_settings"):
        item.obj()  # A misused @given leaves a stand-in that raises the explanation.
    return Property(item.obj, seed=item.name)


def bound_test(item: pytest.Function, found: Property | None) -> Callable[..., Any]:
    """The test, or a property's body, with its fixtures filled in. The item must have been set up."""
    fixtures = {name: item.funcargs[name] for name in item._fixtureinfo.argnames}
    if found is None:
        return partial(item.obj, **fixtures)
    return partial(found.body, *([item.instance] if item.cls else []), **fixtures)
