"""The process behind one place in the pool. It holds collected tests, and forks a judge for each submission.

The next judge is forked ahead of time and waits on the jobs socket; this process only listens for problems
to load. If a judge fails in any way, this process ends, and the pool starts another.
"""

import gc
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection, wait
from time import process_time
from types import FrameType
from typing import Any, NoReturn

from grader.judge import warmup
from grader.judge.client import watchdog
from grader.judge.client.channel import Channel, GraderFault
from grader.judge.feedback.diagnosis import KnownMistake
from grader.judge.find_line.budget import Budget
from grader.judge.find_line.search import LineSearch
from grader.judge.find_line.trials import Trials
from grader.judge.grading import AnySuite, Grading, Options, suite_for
from grader.judge.preload import preload
from grader.judge.reference_run import profile_reference
from grader.judge.report import plain
from grader.judge.shared.suite import SharedSuite
from grader.judge.spec import Spec
from grader.judge.submission.environment import seeding_warning
from grader.judge.suite.errors import SuiteError
from grader.judge.suite.pytest_adapter import Suite
from grader.judge.wire.package_types import add_package_types
from grader.runtimes.native.channel import ChildChannel
from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.forkserver_protocol import USUAL_LIBRARIES, Libraries
from grader.runtimes.native.time_limit import processor_limit, time_limit

_USUAL_MEMORY_MIB = 512
_COLLECT_SECONDS = 10
"""Of processor time or sleep, to import a problem's tests."""
_RECORD_SECONDS = 60
_TICK_SECONDS = 0.25


@dataclass
class _Loaded:
    suite: AnySuite
    fork_server: ForkServer
    mistakes: list[KnownMistake] = field(default_factory=list)


class _Borrowed:
    """A channel that outlasts the grading that uses it."""

    def __init__(self, channel: ChildChannel) -> None:
        self.exchange, self.shortest_timing = channel.exchange, channel.shortest_timing

    def close(self) -> None:
        """Loading the next code gives it a new module."""


class Host:
    def __init__(
        self,
        control: Connection,
        jobs: Connection,
        fork_server: ForkServer,
        core: int | None,
        *,
        warms_up: bool,
    ) -> None:
        self._control = control
        self._jobs = jobs
        self._fork_server = fork_server
        self._fork_servers = {USUAL_LIBRARIES: fork_server}
        self._core = core
        self._problems: dict[str, _Loaded] = {}
        self._warmup = warmup.suite() if warms_up else None
        if self._warmup:
            self._warmup.restore(self._warmup.record())

    def run(self) -> None:
        # What is imported and cached here, every judge inherits.
        with closing(ChildChannel(self._fork_server, _USUAL_MEMORY_MIB)) as child:
            for code in (warmup.WRONG, warmup.RIGHT, warmup.RIGHT):
                self._warm_up(child, code)
        while True:
            gc.freeze()
            # The judge holds this pipe's other end until it exits.
            ended, alive = os.pipe()
            if (judge := os.fork()) == 0:
                self._judge()
            os.close(alive)
            asked = self._control in wait([self._control, ended])
            os.close(ended)
            if asked:
                os.kill(judge, signal.SIGKILL)
            if os.waitpid(judge, 0)[1] != 0 and not asked:
                return
            if asked:
                self._control.send_bytes(
                    json.dumps(self._load(json.loads(self._control.recv_bytes()))).encode()
                )

    def _load(self, request: dict[str, Any]) -> dict[str, Any]:
        slug = request["slug"]
        if "mistakes" in request:
            self._problems[slug].mistakes = request["mistakes"]
            return {}
        spec: Spec = request["spec"]
        *lists, runs_tests = request["libraries"]
        preloaded, modules, paths = map(tuple, lists)
        fork_server = self._fork_server_with(Libraries(preloaded, modules, paths, runs_tests))
        examples = request["examples"]
        try:
            if not runs_tests:
                preload(preloaded)
                add_package_types(modules)
            with time_limit(_COLLECT_SECONDS):
                suite = suite_for(spec)
            if examples is None and isinstance(suite, Suite):
                with time_limit(_RECORD_SECONDS):
                    examples = suite.record()
            elif examples is None and isinstance(suite, SharedSuite):
                examples = suite.record(lambda: ChildChannel(fork_server, spec["memory_mib"], spec["rules"]))
        except SuiteError as error:
            return {"broken": str(error), "file": error.file}
        suite.restore(examples)
        self._problems[slug] = _Loaded(suite, fork_server)
        return {"tests": plain([test.info for test in suite.tests]), "examples": examples}

    def _fork_server_with(self, libraries: Libraries) -> ForkServer:
        if libraries not in self._fork_servers:
            self._fork_servers[libraries] = ForkServer(self._fork_server.mode, libraries)
            if refusal := self._fork_servers[libraries].wait_until_ready():
                raise GraderFault(refusal)
        return self._fork_servers[libraries]

    def _warm_up(self, child: ChildChannel, code: str) -> None:
        if self._warmup is None:
            return
        report = Grading(
            self._warmup, warmup.PROFILE, code, lambda: _Borrowed(child), "native", Options()
        ).run([])
        json.dumps(report.to_dict())

    def _spares(self) -> list[ChildChannel]:
        """Children for the hidden and the secret tests, as far as there is time before the next job.

        A forked process must copy each page that it first writes to. A warm-up gets that over with.
        """
        spares: list[ChildChannel] = []
        while not spares or (len(spares) < 2 and not self._jobs.poll()):
            spares.append(ChildChannel(self._fork_server, _USUAL_MEMORY_MIB))
            spares[-1].wait_until_ready()
            if not self._jobs.poll():
                self._warm_up(spares[-1], warmup.RIGHT)
        return spares

    def _give_up_after(self, patience: float, seconds: float) -> None:
        """The next judge ends this one's children."""
        if seconds > patience:
            self._jobs.send_bytes(json.dumps({"too_slow": True}).encode())
            os._exit(0)

    def _judge(self) -> NoReturn:
        try:
            self._control.close()
            for fork_server in self._fork_servers.values():
                fork_server.reset()
            spares = self._spares()
            job = json.loads(self._jobs.recv_bytes())
            problem = self._problems[job["slug"]]
            memory_mib, rules = problem.suite.spec["memory_mib"], problem.suite.spec.get("rules")
            new_child = partial(ChildChannel, problem.fork_server, memory_mib, rules)
            if memory_mib != _USUAL_MEMORY_MIB or rules:
                spares = [new_child()]
            has_secrets = (
                problem.suite.tests[-1].info.secret and "code" in job and job["options"].get("secret", True)
            )
            if has_secrets and len(spares) < 2:
                spares.append(new_child())  # Starts while hidden tests run.

            def open_channel() -> Channel:
                child = spares.pop(0) if spares else new_child()
                if patience := job.get("patience"):
                    child.on_wait = partial(self._give_up_after, patience)
                if self._core is not None:
                    child.share_core(self._core)
                return child

            self._jobs.send_bytes(json.dumps(_answer(job, problem, open_channel)).encode())
            os._exit(0)
        except (EOFError, BrokenPipeError):
            pass  # The pool has gone.
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)


def _start_watchdog(on_tick: Callable[[], None] = lambda: None) -> None:
    last = process_time()

    def tick(_signal: int, frame: FrameType | None) -> None:
        nonlocal last
        before, last = last, process_time()
        on_tick()
        watchdog.tick(last - before, frame)

    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)


def _find_line(job: dict[str, Any], problem: _Loaded, open_channel: Callable[[], Channel]) -> dict[str, Any]:
    trials = Trials(problem.suite, job["profile"], open_channel, Budget(job["real_seconds"]))
    search = LineSearch(trials)
    # The timer ends a candidate's run that would outlast the budget. If it comes in a finaliser, where an
    # exception is only printed, its next tick does.
    sys.unraisablehook = lambda _unraisable: None
    _start_watchdog(search.check_time)
    search.run(job["code"], job["failed"])
    return {"leads": search.leads, "runs": trials.runs, "seconds": trials.budget.processor_seconds()}


def _answer(job: dict[str, Any], problem: _Loaded, open_channel: Callable[[], Channel]) -> dict[str, Any]:
    if "failed" in job:
        return _find_line(job, problem, open_channel)
    _start_watchdog()
    if "code" not in job:
        # The reference has its own limits. This one is for a test's own loop that never ends.
        with processor_limit(20 + 20 * problem.suite.spec["cpu_seconds"]):
            profile, is_stable = profile_reference(problem.suite, open_channel)
        return {"profile": profile, "is_stable": is_stable}
    options = Options(**job["options"])
    grading = Grading(problem.suite, job["profile"], job["code"], open_channel, "native", options)
    report = grading.run(problem.mistakes).to_dict()
    return {"report": report, "behaviour": grading.behaviour, "seconds": grading.seconds}


def serve(
    control: Connection, jobs: Connection, fork_server: ForkServer, core: int | None, warms_up: bool
) -> None:
    host = Host(control, jobs, fork_server, core, warms_up=warms_up)
    refusal = fork_server.wait_until_ready()
    try:
        control.send_bytes(json.dumps({"refusal": refusal, "warning": seeding_warning()}).encode())
        if refusal is None:
            host.run()
    except (EOFError, ConnectionError):
        pass  # The pool has gone.
