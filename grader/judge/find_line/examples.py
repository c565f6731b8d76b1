"""The failing examples that candidates are screened on, and what they show with no edit made."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass

from grader.judge.feedback.failure import Failure
from grader.judge.find_line.budget import Budget
from grader.judge.find_line.leads import Evidence, Lead
from grader.judge.find_line.observation import Observation, Observer
from grader.judge.find_line.program import Edit, Program, with_loop_limits
from grader.judge.find_line.trials import Step, Trials
from grader.judge.report import TestInfo
from grader.judge.wire.error_info import Kind

TEST_SECONDS, _SCREEN_SECONDS = 1.0, 0.1
TEST_ROUNDS, _SCREEN_ROUNDS = 30_000, 3000
"""Of one `while` loop."""
_MOST_EXAMPLES = 8
_SHARE = 0.3
"""Of the time that is left, for finding the examples."""
_STOPPED = ("timeout", "memory", "crashed")


@dataclass(eq=False)
class Example:
    """The least that shows one test's failure on a fresh module."""

    steps: list[Step]
    failure: Failure
    observation: Observation
    seconds: float
    rounds: int
    """These two are a candidate's limits."""

    def runs(self, edit: Edit) -> bool:
        return any(map(self.observation.ran, edit.statements))


def failing_examples(
    trials: Trials, program: Program, failing: list[TestInfo], budget: Budget
) -> list[Example]:
    """The cheapest first."""
    observer, source = Observer(program.tree), with_loop_limits(program.source(), TEST_ROUNDS)
    until = _SHARE + (1 - _SHARE) * budget.spent()
    examples = []
    for test in _spread(failing):
        if example := _example_of(trials, test, source, observer):
            examples.append(example)
        if examples and budget.spent() > until:
            break
    # Coarse steps of time keep the order the same from one search to the next.
    return sorted(
        examples, key=lambda one: (int(math.log(one.seconds / _SCREEN_SECONDS, 3)), one.observation.steps)
    )


def _example_of(trials: Trials, test: TestInfo, source: str, observer: Observer) -> Example | None:
    steps = [Step(test)]
    if misses := trials.run(source, steps, TEST_SECONDS):
        if misses[0].failure.status in _STOPPED or trials.run(source, [misses[0].step], TEST_SECONDS):
            steps = [misses[0].step]
    else:  # It may fail only on what earlier tests leave behind.
        steps = [Step(earlier) for earlier in trials.tests[: trials.tests.index(test) + 1]]
        if not (misses := trials.run(source, steps, TEST_SECONDS)) or misses[0].step.test != test:
            return None
    failure, observation = misses[0].failure, Observation()
    if failure.status in _STOPPED:
        return Example(steps, failure, observation, 3 * _SCREEN_SECONDS, _SCREEN_ROUNDS)
    seconds = min(TEST_SECONDS, max(_SCREEN_SECONDS, 5 * trials.seconds))
    is_endless = failure.key in ("SystemExit", "RecursionError")
    observed = with_loop_limits(observer.source, _SCREEN_ROUNDS if is_endless else TEST_ROUNDS)
    if trials.run(observed, steps, TEST_SECONDS, observe=True):
        observation = observer.read(trials.seen)
    rounds = _SCREEN_ROUNDS if is_endless else max(_SCREEN_ROUNDS, observation.steps)
    return Example(steps, failure, observation, seconds, rounds)


def exception_leads(trials: Trials, code: str, examples: list[Example]) -> Iterator[Lead]:
    """The student's own text is run, for its line numbers."""
    raised = [one for one in examples if one.failure.kind is Kind.EXCEPTION and one.failure.frames]
    for example in [one for one in raised if one.failure.key != "SystemExit"][:1]:
        for _, failure in trials.run(code, example.steps, example.seconds) or ():
            lines = tuple(line for line, _ in failure.frames[-1:] if 0 < line <= len(code.splitlines()))
            is_unfinished = failure.key == "NotImplementedError"
            yield Lead(Evidence.UNFINISHED if is_unfinished else Evidence.RAISED, lines)


def only_failing_lines(
    trials: Trials, program: Program, examples: list[Example], failing: list[TestInfo]
) -> set[int]:
    """Those that every example runs, and that a sample of the passing tests does not."""
    observer = Observer(program.tree)
    lines = set.intersection(*(example.observation.lines for example in examples))
    for test in _spread([test for test in trials.tests if test not in failing]):
        if lines and trials.run(observer.source, [Step(test)], 2 * _SCREEN_SECONDS, observe=True) == []:
            lines -= observer.read(trials.seen).lines
    return lines


def coverage_leads(program: Program, examples: list[Example], only_failing: set[int]) -> Iterator[Lead]:
    if any(_is_absence(example.failure) for example in examples):
        return
    if 0 < len(fewest := min((example.observation.lines for example in examples), key=len)) <= 2:
        yield Lead(Evidence.ONLY_LINES, tuple(sorted(fewest)))
    if 0 < len(only_failing) <= 2:
        # A branch that only failing tests take may be right, and its condition wrong.
        branches = (node for node in ast.walk(program.tree) if isinstance(node, ast.If))
        conditions = {node.lineno for node in branches if node.body[0].lineno in only_failing}
        yield Lead(Evidence.FAILING_LINES, tuple(sorted(only_failing | conditions)))


def _is_absence(failure: Failure) -> bool:
    """Whether a name or a parameter is missing, for which no line that ran is to blame."""
    return failure.kind in (Kind.MISSING, Kind.SIGNATURE) or (
        failure.status == "error" and not failure.frames
    )


def _spread(tests: list[TestInfo]) -> list[TestInfo]:
    """A few, from all over the file."""
    return tests[:: math.ceil(len(tests) / _MOST_EXAMPLES) or 1]
