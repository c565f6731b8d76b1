"""The judge inside the browser's worker. The other end is web/src/runtime/grading.ts.

A run may leave anything changed, the tests' data included: the worker rewinds the interpreter afterwards.
"""

import gc
import json
from typing import Any

from grader.judge import warmup
from grader.judge.feedback.diagnosis import KnownMistake
from grader.judge.grading import Grading, Options
from grader.judge.report import plain
from grader.judge.suite.pytest_adapter import Suite
from grader.runtimes.browser.worker.announcer import Emit
from grader.runtimes.browser.worker.channel import History, Supervisor, WatchedChannel

_suites: dict[str, Suite] = {}
_mistakes: dict[str, list[KnownMistake]] = {}


def load(payload_json: str, emit: Emit) -> None:
    """Collect a problem's tests, from `JudgePool.browser_payload`, unless this version is here already."""
    payload = json.loads(payload_json)
    spec = payload["spec"]
    if spec["slug"] not in _suites or _suites[spec["slug"]].spec != spec:
        suite = Suite(spec)
        suite.restore(payload["examples"])
        _suites[spec["slug"]] = suite
    _mistakes[spec["slug"]] = payload["mistakes"]
    gc.freeze()


def run(request: dict[str, Any], emit: Emit) -> dict[str, Any]:
    """Grade `{"problem", "code", "history"}`, and give the Report."""
    slug = request["problem"]
    return _grade(_suites[slug], _mistakes[slug], request["code"], request["history"], emit)


def warm_up() -> None:
    """Grade two solutions, so that all that grading imports on first use is in the worker's snapshot."""
    suite = warmup.suite()
    for code in (warmup.WRONG, warmup.RIGHT):
        _grade(suite, [], code, History(interruptions=[], lost=None), lambda event: None)


def _grade(
    suite: Suite, mistakes: list[KnownMistake], code: str, history: History, emit: Emit
) -> dict[str, Any]:
    supervisor = Supervisor(history, lambda: grading.running.id if grading.running else "", emit)
    options = Options(secret=False)
    grading: Grading = Grading(suite, code, lambda: WatchedChannel(supervisor), "pyodide", options)
    with supervisor.watching():
        report = grading.run(mistakes, lambda result: emit({"type": "result", "result": plain(result)}))
    return report.to_dict()
