"""Turns a course's problem into what a judge is told of it, in either runtime."""

import ast
import base64
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from grader.course import Problem
from grader.course.packages import Package
from grader.course.provided import module_names
from grader.judge.spec import Rules, Spec
from grader.judge.submission.bindings import DEFINITIONS
from grader.judge.submission.main_guard import is_main_guard

_NOT_NEEDED = frozenset({"__pycache__", "tests", "RECORD"})


def spec_of(problem: Problem, files: dict[str, str]) -> Spec:
    spec = Spec(
        slug=problem.slug,
        version=problem.version,
        cpu_seconds=problem.limits.cpu_seconds,
        memory_mib=problem.limits.memory_mib,
        may_change_arguments=problem.submission.may_change_arguments,
        files=files,
    )
    if (rules := rules_of(problem)) or problem.provided:
        spec["rules"] = rules
    return spec


def rules_of(problem: Problem) -> Rules:
    """Only those that are not as usual: a submission with none can have a process that is warm already."""
    packages, module = problem.packages, problem.submission.module
    rules = Rules(
        module=module if module != "solution" or not problem.isolated else "",
        shared=not problem.isolated,
        is_program=problem.is_program,
        is_script=not problem.isolated and _acts_on_import(problem.reference),
        writes_files=problem.writes_files,
        forbid=problem.submission.forbid,
        packages=[name for package in packages for name in package.modules],
        named_packages=[name for package in packages if package.is_named for name in package.modules],
        pytest_plugins=[name for package in packages if package.is_named for name in package.pytest_plugins],
        provided_modules=module_names(problem.provided),
    )
    return cast(Rules, {key: value for key, value in rules.items() if value})


def _acts_on_import(source: str) -> bool:
    """Whether its top level makes a call for its effect, such as `print(total)`."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError):
        return False  # Loading it says so.
    outside = [node for node in body if not (isinstance(node, DEFINITIONS) or is_main_guard(node))]
    nodes = (node for statement in outside for node in ast.walk(statement))
    return any(isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) for node in nodes)


def browser_archive(problem: Problem) -> str | None:
    """The provided files and the packages, as a zip file in Base64. None if a browser needs neither."""
    if problem.server_only_packages or not (problem.provided or problem.packages):
        return None
    contents = {f"provided/{name}": content for name, content in problem.provided.items()}
    for package in problem.packages:
        contents |= package_contents(package)
    return base64.b64encode(zipped(contents)).decode()


def package_contents(package: Package) -> dict[str, bytes]:
    """What a browser needs of it, by name in an archive."""
    return {
        f"packages/{path.relative_to(top.parent).as_posix()}": path.read_bytes()
        for top in package.paths
        for path in _files(top)
    }


def zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for entry in sorted(path.iterdir()):
            if entry.name not in _NOT_NEEDED:
                yield from _files(entry)
