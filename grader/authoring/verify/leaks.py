"""Checks that the reference has not been copied into anything that students receive."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.authoring.source import (
    Definition,
    Function,
    code_of,
    definitions,
    is_docstring,
    is_public,
    parse,
    squeezed,
    without_comments,
)
from grader.authoring.verify.findings import Finding
from grader.authoring.verify.imports import provided_path
from grader.authoring.verify.prose import statement_of
from grader.course import Course, Problem
from grader.judge.submission.main_guard import is_main_guard

# What stands before a line of code that is commented out, quoted or typed at a prompt.
PREFIX = re.compile(r"^(?:\s|#|>|\.\.\.)*")
LARGEST_SOURCE = 1 << 20
"""A provided file of more bytes is data."""
TOP_LEVEL = "the program's top level"


@dataclass(frozen=True)
class Answer:
    """One function of the reference, or a program's code outside its functions."""

    name: str
    lines: list[str]

    def line_in(self, text: str) -> int | None:
        """Where in `text` the function's lines start, if all are there and in order."""
        pieces = _bare_lines(text)
        # One short line proves nothing, unless it stands under the function's name.
        is_named = self.name == TOP_LEVEL or f"def {self.name.rpartition('.')[2]}(" in text
        if len(self.lines) == 1 and not is_named:
            return None
        remaining = iter(pieces)
        return pieces.index(self.lines[0]) + 1 if all(line in remaining for line in self.lines) else None


def leaked_reference(problem: Problem) -> Iterator[Finding]:
    answers = _answers(problem.reference, problem.is_program)
    # A function that the starter holds ready-made is a gift, unless all of them are.
    given = _answers(problem.starter, problem.is_program)
    answers = [answer for answer in answers if answer not in given] or answers
    for path, text in [*_received(problem), *_provided(problem), *_lab_sources(problem)]:
        found = {answer.name: line for answer in answers if (line := answer.line_in(text))}
        if not found:
            continue
        line = None if path.name == "problem.toml" else min(found.values())
        if len(found) == len(answers):
            yield Finding(
                path, "the reference solution has leaked into this file, which students receive", line
            )
        elif any(len(answer.lines) > 1 for answer in answers if answer.name in found):
            message = (
                f"part of the reference has leaked into this file, which students receive: {', '.join(found)}"
            )
            yield Finding(path, message, line, severity="warning")


def leaked_elsewhere(course: Course, problem: Problem) -> Iterator[Finding]:
    """A later problem may hand out an earlier one's answer on purpose, so this only warns."""
    answers = _answers(problem.reference, problem.is_program)
    for other in course.problems.values():
        if other is problem or not answers:
            continue
        for path, text in [*_received(other), *_provided(other, without=problem.provided)]:
            if all(answer.line_in(text) for answer in answers):
                message = f"the reference of {problem.slug} is in this file, which students receive"
                yield Finding(path, message, severity="warning")


def _received(problem: Problem) -> Iterator[tuple[Path, str]]:
    statement = statement_of(problem)
    yield statement.path, statement.text
    yield problem.folder / "starter.py", problem.starter
    yield problem.folder / "test_hidden.py", problem.tests.get("test_hidden.py", "")
    yield problem.folder / "problem.toml", "\n".join(problem.hints).replace("`", "\n")


def _provided(problem: Problem, without: Mapping[str, bytes] | None = None) -> Iterator[tuple[Path, str]]:
    for name, content in problem.provided.items():
        if len(content) <= LARGEST_SOURCE and content != (without or {}).get(name):
            yield provided_path(problem, name), content.decode("utf-8-sig", errors="replace")


def _lab_sources(problem: Problem) -> Iterator[tuple[Path, str]]:
    for path in sorted(problem.folder.parents[1].glob("labs/*/*.py")):
        yield path, path.read_text(encoding="utf-8", errors="replace")


def _answers(source: str, is_program: bool) -> list[Answer]:
    tree = parse(source)
    lines = without_comments(source).split("\n")
    answers = []
    for name, node in definitions(tree):
        if isinstance(node, Function) and is_public(name) and (body := code_of(node)):
            code = map(_bare, lines[body[0].lineno - 1 : node.end_lineno])
            answers.append(Answer(name, [line for line in code if line]))
    answers = [answer for answer in answers if answer.lines]
    if is_program:
        spans = [lines[node.lineno - 1 : node.end_lineno] for node in _top_level(tree.body)]
        top_level = [line for span in spans for line in map(_bare, span) if line]
        # Beside functions, one line is only the call of `main`.
        if len(top_level) > bool(answers):
            answers.append(Answer(TOP_LEVEL, top_level))
    return answers


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and is_main_guard(node):
            yield from _top_level(node.body)
        elif not (isinstance(node, Definition | ast.Import | ast.ImportFrom) or is_docstring(node)):
            yield node


@lru_cache(maxsize=256)
def _bare_lines(text: str) -> list[str]:
    return [_bare(line) for line in text.split("\n")]


def _bare(line: str) -> str:
    return squeezed(PREFIX.sub("", line).partition("#")[0])
