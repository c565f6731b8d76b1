"""Makes a module that the sandbox cannot read a missing one, which is what optional imports allow for."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from io import FileIO
from types import ModuleType


class _ReadablePathFinder(PathFinder):
    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = super().find_spec(fullname, path, target)
        if spec and spec.origin and path is None:
            try:
                FileIO(spec.origin).close()  # Not `open`, which pyfakefs replaces.
            except OSError as error:
                return None if isinstance(error, PermissionError) else spec
        return spec


def hide_unreadable_modules() -> None:
    sys.meta_path[sys.meta_path.index(PathFinder)] = _ReadablePathFinder
