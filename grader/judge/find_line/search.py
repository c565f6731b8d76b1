"""Tries edits, the likeliest first, until one passes the hidden tests or the time is up.

An edit is screened on one failing example. If the best one repairs only some tests, it is kept, and another
round looks for the next fault.
"""

import ast
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple

from grader.judge.client.channel import Channel, Stopped
from grader.judge.feedback.failure import Failure
from grader.judge.find_line.budget import SECONDS, Budget, OutOfTime
from grader.judge.find_line.edits import edits_of
from grader.judge.find_line.edits.clues import Clues
from grader.judge.find_line.leads import MARGIN, Evidence, Lead
from grader.judge.find_line.observation import Observation, Observer
from grader.judge.find_line.program import Edit, Program, with_loop_limits
from grader.judge.find_line.trials import Miss, Step, Trials
from grader.judge.grading import AnySuite
from grader.judge.report import TestInfo
from grader.judge.spec import HIDDEN, Profile
from grader.judge.wire.error_info import Kind

_MOST_EXAMPLES = 8
_EXAMPLES_SHARE = 0.3
"""Of the time that is left, for finding a round's failing examples."""
_TEST_SECONDS, _SCREEN_SECONDS = 1.0, 0.1
_TEST_ROUNDS, _SCREEN_ROUNDS = 30_000, 3000
"""Of one `while` loop."""
_SCREENS = (0, 2.5, 4)
"""What it adds to an edit's cost to try it on the first, second and third example that runs its line."""
_NOT_IN_EVERY_EXAMPLE = 1.0
_SUSPECT = 0.5
"""Is taken off for a line that raised, and for one that only failing tests run."""
_WORTH_OF_FULL_REPAIR = 3
"""How much more an edit may cost, if it repairs every test, than one that repairs some."""
_MOST_GUARDS = 4
_MOST_FAULTS = 3


class Resume(NamedTuple):
    """For a runtime whose judge can die with a candidate. A new search skips what the last one ruled out."""

    runs: int = 0
    passed: Sequence[int] = ()
    """The numbers of the screens that a candidate passed."""
    fatal: Sequence[int] = ()


@dataclass(eq=False)
class _Example:
    """The least that shows one test's failure on a fresh module."""

    steps: list[Step]
    failure: Failure
    observation: Observation
    seconds: float
    rounds: int
    """These two are a candidate's limits."""


class _Repair(NamedTuple):
    edit: Edit
    tests: list[TestInfo]


class LineSearch:
    """`before_run` is called before each piece of work, with the most seconds that it should take."""

    def __init__(
        self,
        suite: AnySuite,
        profile: Profile,
        open_channel: Callable[[], Channel],
        budget: Budget,
        before_run: Callable[[float], None] = lambda seconds: None,
        resume: Resume | None = None,
    ) -> None:
        self.leads: list[Lead] = []
        self.runs = 0
        self.passed: list[int] = []
        self._suite = suite
        self._budget = budget
        self._trials = Trials(suite, profile, open_channel, budget)
        self._before_run = before_run
        self._resume = resume or Resume()
        self._guards: list[Step] = []
        """The examples that earlier candidates broke, which later ones are likely to break too."""
        self._raised_lines: set[int] = set()
        self._failing_lines: set[int] = set()
        self._is_running = False
        self._program: Program

    def run(self, code: str, failed: Collection[str]) -> None:
        """`failed` has the ids of the tests that the code did not pass. The result is in `leads`."""
        failing = [test for test in self._trials.tests if test.id in failed]
        code = code.removeprefix("\ufeff")
        # The code may be too deep for `ast`, or may have left its process unable to answer.
        ends = suppress(OutOfTime, SyntaxError, ValueError, RecursionError, MemoryError, Stopped)
        with ends, self._suite.provided.in_use(), closing(self._trials):
            try:
                self._is_running = True
                self._search(code, failing)
            finally:
                self._is_running = False

    def check_time(self) -> None:
        """For a runtime's timer to call. It ends `run` at once if the budget is spent."""
        if self._is_running:
            self._budget.check()

    def _search(self, code: str, failing: list[TestInfo]) -> None:
        self._program = Program(code, self._suite.spec)
        kept: list[Edit] = []
        while len(kept) < _MOST_FAULTS and (examples := self._examples(failing)):
            if not kept:
                self._note_exception(code, examples)
                self._note_coverage(examples, failing)
            if not (repair := self._round(examples, failing, kept)):
                return
            failing = [test for test in failing if test not in repair.tests]
            kept.append(repair.edit)
            self._program.keep(repair.edit)

    def _run(self, code: str, steps: Sequence[Step], seconds: float, **options: bool) -> list[Miss] | None:
        """None if this run has ended an earlier search."""
        self._budget.check()
        self.runs += 1
        if self.runs in self._resume.fatal:
            return None
        self._before_run(seconds)
        return self._trials.run(code, steps, seconds, **options)

    def _examples(self, failing: list[TestInfo]) -> list[_Example]:
        """The cheapest first."""
        observer, source = Observer(self._program.tree), self._program.source()
        until = _EXAMPLES_SHARE + (1 - _EXAMPLES_SHARE) * self._budget.spent()
        examples = []
        for test in _spread(failing):
            if example := self._example(test, source, observer):
                examples.append(example)
            if examples and self._budget.spent() > until:
                break
        # Coarse steps keep the order the same from one search to the next.
        return sorted(
            examples, key=lambda one: (int(math.log(one.seconds / _SCREEN_SECONDS, 3)), one.observation.steps)
        )

    def _example(self, test: TestInfo, source: str, observer: Observer) -> _Example | None:
        source, tests = with_loop_limits(source, _TEST_ROUNDS), self._trials.tests
        steps = [Step(test)]
        if misses := self._run(source, steps, _TEST_SECONDS):
            is_slow = misses[0].failure.status in ("timeout", "memory", "crashed")
            if is_slow or self._run(source, [misses[0].step], _TEST_SECONDS):
                steps = [misses[0].step]
        else:  # It may fail only on what earlier tests leave behind.
            steps = [Step(earlier) for earlier in tests[: tests.index(test) + 1]]
            if not (misses := self._run(source, steps, _TEST_SECONDS)) or misses[0].step.test != test:
                return None
        failure, observation = misses[0].failure, Observation()
        if failure.status in ("timeout", "memory", "crashed"):
            return _Example(steps, failure, observation, 3 * _SCREEN_SECONDS, _SCREEN_ROUNDS)
        seconds = min(_TEST_SECONDS, max(_SCREEN_SECONDS, 5 * self._trials.seconds))
        is_endless = failure.key in ("SystemExit", "RecursionError")
        observed = with_loop_limits(observer.source, _SCREEN_ROUNDS if is_endless else _TEST_ROUNDS)
        if self._run(observed, steps, _TEST_SECONDS, observe=True):
            observation = observer.read(self._trials.seen)
        rounds = _SCREEN_ROUNDS if is_endless else max(_SCREEN_ROUNDS, observation.steps)
        return _Example(steps, failure, observation, seconds, rounds)

    def _note_exception(self, code: str, examples: list[_Example]) -> None:
        """The student's own text is run, for its line numbers."""
        raised = [one for one in examples if one.failure.kind is Kind.EXCEPTION and one.failure.frames]
        for example in [one for one in raised if one.failure.key != "SystemExit"][:1]:
            for _, failure in self._run(code, example.steps, example.seconds) or ():
                lines = tuple(line for line, _ in failure.frames[-1:] if 0 < line <= len(code.splitlines()))
                is_undefined = failure.key in ("NameError", "NotImplementedError")
                self.leads.append(Lead(Evidence.UNDEFINED if is_undefined else Evidence.RAISED, lines))
                self._raised_lines = set(lines)

    def _note_coverage(self, examples: list[_Example], failing: list[TestInfo]) -> None:
        observer = Observer(self._program.tree)
        passing = [test for test in self._trials.tests if test not in failing]
        ran = [example.observation.lines for example in examples]
        self._failing_lines = set.intersection(*ran)
        for test in _spread(passing):
            if (
                self._failing_lines
                and self._run(observer.source, [Step(test)], 2 * _SCREEN_SECONDS, observe=True) == []
            ):
                self._failing_lines -= observer.read(self._trials.seen).lines
        if 0 < len(fewest := min(ran, key=len)) <= 2:
            self.leads.append(Lead(Evidence.ONLY_LINES, tuple(sorted(fewest))))
        if 0 < len(lines := self._failing_lines) <= 2:
            # A branch that only failing tests take may be right, and its condition wrong.
            branches = (node for node in ast.walk(self._program.tree) if isinstance(node, ast.If))
            conditions = {node.lineno for node in branches if node.body[0].lineno in lines}
            self.leads.append(Lead(Evidence.FAILING_LINES, tuple(sorted(lines | conditions))))

    def _round(self, examples: list[_Example], failing: list[TestInfo], kept: list[Edit]) -> _Repair | None:
        """Gives the best edit that repairs only some tests, unless one repairs them all."""
        best: _Repair | None = None
        found: set[int] = set()
        most_cost, until = math.inf, 1.0
        for cost, edit, example, source in self._candidates(examples):
            if cost > most_cost or (self._budget.spent() > until and not found):
                break
            if found.intersection(edit.lines) or not self._passes_screen(source, example):
                continue
            lines = tuple(line for one in [*kept, edit] for line in one.lines)
            if not any(lead.evidence is Evidence.ONE_EXAMPLE for lead in self.leads):
                self.leads.append(Lead(Evidence.ONE_EXAMPLE, lines, cost))
            wanted = len(failing) if found or edit.is_pair else len(best.tests) + 1 if best else 1
            repaired = self._repaired(source, failing, wanted)
            if len(repaired) == len(failing):
                evidence = Evidence.SEVERAL_EDITS if kept or edit.is_pair else Evidence.ONE_EDIT
                self.leads.append(Lead(evidence, lines, cost))
                most_cost = most_cost if found else cost + MARGIN
                found.update(edit.lines)
            elif repaired:
                best = _Repair(edit, repaired)
                if not kept:
                    self.leads = [lead for lead in self.leads if lead.evidence is not Evidence.SOME_TESTS]
                    self.leads.append(Lead(Evidence.SOME_TESTS, lines, cost))
                # If the other failures do not run this line, they have a fault of their own.
                others = [one for one in examples if one.steps[-1].test not in repaired]
                is_apart = others and not any(_runs(one, edit) for one in others)
                most_cost = cost + (MARGIN if is_apart else _WORTH_OF_FULL_REPAIR)
                until = min(until, (1 + self._budget.spent()) / 2)
        return None if found else best

    def _candidates(self, examples: list[_Example]) -> Iterator[tuple[float, Edit, _Example, str]]:
        """The likeliest first, each with its source. Different edits often give the same one."""
        tried = {(self._program.source(), example) for example in examples}
        for cost, edit, example in self._queue(examples):
            self._budget.check()
            try:
                source = self._program.source(edit)
            except ValueError:  # Before Python 3.12, not every expression can stand in an f-string.
                continue
            if (source, example) not in tried:
                tried.add((source, example))
                yield cost, edit, example, source

    def _queue(self, examples: list[_Example]) -> list[tuple[float, Edit, _Example]]:
        self._before_run(SECONDS)  # Listing the edits must not look like a candidate that hangs.
        clues = Clues(self._suite.spec["files"][HIDDEN], [example.failure for example in examples])
        kinds: dict[ast.AST, set[str]] = {}
        for example in examples:
            for node, seen in example.observation.kinds.items():
                kinds.setdefault(node, set()).update(seen)
        queue = []
        for edit in edits_of(self._program.tree, kinds, clues, self._budget):
            running = [example for example in examples if _runs(example, edit)]
            cost = edit.cost + _NOT_IN_EVERY_EXAMPLE * (len(running) < len(examples))
            cost -= _SUSPECT * sum(
                not lines.isdisjoint(edit.lines) for lines in (self._raised_lines, self._failing_lines)
            )
            queue += [
                (cost + extra, edit, example) for extra, example in zip(_SCREENS, running, strict=False)
            ]
        return sorted(queue, key=lambda entry: entry[0])

    def _passes_screen(self, source: str, example: _Example) -> bool:
        if self.runs < self._resume.runs and self.runs + 1 not in self._resume.passed:
            self.runs += 1
            return False
        if self._run(with_loop_limits(source, example.rounds), example.steps, example.seconds) != []:
            return False
        self.passed.append(self.runs)
        return True

    def _repaired(self, source: str, failing: list[TestInfo], wanted: int) -> list[TestInfo]:
        """The failing tests that it passes. Empty if it breaks a test, or passes fewer than `wanted`."""
        limited = with_loop_limits(source, _TEST_ROUNDS)
        if self._guards and self._run(limited, self._guards, _TEST_SECONDS) != []:
            return []
        misses = self._run(limited, [*map(Step, failing)], _TEST_SECONDS, stop=wanted == len(failing))
        if misses is None or len(failing) - len(misses) < wanted:
            return []
        left = [miss.step.test for miss in misses]
        misses = self._run(
            source, [Step(test) for test in self._trials.tests if test not in left], _TEST_SECONDS
        )
        if misses and misses[0].step.test not in failing and misses[0].failure.kind is not Kind.SLOW:
            self._guards = list(dict.fromkeys([misses[0].step, *self._guards]))[:_MOST_GUARDS]
        return [test for test in failing if test not in left] if misses == [] else []


def _spread(tests: list[TestInfo]) -> list[TestInfo]:
    """A few, from all over the file."""
    return tests[:: math.ceil(len(tests) / _MOST_EXAMPLES) or 1]


def _runs(example: _Example, edit: Edit) -> bool:
    return any(map(example.observation.ran, edit.statements))
