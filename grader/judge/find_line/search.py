"""Tries edits, the likeliest first, until one passes the hidden tests or the time is up.

An edit is screened on one failing example. If the best one repairs only some tests, it is kept, and another
round looks for the next fault.
"""

import ast
import math
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from grader.judge.client.channel import Stopped
from grader.judge.find_line.budget import SECONDS, OutOfTime
from grader.judge.find_line.edits import edits_of
from grader.judge.find_line.edits.clues import Clues
from grader.judge.find_line.examples import (
    TEST_ROUNDS,
    TEST_SECONDS,
    Example,
    coverage_leads,
    exception_leads,
    failing_examples,
    only_failing_lines,
)
from grader.judge.find_line.leads import MARGIN, Evidence, Lead
from grader.judge.find_line.program import Edit, Program, with_loop_limits
from grader.judge.find_line.trials import Step, Trials
from grader.judge.report import TestInfo
from grader.judge.spec import HIDDEN
from grader.judge.submission import notebook
from grader.judge.wire.error_info import Kind

_SCREENS = (0, 2.5, 4)
"""What it adds to an edit's cost to try it on the first, second and third example that runs its line."""
_NOT_IN_EVERY_EXAMPLE = 1.0
_SUSPECT = 0.5
"""Is taken off for a line that raised, and for one that only failing tests run."""
_WORTH_OF_FULL_REPAIR = 3
"""How much more an edit may cost, if it repairs every test, than one that repairs some."""
_MOST_COST_OF_PART = 5
"""An unlikelier edit that repairs only some tests is often an accident."""
_MOST_GUARDS = 4
_MOST_FAULTS = 3


class _Repair(NamedTuple):
    edit: Edit
    tests: list[TestInfo]


class LineSearch:
    def __init__(self, trials: Trials) -> None:
        self.leads: list[Lead] = []
        self._trials = trials
        self._suite = trials.suite
        self._budget = trials.budget
        self._guards: list[Step] = []
        """The examples that earlier candidates broke, which later ones are likely to break too."""
        self._suspects: list[set[int]] = []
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
                self._search(notebook.as_text(code) if notebook.is_json(code) else code, failing)
            finally:
                self._is_running = False

    def check_time(self) -> None:
        """For a runtime's timer to call. It ends `run` at once if the budget is spent."""
        if self._is_running:
            self._budget.check()

    def _search(self, code: str, failing: list[TestInfo]) -> None:
        self._program = Program(code, self._suite.spec)
        kept: list[Edit] = []
        while len(kept) < _MOST_FAULTS:
            if not (examples := failing_examples(self._trials, self._program, failing, self._budget)):
                return
            if not kept:
                self.leads += exception_leads(self._trials, code, examples)
                raised = {line for lead in self.leads for line in lead.lines}
                only_failing = only_failing_lines(self._trials, self._program, examples, failing)
                self.leads += coverage_leads(self._program, examples, only_failing)
                self._suspects = [raised, only_failing]
            if not (repair := self._round(examples, failing, kept)):
                return
            failing = [test for test in failing if test not in repair.tests]
            kept.append(repair.edit)
            self._program.keep(repair.edit)

    def _round(self, examples: list[Example], failing: list[TestInfo], kept: list[Edit]) -> _Repair | None:
        """Gives the best edit that repairs only some tests, unless one repairs them all."""
        best: _Repair | None = None
        found: set[int] = set()
        most_cost, until = math.inf, 1.0
        for cost, edit, example, source in self._candidates(examples):
            if cost > most_cost or (self._budget.spent() > until and not found):
                break
            if found.intersection(edit.lines):
                continue
            if not self._trials.screen(
                with_loop_limits(source, example.rounds), example.steps, example.seconds
            ):
                continue
            lines = tuple(line for one in [*kept, edit] for line in one.lines)
            if not any(lead.evidence is Evidence.ONE_EXAMPLE for lead in self.leads):
                self.leads.append(Lead(Evidence.ONE_EXAMPLE, lines, cost))
            must_repair_all = found or edit.cost > _MOST_COST_OF_PART
            wanted = len(failing) if must_repair_all else len(best.tests) + 1 if best else 1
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
                is_apart = others and not any(one.runs(edit) for one in others)
                most_cost = cost + (MARGIN if is_apart else _WORTH_OF_FULL_REPAIR)
                until = min(until, (1 + self._budget.spent()) / 2)
        return None if found else best

    def _candidates(self, examples: list[Example]) -> Iterator[tuple[float, Edit, Example, str]]:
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

    def _queue(self, examples: list[Example]) -> list[tuple[float, Edit, Example]]:
        self._trials.announce(SECONDS)  # Listing the edits must not look like a candidate that hangs.
        clues = Clues(self._suite.spec["files"][HIDDEN], [example.failure for example in examples])
        kinds: dict[ast.AST, set[str]] = {}
        for example in examples:
            for node, seen in example.observation.kinds.items():
                kinds.setdefault(node, set()).update(seen)
        queue = []
        for edit in edits_of(self._program.tree, kinds, clues, self._budget):
            running = [example for example in examples if example.runs(edit)]
            cost = edit.cost + _NOT_IN_EVERY_EXAMPLE * (len(running) < len(examples))
            cost -= _SUSPECT * sum(not lines.isdisjoint(edit.lines) for lines in self._suspects)
            queue += [
                (cost + extra, edit, example) for extra, example in zip(_SCREENS, running, strict=False)
            ]
        return sorted(queue, key=lambda entry: entry[0])

    def _repaired(self, source: str, failing: list[TestInfo], wanted: int) -> list[TestInfo]:
        """The failing tests that it passes. Empty if it breaks a test, or passes fewer than `wanted`."""
        limited = with_loop_limits(source, TEST_ROUNDS)
        if self._guards and self._trials.run(limited, self._guards, TEST_SECONDS) != []:
            return []
        misses = self._trials.run(limited, [*map(Step, failing)], TEST_SECONDS, stop=wanted == len(failing))
        if misses is None or len(failing) - len(misses) < wanted:
            return []
        left = [miss.step.test for miss in misses]
        misses = self._trials.run(
            source, [Step(test) for test in self._trials.tests if test not in left], TEST_SECONDS
        )
        if misses and misses[0].step.test not in failing and misses[0].failure.kind is not Kind.SLOW:
            self._guards = list(dict.fromkeys([misses[0].step, *self._guards]))[:_MOST_GUARDS]
        return [test for test in failing if test not in left] if misses == [] else []
