"""What the judge keeps about one submission while its tests run. It outlasts a reload of the code."""

from dataclasses import dataclass, field
from typing import Any, Self

from grader.judge.client.call_log import CallLog
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Habit, Trust
from grader.judge.spec import Rules, Spec
from grader.judge.wire.output import Transcript
from grader.judge.wire.skipped import Skipped

__tracebackhide__ = True

PROGRAM = "__main__"
"""The name of a call that runs the file as a program. Its argument is the input."""


@dataclass(slots=True)
class Call:
    target: Any
    """A proxy: the module, a class or an object."""
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None


@dataclass
class RunState:
    budget: TimeBudget
    trust: Trust
    memory_mib: int = 0
    may_change_arguments: bool = False
    rules: Rules = field(default_factory=Rules)
    output: Transcript = field(default_factory=Transcript)
    skipped: dict[Skipped, None] = field(default_factory=dict)
    """The parts of the file that the submission's side has left out, each once."""
    log: CallLog = field(default_factory=CallLog)
    calls: list[Call] = field(default_factory=list)
    """Those of the current example."""
    current: Call | None = None
    """The call whose result the test saw last."""
    drew: bool = False
    """Whether the example has passed a random generator."""
    pending: BaseException | None = None
    """A failure that stands even if the test or the submission catches it."""
    stops: list[StopIteration] = field(default_factory=list)
    """Those that functions have raised. `map` and its like take one for the end of their input."""
    remedy: str = ""
    """For the author, should the reference fail this test: the latest difference from a real module."""

    @classmethod
    def for_spec(cls, spec: Spec, budget: TimeBudget, trust: Trust) -> Self:
        may_change_arguments = spec.get("may_change_arguments", False)
        return cls(budget, trust, spec["memory_mib"], may_change_arguments, spec.get("rules", Rules()))

    def start_case(self) -> None:
        self.start_example()
        self.drop_pending()
        self.remedy = ""

    def start_example(self) -> None:
        self.calls, self.current, self.drew = [], None, False
        self.log.start_example()

    def hold(self, error: BaseException) -> BaseException:
        self.pending = self.pending or error
        return error

    def drop_pending(self) -> None:
        self.pending, self.stops = None, []

    def raise_pending(self) -> None:
        """For when a test has returned."""
        if self.pending:
            raise self.pending
        for stop in self.stops:
            if not _was_caught(stop) and not self.trust.allows(Habit.STOPS_ITERATION):
                raise stop


def _was_caught(error: BaseException) -> bool:
    """Whether the last frame that it reached is the test's, and ran on past the place where it arrived."""
    last = error.__traceback__
    if last is None or str(last.tb_frame.f_globals.get("__name__")).startswith("grader."):
        return False
    return last.tb_frame.f_lasti != last.tb_lasti
