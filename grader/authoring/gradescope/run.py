"""What `run_autograder` runs: grades the submission under an /autograder folder, and writes its results."""

import json
import os
import stat
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring.batch.archive import Unreadable
from grader.authoring.batch.choice import Chooser
from grader.authoring.batch.grading import unread_report
from grader.authoring.batch.submissions import Submission, gather_one
from grader.authoring.gradescope.results import no_mark, results_of
from grader.course import Problem, load_course
from grader.judge.report import Report
from grader.runtimes.native.pool import JudgePool, SandboxUnavailable

PRIVATE = ("source", "results", "submission", "submission_metadata.json")


def main(root: Path, check: bool) -> None:
    # The recordings hold the secret tests' inputs, so they stay beside the tests.
    os.environ["REPLAY_LAB_CACHE"] = str(root / "source" / "cache")
    if check:
        _check(root)
        return
    try:
        results = _results(root)
    except SandboxUnavailable as reason:
        results = no_mark(
            f"This machine cannot keep a submission away from the tests and the results file: {reason}"
        )
    except Exception:
        # Only staff see the log, and an error may quote a secret test.
        traceback.print_exc()
        results = no_mark("The autograder failed. Its log says why.")
    draft = root / "results" / "results.json.part"
    draft.write_text(json.dumps(results), encoding="utf-8")
    draft.replace(draft.with_suffix(""))


def _check(root: Path) -> None:
    problem = _problem(root)
    # Only the course's own code runs here, and an image is built on another kernel than it runs on.
    with JudgePool(1, sandbox=False) as pool:
        pool.prepare(problem)
        report = pool.grade(problem, problem.reference)
    if report.verdict != "passed":
        sys.exit(f"The reference solution does not pass here.\n{json.dumps(results_of(report), indent=2)}")


def _results(root: Path) -> dict[str, Any]:
    problem = _problem(root)
    with _confined_pool(root) as pool:
        return results_of(_grade(pool, problem, root / "submission"))


def _problem(root: Path) -> Problem:
    settings = json.loads((root / "source" / "autograder.json").read_text(encoding="utf-8"))
    problem = load_course(root / "source" / "course").problem(settings["problem"])
    return replace(problem, limits=problem.limits.model_copy(update={"memory_mib": settings["memory_mib"]}))


def _confined_pool(root: Path) -> JudgePool:
    try:
        return JudgePool(1)
    except SandboxUnavailable as reason:
        if os.geteuid() != 0:
            raise
        print(f"Falling back on an unprivileged user, as {reason}", file=sys.stderr)
    # Right code would otherwise fail on its imports.
    for folder in {parent for module in (os, np) for parent in Path(module.__file__ or "").resolve().parents}:
        if not folder.stat().st_mode & stat.S_IXOTH:
            raise SandboxUnavailable(f"there is no Landlock, and only root can reach the Python in {folder}")
    for path in filter(Path.exists, (root / name for name in PRIVATE)):
        os.chown(path, 0, 0)
        path.chmod(0o700)
    return JudgePool(1, sandbox="user")


def _grade(pool: JudgePool, problem: Problem, folder: Path) -> Report:
    try:
        submission = _chosen(problem, folder)
        why = submission.error and f"{Path(submission.file).name}: {submission.error}"
    except Unreadable as error:
        why = f"Your submission cannot be graded. {error}"
    if why:
        return unread_report(problem, "native", pool.describe(problem), why)
    return pool.grade(problem, submission.code)


def _chosen(problem: Problem, folder: Path) -> Submission:
    """The one file to grade, when others came with it."""
    chooser = Chooser(problem)
    candidates = chooser.likeliest(gather_one(str(folder), chooser.choose).submissions)
    if len({(submission.code, submission.error) for submission in candidates}) > 1:
        listed = ", ".join(Path(submission.file).name for submission in candidates)
        raise Unreadable(f"It is not clear which file is your answer: {listed}. Hand in just one.")
    return candidates[0]


if __name__ == "__main__":
    main(Path(sys.argv[1]), check="--check" in sys.argv[2:])
