"""Puts the problem together in a temporary course, tries it there, and only then adds it to the real one."""

import ast
import json
import math
import shutil
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from grader.authoring.existing_suite.module_name import module_name
from grader.authoring.existing_suite.neighbours import Needs, Neighbours
from grader.authoring.existing_suite.python_file import PythonFile
from grader.authoring.existing_suite.starter import Starter, names_used
from grader.authoring.existing_suite.statement import statement
from grader.authoring.scaffold import Refused, check_slug, title_of
from grader.authoring.source import definitions
from grader.authoring.verify.findings import failures, why_not_passed
from grader.course import Course, CourseError, Problem
from grader.course.packages import MissingPackage, find_packages
from grader.course.problem import Limits, load_problem
from grader.course.provided import FOLDER, MAX_FILES, module_names, read_provided
from grader.course.rules import SubmissionRules
from grader.judge.client.time_budget import TOTAL_IN_LIMITS
from grader.judge.report import Report
from grader.judge.spec import HIDDEN, REFERENCE, Fault
from grader.runtimes.native.pool import JudgePool

MOST_SECONDS = 60
TRIAL_SECONDS = MOST_SECONDS // 2
"""`verify` refuses a reference that takes over half of the limit."""
SLACK = 10
"""A browser is several times slower, and so is many a right solution."""


@dataclass
class Draft:
    """What the author gave, and what the files themselves say."""

    course: Course
    slug: str
    tests: PythonFile
    solution: PythonFile
    module: str
    needs: Needs

    @classmethod
    def read(cls, course: Course, slug: str, tests: Path, solution: Path, module: str | None) -> "Draft":
        """Raises Refused or CourseError."""
        check_slug(course.root, slug)
        files = PythonFile.read(tests), PythonFile.read(solution)
        if tests.samefile(solution):
            raise Refused("Students download the tests, so the solution must be in a file of its own.")
        if _has_tests(files[1]) and not _has_tests(files[0]):
            raise Refused(f"{tests} has no tests, and {solution} has. Are --tests and --solution swapped?")
        neighbours = Neighbours(*files)
        module = module or module_name(*files, neighbours)
        try:
            SubmissionRules(module=module)
        except ValidationError as error:
            raise Refused(f"--module: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
        needs = neighbours.needs(module)
        if len(needs.files) > MAX_FILES:
            raise Refused(f"{tests} names more than the {MAX_FILES:,} files that a problem may provide.")
        return cls(course, slug, *files, module, needs)

    def notes(self) -> list[str]:
        """What the two files ask for, and do not get."""
        notes = [
            f"{path} was not copied: it is another solution, and students can read provided files."
            for path in sorted(self.needs.withheld)
        ]
        of_course = module_names(_course_files(self))
        for name in sorted(self.needs.missing.difference(of_course)):
            try:
                find_packages((name,))
            except MissingPackage as error:
                notes.append(f"No {name}.py is beside the tests or the solution, and {error}")
        return notes


@dataclass
class Made:
    reference: Report
    starter: Report
    slowest: float
    """The reference's time for one test, in seconds."""
    cpu_seconds: int | None
    warnings: list[Fault]
    files: list[Path] = field(default_factory=list)


def make_problem(draft: Draft, pool: JudgePool) -> Made:
    """Raises Refused, having written nothing, unless the solution passes."""
    with TemporaryDirectory(prefix="grader-new-") as temporary:
        root = Path(temporary).resolve()
        folder = root / "problems" / draft.slug
        try:
            problem = _stage(draft, root)
            made, starter = _try(draft, problem, pool)
        except (CourseError, Refused) as error:
            lines = [_with_own_paths(str(error), draft, root), *draft.notes()]
            lines.append(f"The tests were run with {draft.solution.path} as the module `{draft.module}`.")
            raise Refused("\n".join([*lines, "Nothing was written."])) from None
        _write(folder / "starter.py", starter)
        _write(folder / "statement.md", statement(title_of(draft.slug), starter, list(draft.needs.files)))
        _write(folder / "problem.toml", _settings(draft, made.cpu_seconds))
        made.files = _add_to_course(root, draft)
        return made


def _stage(draft: Draft, root: Path) -> Problem:
    folder = root / "problems" / draft.slug
    for name, content in _course_files(draft).items():
        _write(root / FOLDER / name, content)
    for name, path in draft.needs.files.items():
        (folder / FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / FOLDER / name)
    _write(folder / HIDDEN, draft.tests.path.read_bytes())
    _write(root / "reference" / draft.slug / REFERENCE, draft.solution.path.read_bytes())
    _write(folder / "problem.toml", _settings(draft, None))
    for name in ("starter.py", "statement.md"):
        _write(folder / name, "")
    problem = load_problem(root, draft.slug, draft.course.settings)
    return replace(problem, limits=Limits(cpu_seconds=TRIAL_SECONDS))


def _try(draft: Draft, problem: Problem, pool: JudgePool) -> tuple[Made, str]:
    if faults := pool.faults(problem):
        fault = faults[0]
        raise Refused(f"{draft.tests.path}:{fault['line']}: {fault['text']}\n{fault['detail']}")
    report = pool.grade(problem, problem.reference, diagnose=False)
    if report.notices:
        raise Refused(f"{draft.solution.path}:{report.notices[0].line}: {report.notices[0].message}")
    if report.verdict != "passed":
        count = f"{len(failures(report))} of the {len(report.tests)} tests"
        raise Refused(f"{draft.solution.path} does not pass {count}.\n{why_not_passed(report)}")
    start = time.monotonic()
    seconds = pool.cpu_seconds(problem, problem.reference).values()
    # Importing the files has the same limit as a test. Under a second, this is the judge's own time.
    loading = int(time.monotonic() - start - sum(seconds))
    limit = math.ceil(SLACK * max(*seconds, loading, sum(seconds) / TOTAL_IN_LIMITS))
    cpu_seconds = min(limit, MOST_SECONDS) if limit > Limits().cpu_seconds else None
    starter, result = _best_starter(draft, problem, pool)
    return Made(report, result, max(seconds), cpu_seconds, pool.warnings(problem)), starter


def _best_starter(draft: Draft, problem: Problem, pool: JudgePool) -> tuple[str, Report]:
    """If a constant's value passes a test, it is part of the answer."""

    def graded(hidden: set[str]) -> tuple[str, Report]:
        source = Starter(draft.solution, draft.module, [draft.tests, *draft.needs.helpers], hidden).source
        return source, pool.grade(problem, source, diagnose=False, shrink=False)

    best = graded(set())
    if passed := {test.id.replace("::", ".") for test in best[1].tests if test.status == "passed"}:
        tests = [node for name, node in definitions(draft.tests.tree) if name in passed]
        for nodes in ([inner for test in tests for inner in ast.walk(test)], draft.tests.nodes):
            other = graded(names_used(nodes, variables=True))
            if other[1].verdict == "failed" and (other[1].score or 0) < (best[1].score or 0):
                best = other
    return best


def _settings(draft: Draft, cpu_seconds: int | None) -> str:
    text = f"[submission]\nmodule = {json.dumps(draft.module, ensure_ascii=False)}\n"
    if draft.needs.packages:
        packages = sorted({*draft.needs.packages, *draft.course.settings.submission.packages})
        text += f"packages = {json.dumps(packages)}\n"
    text += "\n[tests]\nisolated = false\n"
    return text + (f"\n[limits]\ncpu_seconds = {cpu_seconds}\n" if cpu_seconds else "")


def _add_to_course(root: Path, draft: Draft) -> list[Path]:
    """The problem's own folder comes last, since it is what makes the course load it."""
    check_slug(draft.course.root, draft.slug)
    folders = [Path(side, draft.slug) for side in ("reference", "problems")]
    try:
        for folder in folders:
            shutil.copytree(root / folder, draft.course.root / folder)
    except BaseException:
        for folder in folders:
            shutil.rmtree(draft.course.root / folder, ignore_errors=True)
        raise
    paths = (path for folder in folders for path in (draft.course.root / folder).iterdir())
    return sorted(path for path in paths if path.is_file())


def _course_files(draft: Draft) -> dict[str, bytes]:
    return read_provided(draft.course.root, draft.course.root / "problems" / draft.slug, draft.module)


def _with_own_paths(text: str, draft: Draft, root: Path) -> str:
    folder = root / "problems" / draft.slug
    originals = {folder / FOLDER / name: path for name, path in draft.needs.files.items()}
    originals |= {
        folder / HIDDEN: draft.tests.path,
        root / "reference" / draft.slug / REFERENCE: draft.solution.path,
    }
    for copy, original in originals.items():
        text = text.replace(str(copy), str(original))
    return text.replace(f"{root}/", "").replace(
        "is `module` right in problem.toml?", "if that is wrong, use --module."
    )


def _has_tests(file: PythonFile) -> bool:
    return any(name.rpartition(".")[2].startswith("test") for name, _ in definitions(file.tree))


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
