"""A problem's rules in plain words, for its page and for the downloaded exercise."""

from collections.abc import Sequence

from grader.course import Problem
from grader.course.provided import module_names
from grader.course.rules import STATEMENTS

_STATEMENTS = {
    "for": "`for` (in a loop or a comprehension)",
    "if": "`if` (as a statement or an expression)",
    "lambda": "`lambda`",
    "while": "`while` loops",
}


def rules_markdown(problem: Problem) -> str:
    """A list, which is empty if the problem has only the usual rules."""
    rules = []
    if forbidden := problem.submission.forbid:
        rules.append(f"**Not allowed:** {listed([_forbidden(entry) for entry in forbidden])}.")
    packages = [name for package in problem.packages if package.is_named for name in package.modules]
    modules = [name for name in module_names(problem.provided) if "." not in name and name != "conftest"]
    if importable := [f"`{name}`" for name in [*packages, *modules] if not name.startswith("_")]:
        shown = importable if len(importable) <= 8 else [*importable[:7], "the other provided modules"]
        rules.append(f"**Available to import,** besides the usual modules: {listed(shown)}.")
    if any(not name.endswith(".py") for name in problem.provided):
        rules.append("**Provided files** are read-only. Open one by its relative path.")
    if problem.is_program:
        rules.append("**Your file is run as a program.** It reads standard input, and all it prints counts.")
    return "".join(f"- {rule}\n" for rule in rules)


def compiled_packages(problem: Problem) -> list[str]:
    """Why a browser cannot run the problem. Dependencies are listed only if no named package is a cause."""
    named = {package.name for package in problem.packages if package.is_named}
    return [name for name in problem.server_only_packages if name in named] or problem.server_only_packages


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _forbidden(entry: str) -> str:
    if entry in STATEMENTS:
        return _STATEMENTS.get(entry, f"`{entry}` statements")
    return f"the method `{entry}()`" if entry.startswith(".") else f"`{entry}`"
