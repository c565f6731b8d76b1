"""Finds the helper modules, data and packages that the tests and the solution use."""

import ast
import glob
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

from grader.authoring.existing_suite.python_file import Import, PythonFile
from grader.authoring.source import Function, code_of, definitions
from grader.course.provided import MAX_FILES
from grader.course.rules import RESERVED_MODULES

_ALWAYS_THERE = {*sys.stdlib_module_names, *RESERVED_MODULES, "_pytest", "__main__"}
_PACKAGES_OF_FIXTURES = {"mocker": "pytest-mock", "fs": "pyfakefs"}
_HANDLES_PATHS = re.compile(r"\b(open|Path|os\.path|glob|listdir|scandir|os\.walk|__file__)\b")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[sd]|\*+")
_NOT_DATA = (".py", ".pyc", ".ipynb")
_LONGEST_NAME = 200


@dataclass
class Needs:
    files: dict[str, Path] = field(default_factory=dict)
    """By their names under provided/."""
    helpers: list[PythonFile] = field(default_factory=list)
    packages: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    """Modules that are neither installed nor beside the two files."""
    withheld: set[Path] = field(default_factory=set)
    """Other copies of the solution."""


class Neighbours:
    """The files beside the tests and the solution, and in the project's folder above them."""

    def __init__(self, tests: PythonFile, solution: PythonFile) -> None:
        self._tests, self._solution = tests, solution
        folders = [tests.path.absolute().parent, solution.path.absolute().parent]
        self._roots = list(dict.fromkeys(root.resolve() for folder in folders for root in _and_above(folder)))

    def module_file(self, module: str) -> Path | None:
        return next(reversed(self._module_files(module).values()), None)

    def needs(self, module: str | None) -> Needs:
        """`module` is the name under which the tests import the solution, once that is known."""
        needs, given = Needs(), {self._tests.path.resolve(), self._solution.path.resolve()}
        package = (module or "").rpartition(".")[0]
        queue = [(self._tests, ""), (self._solution, package)]

        def take(name: str, path: Path, is_optional: bool = False) -> None:
            if path.resolve() in given or name in needs.files:
                return
            helper = PythonFile.read(path) if name.endswith(".py") else None
            if self._is_solution(path, helper, is_optional):
                needs.withheld.add(path)
                return
            needs.files[name] = path
            if helper:
                needs.helpers.append(helper)
                queue.append((helper, ".".join(name.split("/")[:-1])))

        for name, path in self._module_files("conftest").items():
            take(name, path)
        for file, package in queue:
            for found in file.imports:
                imported = _absolute(found, package)
                if imported.partition(".")[0] in _ALWAYS_THERE:
                    continue
                is_submission = f"{imported}.".startswith(f"{module}.")
                files = self._module_files((module or "").rpartition(".")[0] if is_submission else imported)
                for name, path in files.items():
                    take(name, path, found.is_optional)
                if not (files or found.is_guess or is_submission or f"{module}.".startswith(f"{imported}.")):
                    top = imported.partition(".")[0]
                    needs.packages.update(_installed().get(top, ()))
                    needs.missing.update([] if top in _installed() else [top])
            for name, path in self._data_files(file):
                take(name, path)
        own = {name for file in (self._tests, *needs.helpers) for name in file.defined}
        for file in (self._tests, *needs.helpers):
            needs.packages.update(map(_PACKAGES_OF_FIXTURES.__getitem__, _fixtures_taken(file) - own))
        return needs

    def _module_files(self, module: str) -> dict[str, Path]:
        """The module's file, after the `__init__.py` of each package that it is in."""
        parts = module.split(".")
        packages = ["/".join([*parts[:end], "__init__.py"]) for end in range(1, len(parts) + 1)]
        for root in self._roots if module else ():
            for own in (packages[-1], f"{'/'.join(parts)}.py"):
                if (root / own).is_file():
                    return {name: root / name for name in [*packages[:-1], own] if (root / name).is_file()}
        return {}

    def _data_files(self, file: PythonFile) -> Iterator[tuple[str, Path]]:
        """Those that its strings name. A plain word names a folder only in code that handles paths."""
        handles_paths = bool(_HANDLES_PATHS.search(file.source))
        for pattern in sorted(set(_patterns(file))):
            if not (handles_paths or "." in pattern or "/" in pattern):
                continue
            for root in self._roots:
                for match in sorted(glob.glob(pattern, root_dir=root))[: MAX_FILES + 1]:
                    for path in self._data_in(root / match):
                        yield path.relative_to(root).as_posix(), path

    def _data_in(self, path: Path) -> Iterator[Path]:
        if path.name.startswith(".") or path.name == "__pycache__" or path.suffix in _NOT_DATA:
            return
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or path in self._roots or _is_of_a_course(path)):
            for entry in sorted(path.iterdir()):
                yield from self._data_in(entry)

    def _is_solution(self, path: Path, helper: PythonFile | None, is_optional: bool) -> bool:
        """A copy of it, or what a `try` imports in its place."""
        if helper is None:
            return path.stat().st_size < 1 << 20 and _words(path) == _words(self._solution.path)
        if is_optional and self._solution.defined and _public(self._solution) <= helper.defined:
            return True
        ours = _functions(self._solution)
        return _words(path) == _words(self._solution.path) or bool(ours and ours <= _functions(helper))


def is_library(module: str) -> bool:
    top = module.partition(".")[0]
    return top in _ALWAYS_THERE or top in _installed()


@cache
def _installed() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _and_above(folder: Path) -> Iterator[Path]:
    yield folder
    if folder != folder.parent and (
        folder.name in ("test", "tests", "src") or (folder / "__init__.py").is_file()
    ):
        yield from _and_above(folder.parent)


def _is_of_a_course(folder: Path) -> bool:
    is_part = folder.name in ("problems", "reference") and (folder.parent / "course.toml").is_file()
    return is_part or (folder / "course.toml").is_file()


def _absolute(found: Import, package: str) -> str:
    parts = package.split(".") if package and found.level else []
    return ".".join([*parts[: len(parts) + 1 - found.level], found.module])


def _fixtures_taken(file: PythonFile) -> set[str]:
    functions = [node for _, node in definitions(file.tree) if isinstance(node, Function)]
    users = [node for node in functions if node.name.startswith("test") or node.decorator_list]
    parametrized = " ".join(ast.unparse(mark) for node in users for mark in node.decorator_list)
    taken = {argument.arg for node in users for argument in node.args.args}
    return (taken & _PACKAGES_OF_FIXTURES.keys()) - set(re.findall(r"\w+", parametrized))


def _patterns(file: PythonFile) -> Iterator[str]:
    """Each string that could be a relative path, as a glob in which what the code fills in is `*`."""
    for node in file.nodes:
        if isinstance(node, ast.JoinedStr):
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = f"*{node.value}" if re.fullmatch(r"\.\w+", node.value) else node.value
        else:
            continue
        if len(text) > _LONGEST_NAME or not text.isprintable():
            continue
        pieces = _PLACEHOLDER.split(re.sub(r"^(\*/|\.{0,2}/)+", "", text))
        pattern = "*".join(map(glob.escape, pieces))
        is_wide = len(pieces) > 1 and not re.search(r"\w/|\.\w+$", pattern)
        if pattern and not is_wide and ".." not in pattern.split("/"):
            yield pattern


def _words(path: Path) -> list[bytes]:
    return path.read_bytes().removeprefix(b"\xef\xbb\xbf").split()


def _public(file: PythonFile) -> set[str]:
    return {name for name in file.defined if not name.startswith("_")} or file.defined


def _functions(file: PythonFile) -> set[str]:
    """Their bodies, whatever the comments, docstrings and layout."""
    functions = (node for _, node in definitions(file.tree) if isinstance(node, Function))
    return {"".join(map(ast.dump, code_of(function))) for function in functions}
