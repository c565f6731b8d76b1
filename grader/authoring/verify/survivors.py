"""Checks that the tests notice each mutant of the reference."""

from collections.abc import Iterator
from functools import partial

from grader.authoring.mutation.equivalents import FILE_NAME, entry_for, read_claims
from grader.authoring.mutation.mutants import Mutant, diff, mutants_of
from grader.authoring.verify.findings import Check, Finding, failures, sound
from grader.authoring.verify.rules import breach_in
from grader.course import CourseError, Problem
from grader.runtimes.native.pool import JudgePool


def mutant_checks(pool: JudgePool, problem: Problem) -> Iterator[Check]:
    try:
        claims = read_claims(problem.reference_folder / FILE_NAME)
    except CourseError:
        claims = []  # `stale_claims` reports it.
    for mutant in _mutants(problem):
        marked = any(claim.covers(mutant) for claim in claims)
        subject = f"line {mutant.line}: {mutant.changed}"
        yield Check(
            "equivalent" if marked else "mutant", partial(_try, pool, problem, mutant, marked), subject
        )


def stale_claims(problem: Problem) -> Iterator[Finding]:
    path = problem.reference_folder / FILE_NAME
    claims = read_claims(path)
    mutants = _mutants(problem) if claims else []
    for claim in claims:
        if not any(map(claim.covers, mutants)):
            message = f"the reference has no such mutant in '{claim.function}'; remove it from this file"
            yield Finding(path, message, detail=f"-{claim.original}\n+{claim.changed}", severity="warning")


def _mutants(problem: Problem) -> list[Mutant]:
    """One that breaks `forbid` is refused before any test runs, and so says nothing of the tests."""
    mutants = mutants_of(problem.reference, is_program=problem.is_program)
    return [mutant for mutant in mutants if not breach_in(problem, mutant.source)]


def _try(pool: JudgePool, problem: Problem, mutant: Mutant, marked: bool) -> Iterator[Finding]:
    report = sound(pool.grade(problem, mutant.source, diagnose=False, shrink=False, fail_fast=True))
    path = problem.reference_folder / "solution.py"
    killer = next(iter(failures(report)), None)
    if report.verdict == "passed":
        if not marked:
            detail = (
                f"{diff(problem.reference, mutant)}\n"
                f"Add a test that it fails. Or, if it is right, give the reason in {FILE_NAME}:\n"
                f"{entry_for(mutant)}"
            )
            yield Finding(path, "a mutant survives: this change passes every test", mutant.line, detail)
    elif marked:
        message = (
            f"this mutant is marked as equivalent, but {f'fails {killer.id}' if killer else 'is invalid'}"
        )
        yield Finding(path, message, mutant.line, diff(problem.reference, mutant), "warning")
    elif killer and killer.secret and "test_hidden.py" in problem.tests:
        message = f"a mutant survives the hidden tests, so the page calls it right; only {killer.id} fails it"
        yield Finding(path, message, mutant.line, diff(problem.reference, mutant), "warning")
