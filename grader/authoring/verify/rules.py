"""Checks of a problem's `forbid` rule."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.source import parse
from grader.authoring.verify.findings import Finding
from grader.authoring.verify.scripts import ScriptFailed, run_script
from grader.course import Problem
from grader.course.files import read_text
from grader.course.problem import read_settings
from grader.course.provided import module_names
from grader.course.rules import STATEMENTS
from grader.judge.submission import forbid
from grader.judge.wire.error_info import ErrorInfo, JudgeError


def breach_in(problem: Problem, source: str) -> ErrorInfo | None:
    try:
        if problem.submission.forbid:
            forbid.check(parse(source), problem.submission.forbid)
    except JudgeError as error:
        return error.info
    except (SyntaxError, ValueError):
        pass  # Grading it says so.
    return None


def broken_rule(problem: Problem, what: str, path: Path, source: str) -> Finding | None:
    breach = breach_in(problem, source)
    return breach and Finding(path, f"{what} breaks the `forbid` rule", breach.frames[-1][0], breach.summary)


def unknown_entries(problem: Problem) -> Iterator[Finding]:
    entries = [entry for entry in problem.submission.forbid if entry not in STATEMENTS]
    if not entries:
        return
    named = [module for package in problem.packages if package.is_named for module in package.modules]
    sources = "\n".join([*problem.tests.values(), problem.starter, problem.reference])
    request = {
        "entries": entries,
        "modules": [*module_names(problem.provided), *named],
        "methods": re.findall(r"(?:\bdef +|\.)(\w+)", sources),
        "statements": STATEMENTS,
    }
    is_own = "forbid" in read_settings(problem.folder).submission.model_fields_set
    path = problem.folder / "problem.toml" if is_own else problem.folder.parents[1] / "course.toml"
    try:
        unknown = run_script("run_lookups.py", tuple(problem.provided.items()), request)
    except ScriptFailed as error:
        yield Finding(path, "the names in `forbid` could not be looked up", None, str(error), "warning")
        return
    lines = read_text(path).split("\n")
    for entry, advice in unknown.items():
        quoted = re.compile(rf"""["']{re.escape(entry)}["']""")
        line = next((number for number, text in enumerate(lines, 1) if quoted.search(text)), None)
        yield Finding(
            path, f"`{entry}` in `forbid` names nothing that code would use", line, advice, "warning"
        )
