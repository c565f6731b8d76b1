"""The judge inside the browser's worker, where the submission shares its interpreter.

Nothing in here can stop a submission: the page does that, by terminating the worker. So each call is
announced first, with a place and a time. After a stop, the page runs the same request in its spare
worker, with that place among the `interruptions`, and this time the call fails without being made.
"""

import copy
import json
import math
import operator
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from grader.judge.channel import LocalChannel, Stopped
from grader.judge.grading import Grading, Options
from grader.judge.namespace import MODULE_NAME
from grader.judge.output import Capture
from grader.judge.report import plain
from grader.judge.student import Student
from grader.judge.suite import Suite

Emit = Callable[[str], object]

_problems: dict[str, "_Problem"] = {}


class _Problem:
    def __init__(self, payload: dict[str, Any]) -> None:
        self.mistakes = payload["mistakes"]
        self.suite = Suite(payload["spec"])
        self.suite.restore(payload["examples"])
        # On the server each submission meets a fresh fork of the tests. Here their data is put back instead.
        modules = {case.item.module for test in self.suite.tests for case in test.cases}
        self._data = [
            (vars(module), name, copy.deepcopy(value))
            for module in modules
            for name, value in vars(module).items()
            if isinstance(value, list | dict | set | np.ndarray | np.random.Generator) and name[0] != "_"
        ]

    def reset(self) -> None:
        for names, name, value in self._data:
            names[name] = copy.deepcopy(value)


def load(payload_json: str) -> None:
    """Collect a problem's tests, from `JudgePool.browser_payload`, unless this version is here already."""
    payload = json.loads(payload_json)
    slug, version = payload["spec"]["slug"], payload["spec"]["version"]
    if slug in _problems and _problems[slug].suite.spec["version"] == version:
        _problems[slug].mistakes = payload["mistakes"]
    else:
        _problems[slug] = _Problem(payload)


def run(request_json: str, emit: Emit) -> None:
    """Grade `{"problem", "code", "interruptions": [{"at", "status", "detail", "output"}]}`.

    Events: `call` (at, seconds), `output` (text printed by that call), `result`, `report`, `done` (recycle).
    """
    request = json.loads(request_json)
    problem = _problems[request["problem"]]
    problem.reset()
    modules = _Modules()

    def send(kind: str, **fields: Any) -> None:
        emit(json.dumps({"type": kind, **fields}))

    places = _Places(request.get("interruptions", []), lambda: grading.running.id if grading.running else "")
    grading: Grading = Grading(
        problem.suite, request["code"], lambda: _Channel(places, send), "pyodide", Options(secret=False)
    )
    report = grading.run(problem.mistakes, lambda result: send("result", result=plain(result)))
    send("report", report=report.to_dict())
    sys.modules.pop(MODULE_NAME, None)
    exhausted = any(test.status == "memory" for test in report.tests)
    send("done", recycle=exhausted or modules.changed())


class _Places:
    """Numbers the calls of each test. Timed calls share a number, since how many there are varies."""

    def __init__(self, interruptions: list[dict[str, Any]], test: Callable[[], str]) -> None:
        self._interruptions = interruptions
        self._test = test
        self._counts: dict[str, int] = {}

    def next(self, timed: bool) -> tuple[list[Any], dict[str, Any] | None]:
        test = self._test()
        self._counts[test] = self._counts.get(test, 0) + (not timed)
        at = [test, self._counts[test], timed]
        return at, next((found for found in self._interruptions if found["at"] == at), None)


class _Channel(LocalChannel):
    def __init__(self, places: _Places, send: Callable[..., None]) -> None:
        self._capture = Capture(echo=lambda text: send("output", text=text))
        super().__init__(Student(self._capture), time.perf_counter)
        self._places = places
        self._send = send

    def exchange(self, request: bytes, seconds: float, *, timed: bool = False) -> tuple[bytes, float]:
        at, interruption = self._places.next(timed)
        if interruption:
            self._capture.write(interruption.get("output", ""))
            status = interruption["status"]
            used = math.inf if status == "timeout" else 0
            raise Stopped(
                status, interruption.get("detail", ""), used=used, reply=self.student.last_words(None)
            )
        self._send("call", at=at, seconds=seconds)
        return super().exchange(request, seconds, timed=timed)


class _Modules:
    """Notices that a submission has changed a module that later ones would share."""

    def __init__(self) -> None:
        shared = [
            module
            for name, module in sys.modules.items()
            if isinstance(module, ModuleType)
            and name != MODULE_NAME
            and not name.startswith(("hypothesis", "_pytest"))
        ]
        self._before = [(vars(module), vars(module).copy()) for module in shared]
        self._settings = _settings()

    def changed(self) -> bool:
        return _settings() != self._settings or not all(
            all(map(operator.is_, now.values(), before.values())) and len(now) >= len(before)
            for now, before in self._before
        )


def _settings() -> Any:
    return sys.getrecursionlimit(), np.geterr(), np.get_printoptions(), sys.gettrace(), sys.getprofile()
