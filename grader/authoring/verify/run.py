"""Runs the checks on every core, and hands back their outcomes problem by problem."""

import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from grader.authoring.verify.findings import Check, Finding, GraderFault, Outcome
from grader.authoring.verify.plan import Plan
from grader.course import CourseError
from grader.runtimes.native.pool import JudgeFault


@dataclass(frozen=True)
class Result:
    name: str
    outcomes: list[Outcome]

    @property
    def findings(self) -> list[Finding]:
        return [finding for outcome in self.outcomes for finding in outcome.findings]


def run_plans(threads: Executor, plans: list[Plan], advance: Callable[[], None]) -> Iterator[Result]:
    def start(check: Check, after: Future[Outcome] | None = None) -> Future[Outcome]:
        future = threads.submit(run_check, check, after)
        future.add_done_callback(lambda _: advance())
        return future

    # Threads take checks in order, so one that waits for another never waits for a thread.
    # Each first check starts a problem early, which keeps the others from waiting at all.
    firsts = [start(plan.first) for plan in plans[:1]]
    started = []
    for index, plan in enumerate(plans):
        firsts += [start(following.first) for following in plans[index + 1 : index + 2]]
        others = [start(check) for check in plan.others]
        started.append([firsts[index], *(start(check, firsts[index]) for check in plan.graded), *others])
    for plan, futures in zip(plans, started, strict=True):
        yield Result(plan.name, _without_repeats([future.result() for future in futures]))


def run_check(check: Check, after: Future[Outcome] | None) -> Outcome:
    if after and after.result().findings:
        return Outcome(check, skipped=True)
    outcome = Outcome(check)
    start = time.monotonic()
    try:
        outcome.findings.extend(check.run())
    except CourseError as error:
        outcome.findings += [Finding(None, finding, severity="broken") for finding in error.findings]
    except (GraderFault, JudgeFault) as error:
        outcome.findings.append(Finding(None, f"the grader failed: {error}", severity="fault"))
    except Exception:
        message = f"the grader failed in the check '{check.name}'"
        outcome.findings.append(Finding(None, message, detail=traceback.format_exc(), severity="fault"))
    outcome.seconds = time.monotonic() - start
    return outcome


def _without_repeats(outcomes: list[Outcome]) -> list[Outcome]:
    """A broken file stops every check that reads it, and is reported by the first."""
    seen: set[Finding] = set()
    for outcome in outcomes:
        new = [finding for finding in outcome.findings if finding not in seen]
        outcome.skipped |= bool(outcome.findings) and not new
        outcome.findings = new
        seen.update(new)
    return outcomes
