"""Loads a lab's Python and the solutions from their source, and tells whose fault an exception is."""

import io
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import PurePosixPath
from types import ModuleType
from typing import NoReturn

from grader.judge.spec import Rules
from grader.judge.submission.student_code import StudentCode
from grader.judge.wire.skipped import Skipped


class LabError(Exception):
    """A run cannot go on. `problem` is the slug of the solution at fault, or None if the lab is."""

    def __init__(self, message: str, problem: str | None = None) -> None:
        super().__init__(message)
        self.problem = problem


class Code(MetaPathFinder, Loader):
    """The modules of one run. A lab's files import each other by bare name."""

    def __init__(self, sources: Mapping[str, str], solutions: Mapping[str, str]) -> None:
        self._sources, self._solutions = sources, solutions
        self._paths = {PurePosixPath(path).stem: path for path in sources}
        self._slugs = {f"<solution of {slug}>": slug for slug in solutions}

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Make the modules importable, and afterwards forget them, so that no run sees another's."""
        names = [*self._paths, *self._slugs]
        hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for name in names:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._paths else None

    def exec_module(self, module: ModuleType) -> None:
        path = self._paths[module.__name__]
        exec(compile(self._sources[path], path, "exec"), vars(module))

    def solution(self, slug: str) -> ModuleType:
        """A fresh copy of a solution, so that its globals carry nothing from one trial to another.

        It is loaded as the tests load it, so a statement that fails matters only if the lab needs its names.
        """
        name = f"<solution of {slug}>"
        causes: dict[str, BaseException | None] = {}

        def on_skip(skipped: Skipped, error: BaseException | None) -> None:
            causes.update(dict.fromkeys(skipped.names, error))

        def missing(attribute: str) -> NoReturn:
            if attribute.startswith("_"):
                raise AttributeError(attribute)
            if cause := causes.get(attribute):
                raise self.blame(cause)
            raise LabError(f"The solution of {slug} does not define {attribute}, which the lab calls.", slug)

        # dataclasses looks a class's module up by name.
        module = sys.modules[name] = ModuleType(name)
        stdin, sys.stdin = sys.stdin, io.StringIO()
        try:
            StudentCode(self._solutions[slug], name, Rules(), on_skip).run(vars(module))
        finally:
            sys.stdin = stdin
        vars(module).setdefault("__getattr__", missing)
        return module

    def blame(self, error: BaseException) -> LabError:
        """Name the innermost line of a solution that the exception came through, or else of the lab."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        detail = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
            detail = error.msg
        what = f"{type(error).__name__}: {detail}".removesuffix(": ")
        for file, line in reversed(places):
            if slug := self._slugs.get(file):
                quoted = _quote(self._solutions[slug], line)
                return LabError(f"The solution of {slug} failed at line {line}:\n{quoted}{what}", slug)
        for file, line in reversed(places):
            if file in self._sources:
                return LabError(
                    f"The lab failed at {file}:{line}:\n{_quote(self._sources[file], line)}{what}"
                )
        return LabError(f"The lab failed: {what}")


def _quote(source: str, line: int) -> str:
    return "".join(f"    {text.strip()}\n" for text in source.split("\n")[line - 1 : line])
