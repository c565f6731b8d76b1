"""The tables `[submission]`, `[tests]` and `[feedback]`. problem.toml overrides course.toml's defaults."""

import keyword
import re
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from grader.course.files import Table

STATEMENTS = (
    *("assert", "break", "class", "continue", "def", "del", "for", "global", "if", "import", "lambda"),
    *("match", "nonlocal", "raise", "try", "while", "with", "yield"),
)
"""Those that `forbid` knows."""
RESERVED_MODULES = frozenset({"grader", "hypothesis", "numpy", "pytest", "test_hidden", "test_secret"})
"""The tests need these names for themselves."""
_DISTRIBUTION = re.compile(r"[A-Za-z0-9_][A-Za-z0-9._-]*")


def is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in text.split("."))


def _module(name: str) -> str:
    if name.endswith(".py") or not is_dotted_name(name):
        raise ValueError(f"'{name}' is not a module's name: write what follows `import`, with no .py")
    if name.partition(".")[0] in RESERVED_MODULES:
        raise ValueError(f"the tests need the name '{name}' for themselves")
    return name


def _package(name: str) -> str:
    if not _DISTRIBUTION.fullmatch(name):
        raise ValueError(f"'{name}' is not a package's name: write it as in `pip install`, with no version")
    return name


def _forbidden(entry: str) -> str:
    is_method = entry.startswith(".") and entry[1:].isidentifier()
    if not (is_method or entry in STATEMENTS or is_dotted_name(entry)):
        raise ValueError(
            f"'{entry}' cannot be forbidden: write a name (sorted), a method (.sort), a module or its member "
            f"(numpy.sort), or one of {', '.join(STATEMENTS)}"
        )
    if entry.startswith("np."):
        raise ValueError(f"write 'numpy.{entry[3:]}': a module's real name covers every alias")
    return entry


class SubmissionRules(Table):
    module: Annotated[str, AfterValidator(_module)] = "solution"
    may_change_arguments: bool = False
    packages: list[Annotated[str, AfterValidator(_package)]] = Field(default=[])
    forbid: list[Annotated[str, AfterValidator(_forbidden)]] = Field(default=[])


class TestRules(Table):
    __test__ = False

    isolated: bool = True


class FeedbackRules(Table):
    """These decide no mark, and so are no part of a problem's version."""

    find_line: bool = True


class RuleTables(Table):
    submission: SubmissionRules = SubmissionRules()
    tests: TestRules = TestRules()
    feedback: FeedbackRules = FeedbackRules()


T = TypeVar("T", bound=Table)


def overridden(defaults: T, own: T) -> T:
    """Each key that `own` sets replaces the default, even with an empty list."""
    return defaults.model_copy(update=own.model_dump(exclude_unset=True))
