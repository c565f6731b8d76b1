"""Wrong solutions whose wrong lines are known, for `benchmarks.find_line`.

Each TOML file here is a model-written exercise. An entry of `wrong` lists the replacements that turn its
`solution` into a wrong one. The edits and their costs were fitted to `tuning/`. Four kinds of edit and two
limits answer misses in `held_out/`, so a rerun on it flatters the search a little.
"""

import ast
import random
import tomllib
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.diagnosis.cases import written
from grader.course import Problem, load_course

_SMALL_DIFFERENCE = 4


@dataclass(frozen=True)
class WrongSolution:
    name: str
    problem: Problem
    code: str
    true_lines: set[int]
    """Empty if it is too unlike the reference to tell."""


def other_subjects(batch: str, root: Path) -> list[WrongSolution]:
    """Writes their course in `root`."""
    exercises = {
        path.stem: tomllib.loads(path.read_text()) for path in (Path(__file__).parent / batch).iterdir()
    }
    files = {"course.toml": ""}
    for slug, exercise in exercises.items():
        files |= {
            f"problems/{slug}/problem.toml": exercise.get("settings", ""),
            f"problems/{slug}/statement.md": "",
            f"problems/{slug}/starter.py": "",
            f"problems/{slug}/test_hidden.py": exercise["tests"],
            f"reference/{slug}/solution.py": exercise["solution"],
        }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    solutions = []
    for slug, problem in sorted(load_course(root).problems.items()):
        for name, replacements in exercises[slug]["wrong"].items():
            code = problem.reference
            for right, wrong in replacements:
                code = code.replace(right, wrong)
            solutions.append(
                WrongSolution(f"{slug}/{name}", problem, code, _differing(code, problem.reference))
            )
    return solutions


def known_mistakes(count: int, start: int) -> list[WrongSolution]:
    """A stretch of the built-in course's mistakes, in a seeded random order."""
    solutions = []
    for slug, problem in sorted(load_course().problems.items()):
        for mistake in problem.mistakes:
            code = _plain(mistake.source)
            lines = _differing(code, _plain(problem.reference))
            lines = lines if len(lines) <= _SMALL_DIFFERENCE else set()
            solutions.append(WrongSolution(f"{slug}/{mistake.name}", problem, code, lines))
    random.Random(0).shuffle(solutions)
    return sorted(solutions[start : start + count], key=lambda solution: solution.name)


def fresh_for_the_course() -> list[WrongSolution]:
    """Those of `benchmarks.diagnosis`. The search was not fitted to them."""
    return [
        WrongSolution(f"{slug}/{case.name}", problem, case.source, _differing(case.source, case.right))
        for slug, problem in load_course().problems.items()
        for case in written(problem, "fresh")
    ]


def _plain(source: str) -> str:
    """Without the docstrings, comments, annotations and layout in which two files may also differ."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        vars(node).update(
            {
                field: None
                for field in ("annotation", "returns")
                if isinstance(node, ast.arg | ast.FunctionDef)
            }
        )
    return ast.unparse(tree)


def _differing(code: str, right: str) -> set[int]:
    """The lines that differ. Where a line is missing, they are the two beside the gap."""
    numbered = [(number, line) for number, line in enumerate(code.splitlines(), 1) if line.strip()]
    matcher = SequenceMatcher(None, [line for _, line in numbered], [*filter(str.strip, right.splitlines())])
    lines = set()
    for tag, start, end, _, _ in matcher.get_opcodes():
        if tag != "equal":
            lines |= {number for number, _ in numbered[start:end] or numbered[max(0, start - 1) : start + 1]}
    return lines
