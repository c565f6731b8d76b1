"""One problem: its two folders, read into memory."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from grader.course.file_use import writes_files
from grader.course.files import CourseError, Table, read_table, read_text
from grader.course.packages import MissingPackage, Package, find_packages
from grader.course.provided import read_provided
from grader.course.rules import RuleTables, SubmissionRules, overridden

SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
TEST_FILES = ("test_hidden.py", "test_secret.py")
Difficulty = Literal["easy", "medium", "hard"]


class Limits(Table):
    cpu_seconds: float = Field(default=2, gt=0, le=60)
    memory_mib: int = Field(default=512, ge=32, le=8192)


class ProblemSettings(RuleTables):
    """problem.toml. The file and each of its keys are optional."""

    title: str | None = None
    difficulty: Difficulty = "medium"
    track: str | None = None
    order: float = 1000
    hints: list[str] = Field(default_factory=list)
    limits: Limits = Limits()


@dataclass(frozen=True)
class Mistake:
    """A known wrong solution. Its docstring is the advice, which is empty if it has none."""

    name: str
    source: str
    advice: str


@dataclass(frozen=True)
class Problem:
    slug: str
    folder: Path
    reference_folder: Path
    title: str
    difficulty: Difficulty
    track: str | None
    order: float
    hints: list[str]
    limits: Limits
    submission: SubmissionRules
    statement: str
    """Markdown, less the opening `# Title` line."""
    starter: str
    tests: dict[str, str]
    """Source by file name."""
    reference: str
    explanation: str
    accepted: dict[str, str]
    """Source by file name, less `.py`."""
    mistakes: list[Mistake]
    isolated: bool = True
    provided: dict[str, bytes] = field(default_factory=dict)
    """Content by relative name, the course's own included."""
    packages: tuple[Package, ...] = ()
    """Those that `submission` names, and all that they need."""
    writes_files: bool = False
    """Whether its shared tests get a file system in memory, for which `packages` holds pyfakefs."""
    find_line: bool = True
    """Whether the search for a wrong line is on offer."""

    @property
    def is_program(self) -> bool:
        """Whether its tests run the file as a program. It is then loaded only once a test reads a name."""
        return any(re.search(r"\brun_program\s*\(", source) for source in self.tests.values())

    @property
    def filename(self) -> str:
        """What a student's file is called where the tests import it."""
        return self.submission.module.replace(".", "/") + ".py"

    @property
    def server_only_packages(self) -> list[str]:
        """Those that keep its tests from running in a browser, where NumPy is the only compiled one."""
        return [package.name for package in self.packages if package.is_compiled]

    @cached_property
    def version(self) -> str:
        """Hashes what decides a mark: the tests, the reference, the limits, and any rules or files."""
        limits = [float(self.limits.cpu_seconds), self.limits.memory_mib]
        rules = self.submission.model_dump(exclude_defaults=True)
        if not self.isolated:
            rules["isolated"] = False
        if self.provided:
            rules["provided"] = {
                name: hashlib.sha256(data).hexdigest() for name, data in self.provided.items()
            }
        content = json.dumps([self.tests, self.reference, limits, *[rules] * bool(rules)], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def read_settings(folder: Path) -> ProblemSettings:
    path = folder / "problem.toml"
    return read_table(path, ProblemSettings) if path.exists() else ProblemSettings()


def load_problem(root: Path, slug: str, defaults: RuleTables) -> Problem:
    folder, reference = root / "problems" / slug, root / "reference" / slug
    if not SLUG.fullmatch(slug):
        raise CourseError(f"{folder}: name a problem with lower-case letters, digits and hyphens")
    required = [folder / "statement.md", folder / "starter.py", reference / "solution.py"]
    findings = [f"{path}: this file is missing" for path in required if not path.exists()]
    tests = {name: read_text(folder / name) for name in TEST_FILES if (folder / name).exists()}
    if not tests:
        findings.append(f"{folder / TEST_FILES[0]}: this file is missing; a problem needs a test file")
    try:
        settings = read_settings(folder)
        submission = overridden(defaults.submission, settings.submission)
        provided = read_provided(root, folder, submission.module)
        packages = find_packages(tuple(submission.packages))
    except CourseError as error:
        findings += error.findings
    except MissingPackage as error:
        is_own = "packages" in settings.submission.model_fields_set
        findings.append(f"{folder / 'problem.toml' if is_own else root / 'course.toml'}: {error}")
    if findings:
        raise CourseError(*findings)

    statement, starter, solution = map(read_text, required)
    heading = re.match(r"\s*# +(.+)\n*", statement)
    explanation = reference / "explanation.md"
    problem = Problem(
        slug=slug,
        folder=folder,
        reference_folder=reference,
        title=settings.title or (heading[1].strip() if heading else slug),
        difficulty=settings.difficulty,
        track=settings.track,
        order=settings.order,
        hints=settings.hints,
        limits=settings.limits,
        submission=submission,
        statement=statement[heading.end() :] if heading else statement,
        starter=starter,
        tests=tests,
        reference=solution,
        explanation=read_text(explanation) if explanation.exists() else "",
        accepted={path.stem: read_text(path) for path in sorted(reference.glob("accepted/[!.]*.py"))},
        mistakes=[_load_mistake(path) for path in sorted(reference.glob("mistakes/[!.]*.py"))],
        isolated=overridden(defaults.tests, settings.tests).isolated,
        provided=provided,
        packages=packages,
        find_line=overridden(defaults.feedback, settings.feedback).find_line,
    )
    return problem if problem.isolated else _with_memory_files(problem)


def _with_memory_files(problem: Problem) -> Problem:
    """Tests that name pyfakefs start it themselves."""
    helpers = [content for name, content in problem.provided.items() if name.endswith(".py")]
    is_named = any(package.name == "pyfakefs" for package in problem.packages)
    if is_named or not writes_files([*problem.tests.values(), problem.reference, *helpers], problem.filename):
        return problem
    unnamed = [replace(package, is_named=False) for package in find_packages(("pyfakefs",))]
    return replace(problem, packages=(*problem.packages, *unnamed), writes_files=True)


def _load_mistake(path: Path) -> Mistake:
    source = read_text(path)
    try:
        advice = ast.get_docstring(ast.parse(source)) or ""
    except SyntaxError as error:
        raise CourseError(f"{path}:{error.lineno}: {error.msg}") from None
    return Mistake(path.stem, source, " ".join(advice.split()))
