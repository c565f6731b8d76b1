"""The search for a wrong line, in the worker. The other end is web/src/runtime/lineSearch.ts."""

from functools import partial
from typing import Any

from grader.judge.find_line.budget import SECONDS, Budget
from grader.judge.find_line.leads import suspect_lines
from grader.judge.find_line.search import LineSearch
from grader.judge.find_line.trials import Resume, Trials
from grader.runtimes.browser.worker.announcer import Emit
from grader.runtimes.browser.worker.channel import History, Supervisor, WatchedChannel
from grader.runtimes.browser.worker.grading import loaded


def run(request: dict[str, Any], emit: Emit) -> list[int]:
    """Search `{"problem", "code", "failed", "elapsed", "resume"}`, and give the lines."""
    suite, profile, *_ = loaded(request["problem"])
    # What the supervisor would tell the driver includes all that candidates print.
    supervisor = Supervisor(History(interruptions=[], lost=None), lambda: "", lambda event: None)

    def announce(seconds: float) -> None:
        lines = suspect_lines(search.leads)
        emit({"run": trials.runs, "seconds": seconds, "passed": trials.passed[-1:], "lines": lines})

    trials: Trials = Trials(
        suite,
        profile,
        partial(WatchedChannel, supervisor, suite.spec.get("rules", {})),
        Budget(max(SECONDS - request["elapsed"], 0.001), shares_process=True),
        announce,
        Resume(**request["resume"]),
    )
    search: LineSearch = LineSearch(trials)
    with supervisor.watching():
        search.run(request["code"], request["failed"])
    return suspect_lines(search.leads)
