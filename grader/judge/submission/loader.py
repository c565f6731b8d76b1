"""Imports source that is in memory and in no file."""

import io
import linecache
import os
from collections.abc import Callable
from functools import partial
from importlib.abc import InspectLoader
from types import CodeType, ModuleType
from typing import Any

Run = Callable[[dict[str, Any]], None]
"""Runs code in the given namespace."""


class MemoryLoader(InspectLoader):
    """`run` and `run_as_program` stand in for `exec` of the whole code."""

    def __init__(
        self, code: CodeType, source: str, run: Run | None = None, run_as_program: Run | None = None
    ) -> None:
        self.code = code
        self.run: Run = run or partial(exec, code)
        self.run_as_program = run_as_program or self.run
        self._source = source

    def show_in_tracebacks(self) -> None:
        name, lines = self.code.co_filename, io.StringIO(self._source, newline=None).readlines()
        linecache.cache[name] = len(self._source), None, lines, name

    def exec_module(self, module: ModuleType) -> None:
        self.run(vars(module))

    def get_code(self, fullname: str) -> CodeType:
        return self.code

    def get_source(self, fullname: str) -> str:
        return self._source

    def get_filename(self, fullname: str) -> str:
        return self.code.co_filename

    def is_package(self, fullname: str) -> bool:
        return False


def load_on_first_use(module: ModuleType, run: Run) -> None:
    """Run the code in the module when a name is first read from it. `run_program` reads none."""
    names = vars(module)

    def load(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        del names["__getattr__"]
        try:
            run(names)
        except BaseException:
            # So that the next test meets the same error, and not a half-made module.
            for made in [known for known in names if not known.startswith("__")]:
                del names[made]
            names["__getattr__"] = load
            raise
        return getattr(module, name)

    names["__getattr__"] = load


def lazy_module(name: str, loader: MemoryLoader) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(__loader__=loader, __file__=os.path.abspath(loader.code.co_filename))
    load_on_first_use(module, loader.run)
    return module
