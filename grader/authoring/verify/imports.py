"""Checks that each provided module, and each lab, can be imported."""

import ast
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from grader.authoring.source import parse
from grader.authoring.verify.findings import Finding
from grader.authoring.verify.scripts import Files, ScriptFailed, files_of, run_script
from grader.course import Problem
from grader.course.provided import FOLDER, module_names
from grader.course.rules import RESERVED_MODULES
from grader.labs.load import SCRIPT, Lab

_ONLY_AS_SCRIPT = 'Put what is only for running it as a script under `if __name__ == "__main__":`.'


def provided_path(problem: Problem, name: str) -> Path:
    own = problem.folder / FOLDER / name
    return own if own.exists() else problem.folder.parents[1] / FOLDER / name


def broken_modules(problem: Problem) -> Iterator[Finding]:
    modules = [name for name in problem.provided if module_names([name]) and not name.endswith("__main__.py")]
    if not modules:
        return
    own_name = problem.submission.module.rpartition(".")[2].encode()
    needs_reference = any(own_name in problem.provided[name] for name in modules)
    failed = _import(files_of(problem) if needs_reference else tuple(problem.provided.items()), *modules)
    for name, line, reason in failed:
        detail = f"{reason}\n{_ONLY_AS_SCRIPT}" if reason.startswith(("EOFError", "SystemExit")) else reason
        if name in problem.provided:  # The reference's own faults are for another check.
            yield Finding(
                provided_path(problem, name), "this provided module cannot be imported", line, detail
            )
    if not failed:
        yield from _unopened_packages(problem, modules)


def broken_lab(lab: Lab) -> Iterator[Finding]:
    paths = {Path(name).name: name for name in lab.sources}
    files = tuple((name, lab.sources[path].encode()) for name, path in paths.items())
    for name, line, reason in _import(files, SCRIPT):
        yield Finding(lab.folder.parents[1] / paths[name], "this lab cannot be imported", line, reason)


@lru_cache(maxsize=4)
def _import(files: Files, *modules: str) -> list[tuple[str, int | None, str]]:
    """Each failure's file, line and reason. Problems that have only the course's files share one answer."""
    try:
        failed = run_script("run_imports.py", files, modules)
    except ScriptFailed as error:
        places = [(name, line, str(error)) for name, line in error.stack if name in dict(files)]
        return [places[0] if places else (modules[0], None, str(error))]
    return [(name, line, reason) for name, line, reason in failed]


def _unopened_packages(problem: Problem, modules: list[str]) -> Iterator[Finding]:
    """What is installed here, but closed to a submission. A course's file may be meant for other problems."""
    available = {
        *sys.stdlib_module_names,
        *RESERVED_MODULES,
        *module_names([*problem.provided, problem.filename]),
        *(module for package in problem.packages for module in package.modules),
    }
    for name in modules:
        path = provided_path(problem, name)
        for node in parse(problem.provided[name]).body if path.is_relative_to(problem.folder) else ():
            for package in sorted(_imported_by(node) - available):
                message = f"this provided module imports {package}, which a submission cannot"
                detail = "Add it to `packages`, under [submission] in problem.toml."
                yield Finding(path, message, node.lineno, detail)


def _imported_by(node: ast.stmt) -> set[str]:
    match node:
        case ast.Import(aliases):
            return {alias.name.partition(".")[0] for alias in aliases}
        case ast.ImportFrom(str(module), level=0):
            return {module.partition(".")[0]}
    return set()
