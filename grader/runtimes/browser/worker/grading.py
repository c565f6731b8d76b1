"""The judge inside the browser's worker. The other end is web/src/runtime/grading.ts.

A run may leave anything changed, the tests' data included: the worker rewinds the interpreter afterwards.
"""

import gc
import json
from functools import partial
from typing import Any, NamedTuple

from grader.judge import warmup
from grader.judge.feedback.diagnosis import KnownMistake
from grader.judge.feedback.patterns import GroupAdvice, advice_for, pattern_of
from grader.judge.grading import AnySuite, Grading, Options, suite_for
from grader.judge.provided import Provided
from grader.judge.report import plain
from grader.judge.shared import executor
from grader.judge.spec import Profile, Rules
from grader.runtimes.browser.worker.announcer import Emit
from grader.runtimes.browser.worker.channel import History, Supervisor, WatchedChannel
from grader.runtimes.browser.worker.files import install


class _Loaded(NamedTuple):
    suite: AnySuite
    profile: Profile
    mistakes: list[KnownMistake] | None
    """None where hints are switched off."""
    advice: list[GroupAdvice]


_problems: dict[str, _Loaded] = {}
_rules: dict[str, Rules] = {}


def load(payload_json: str, emit: Emit) -> None:
    """Collect a problem's tests, from `JudgePool.browser_payload`, unless this version is here already."""
    payload = json.loads(payload_json)
    spec = payload["spec"]
    if "rules" in spec:
        install(spec, payload.get("archive"))
    _rules[spec["slug"]] = spec.get("rules", {})
    if not payload["tests"]:  # All are secret, but the scratch pane still needs the files.
        return
    if (known := _problems.get(spec["slug"])) and known.suite.spec == spec:
        suite = known.suite
    else:
        if spec.get("rules", {}).get("shared"):
            properties = any("hypothesis" in source for source in spec["files"].values())
            with Provided(spec["rules"]).in_use():
                executor.warm_up(properties=properties, files=spec["rules"].get("writes_files", False))
        suite = suite_for(spec)
        suite.restore(payload["examples"])
    _problems[spec["slug"]] = _Loaded(
        suite, payload["profile"], payload["mistakes"], payload.get("advice", [])
    )
    gc.freeze()


def run(request: dict[str, Any], emit: Emit) -> dict[str, Any]:
    """Grade `{"problem", "code", "history"}`, and give the Report."""
    return _grade(_problems[request["problem"]], request["code"], request["history"], emit)


def loaded(slug: str) -> _Loaded:
    return _problems[slug]


def rules_of(slug: str) -> Rules:
    return _rules[slug]


def warm_up() -> None:
    """Grade two solutions, so that all that grading imports on first use is in the worker's snapshot."""
    problem = _Loaded(warmup.suite(), warmup.PROFILE, [], [])
    for code in (warmup.WRONG, warmup.RIGHT):
        _grade(problem, code, History(interruptions=[], lost=None), lambda event: None)


def _grade(problem: _Loaded, code: str, history: History, emit: Emit) -> dict[str, Any]:
    supervisor = Supervisor(history, lambda: grading.running.id if grading.running else "", emit)
    options = Options(secret=False, diagnose=problem.mistakes is not None)
    open_channel = partial(WatchedChannel, supervisor, problem.suite.spec.get("rules", {}))
    grading: Grading = Grading(problem.suite, problem.profile, code, open_channel, "pyodide", options)
    with supervisor.watching():
        report = grading.run(
            problem.mistakes or [], lambda result: emit({"type": "result", "result": plain(result)})
        )
    advice = advice_for(pattern_of(grading.behaviour), problem.advice) if report.verdict == "failed" else None
    return report.to_dict() | ({"advice": advice} if advice else {})
