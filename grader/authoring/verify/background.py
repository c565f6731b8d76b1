"""Keeps `verify`'s findings up to date with a course that is being edited, in background threads."""

import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Self

from grader.authoring.judges import Judges
from grader.authoring.verify.findings import Check, Finding, Outcome
from grader.authoring.verify.plan import Plan, plan_course, plan_problem
from grader.authoring.verify.run import run_check
from grader.course import Course
from grader.runtimes.native.pool import JudgePool


class _Stage(IntEnum):
    """The order in which one plan's checks are run."""

    QUICK = 0
    FIRST = 1
    OTHER = 2
    GRADED = 3


@dataclass(eq=False)
class _Task:
    plan: str
    check: Check
    stage: _Stage
    after: Self | None = None
    outcome: Future[Outcome] = field(default_factory=Future)
    claim: threading.Lock = field(default_factory=threading.Lock)
    """Taken for good by the thread that runs it."""

    @property
    def key(self) -> object:
        return self.plan, self.check.name, self.check.inputs, self.after

    def findings(self) -> list[Finding]:
        """A fault of the grader names no file, so it is given the problem's name."""
        return [
            replace(found, message=f"{self.plan}: {found.message}") if found.severity == "fault" else found
            for found in self.outcome.result().findings
        ]


class BackgroundVerifier:
    """`update` is for one thread at a time. Any thread may read."""

    def __init__(self, pool: JudgePool) -> None:
        self._judges = Judges(pool)
        self._course: Course | None = None
        self._tasks: list[_Task] = []
        self._edited_at: dict[str, float] = {}
        self._urgent: list[_Task] = []

    def update(self, course: Course) -> None:
        """Starts the checks whose inputs have changed, the problem that was edited last before the rest.

        Each update has a thread of its own, so a check that hangs on an old version holds nothing up.
        """
        slugs = [*course.broken, *course.problems]
        plans = [
            *(plan_problem(self._judges, course, slug, ["native"], False) for slug in slugs),
            plan_course(course),
        ]
        known = {task.key: task for task in self._tasks if task.check.inputs is not None}
        tasks = [task for plan in plans for task in _tasks_of(plan, known)]
        edited = {task.plan for task in tasks if task.check.inputs is not None and task.key not in known}
        edited.update(slug for slug in slugs if self._has_changed(course, slug))
        self._edited_at |= dict.fromkeys(edited, time.monotonic())
        self._urgent = [task for task in tasks if task.plan in edited and task.stage <= _Stage.FIRST]
        self._course, self._tasks = course, tasks
        threading.Thread(target=self._work, args=[tasks], name="verify", daemon=True).start()

    def wait_for_edited(self, seconds: float) -> None:
        """Until it is known whether the problems of the last update load, and their references pass."""
        wait([task.outcome for task in self._urgent], seconds)

    def findings(self) -> tuple[list[Finding], bool]:
        """Those so far, and whether checks are still running."""
        tasks = self._tasks
        done = [task for task in tasks if task.outcome.done()]
        return [finding for task in done for finding in task.findings()], len(done) < len(tasks)

    def close(self) -> None:
        """No more checks start."""
        self._tasks = []

    def _has_changed(self, course: Course, slug: str) -> bool:
        return self._course is None or self._course.problems.get(slug) != course.problems.get(slug)

    def _work(self, tasks: list[_Task]) -> None:
        queue = sorted(tasks, key=lambda task: (-self._edited_at.get(task.plan, 0), task.stage))
        # An earlier thread may still be at a plan's first check. What waits for that comes last.
        for may_wait in (False, True):
            for task in queue:
                if self._tasks is not tasks:
                    return
                after = task.after.outcome if task.after else None
                if (may_wait or after is None or after.done()) and task.claim.acquire(blocking=False):
                    task.outcome.set_result(run_check(task.check, after))


def _tasks_of(plan: Plan, known: dict[object, _Task]) -> list[_Task]:
    def task_of(check: Check, stage: _Stage, after: _Task | None = None) -> _Task:
        task = _Task(plan.name, check, _Stage.QUICK if check.inputs is None else stage, after)
        return known.get(task.key, task)

    first = task_of(plan.first, _Stage.FIRST)
    graded = [task_of(check, _Stage.GRADED, first) for check in plan.graded]
    return [first, *graded, *(task_of(check, _Stage.OTHER) for check in plan.others)]
