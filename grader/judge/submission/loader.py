"""Imports source that is in memory and in no file."""

import io
import linecache
import os
from importlib.abc import InspectLoader
from types import CodeType, ModuleType
from typing import Any


class MemoryLoader(InspectLoader):
    def __init__(self, code: CodeType, source: str) -> None:
        self.code = code
        self._source = source

    def show_in_tracebacks(self) -> None:
        name, lines = self.code.co_filename, io.StringIO(self._source, newline=None).readlines()
        linecache.cache[name] = len(self._source), None, lines, name

    def get_code(self, fullname: str) -> CodeType:
        return self.code

    def get_source(self, fullname: str) -> str:
        return self._source

    def get_filename(self, fullname: str) -> str:
        return self.code.co_filename

    def is_package(self, fullname: str) -> bool:
        return False


def load_on_first_use(module: ModuleType, code: CodeType) -> None:
    """Run the code in the module when a name is first read from it. `run_program` reads none."""
    names = vars(module)

    def load(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        del names["__getattr__"]
        try:
            exec(code, names)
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
    load_on_first_use(module, loader.code)
    return module
