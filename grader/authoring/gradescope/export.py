"""Builds the autograder's zip: its two scripts, the grader's own source, and one problem."""

import json
import stat
import zipfile
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path

from packaging.utils import canonicalize_name

import grader
from grader.authoring.scaffold import track_tables
from grader.authoring.template import PYTHON, filled
from grader.course import Course, Problem
from grader.course.provided import FOLDER
from grader.course.rules import RuleTables

# What the grader's own processes need beside the submission's memory.
RESERVED_MIB = 256
LIBRARIES = (
    "numpy",
    "pytest",
    "hypothesis",
    "pydantic",
    "packaging",
    "platformdirs",
    "landlock",
    "pyseccomp",
)
# An export may be made where these two are not installed, such as on macOS.
LINUX_ONLY = {"landlock": "landlock>=1.0.0.dev5", "pyseccomp": "pyseccomp>=0.1.2"}
LEFT_OUT = {"builtin", "cli", "labs", "server", "site", "static"}


def memory_limit(problem: Problem, container_mib: int) -> int:
    return min(problem.limits.memory_mib, container_mib - RESERVED_MIB)


def write_autograder(path: Path, course: Course, problem: Problem, container_mib: int) -> None:
    scripts = {
        "setup.sh": filled("gradescope/setup.sh", python=PYTHON),
        "run_autograder": filled("gradescope/run_autograder"),
    }
    files: dict[str, str | bytes] = {
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(problem)),
        "autograder.json": json.dumps(
            {"format": 1, "problem": problem.slug, "memory_mib": memory_limit(problem, container_mib)}
        ),
        **{f"course/{name}": text for name, text in _course_files(course, problem).items()},
        **_package_files(),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {**scripts, **files}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the permissions count.
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)


def unpublished_packages(problem: Problem) -> list[str]:
    """Those that were installed from a folder or an address, or are a local build such as `2.1+cpu`."""
    return [
        package.name
        for package in problem.packages
        if "+" in package.version or distribution(package.name).read_text("direct_url.json")
    ]


def _requirements(problem: Problem) -> list[str]:
    names = [*LIBRARIES, *(canonicalize_name(package.name) for package in problem.packages)]
    return [_requirement(name) for name in dict.fromkeys(names)]


def _requirement(name: str) -> str:
    """The version that is installed here, with which the problem was verified."""
    try:
        return f"{name}=={version(name)}"
    except PackageNotFoundError:
        return LINUX_ONLY[name]


def _course_files(course: Course, problem: Problem) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {
        "course.toml": "format = 1\n" + _default_rules(course) + track_tables(course, [problem]),
        **{f"problems/{problem.slug}/{FOLDER}/{name}": data for name, data in problem.provided.items()},
    }
    paths = [
        *(problem.folder / name for name in ("problem.toml", "statement.md", "starter.py", *problem.tests)),
        problem.reference_folder / "solution.py",
        *(problem.reference_folder / "mistakes" / f"{mistake.name}.py" for mistake in problem.mistakes),
    ]
    for path in filter(Path.exists, paths):
        files[path.relative_to(course.root).as_posix()] = path.read_text(encoding="utf-8-sig")
    return files


def _default_rules(course: Course) -> str:
    """course.toml's `[submission]` and `[tests]`. Their values are written alike in JSON and TOML."""
    tables = course.settings.model_dump(include=set(RuleTables.model_fields), exclude_unset=True)
    return "".join(
        f"{table}.{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for table, rules in tables.items()
        for key, value in rules.items()
    )


def _package_files() -> dict[str, str]:
    package = Path(grader.__file__).parent
    return {
        f"grader/{path.relative_to(package).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(package.rglob("*.py"))
        if path.relative_to(package).parts[0] not in LEFT_OUT
    }
