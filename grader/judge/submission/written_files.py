"""The modules that a notebook saves with `%%writefile`. Each is run when it is first needed."""

import ast
import builtins
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

from grader.judge.submission.source import Part, Source, tree_of

Run = Callable[[list[Part], dict[str, Any]], None]


class WrittenFiles:
    """`names` is the notebook's namespace. The course's own `provided` modules are not replaced."""

    def __init__(self, source: Source, names: dict[str, Any], run: Run, provided: Collection[str]) -> None:
        self._source, self._names, self._run = source, names, run
        self._files = {name: parts for name, parts in source.written.items() if name not in provided}
        self._modules: dict[str, ModuleType] = {}
        built_in = names.get("__builtins__", builtins)
        self._built_in = vars(built_in) if isinstance(built_in, ModuleType) else built_in

    def allow_imports(self) -> None:
        trees = map(tree_of, [self._source.parts, *self._files.values()])
        if not any(_imported(node) & self._files.keys() for tree in trees for node in ast.walk(tree)):
            return
        usual = self._built_in["__import__"]

        def import_module(name: str, *args: Any, **kwargs: Any) -> Any:
            return self._module(name) if name in self._files else usual(name, *args, **kwargs)

        self._built_in = self._names["__builtins__"] = {**self._built_in, "__import__": import_module}

    def supply_missing_names(self, lost: Collection[str]) -> None:
        """Those that no cell defines, or tried to. The file with the problem's own name has the last word."""
        own = self._source.filename.removesuffix(".py").rpartition("/")[2]
        files = {
            name: file
            for file in sorted(self._files, key=lambda file: file == own)
            for part in self._files[file]
            for name in part.bound_names()
            if name not in lost
        }

        def supply(name: str) -> Any:
            if name == "__all__":
                return [known for known in {*self._names, *files} if known[0].isalpha() and has(known)]
            if name in files and has(name):
                return getattr(self._module(files[name]), name)
            raise AttributeError(f"module {self._names['__name__']!r} has no attribute {name!r}")

        def has(name: str) -> bool:
            return name in self._names or hasattr(self._module(files[name]), name)

        self._names.setdefault("__getattr__", supply)

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            # To the tests, its classes are the submission's.
            module = self._modules[name] = ModuleType(self._names["__name__"].replace("__main__", name))
            vars(module)["__builtins__"] = self._built_in
            try:
                self._run(self._files[name], vars(module))
            except BaseException:
                del self._modules[name]
                raise
        return self._modules[name]


def _imported(node: ast.AST) -> set[str | None]:
    if isinstance(node, ast.Import):
        return {alias.name for alias in node.names}
    return {node.module} if isinstance(node, ast.ImportFrom) else set()
