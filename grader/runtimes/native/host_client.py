"""One place in the pool: the pool's end of a host process, which it starts again after a fault."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from tempfile import TemporaryFile
from typing import Any, Literal

from grader.runtimes.native.forkserver_client import ONE_THREAD
from grader.runtimes.native.time_limit import read_last_stack

_HOST = [sys.executable, "-P", "-Wignore", "-m", "grader.runtimes.native.host_main"]
_START_SECONDS = 180
NO_PLUGINS = {"HYPOTHESIS_NO_PLUGINS": "1"}
"""Hypothesis would import any installed package that offers it a plugin. The browser has none."""

Confinement = bool | Literal["user"]


class SandboxUnavailable(Exception):
    """Submissions cannot be confined on this machine. The text says why."""


class JudgeFault(RuntimeError):
    """A judge died or did not answer."""

    stack: Sequence[tuple[str, int]] = ()
    """The files and lines at which it crashed or was stopped, innermost first, if they are known."""


class HostClient:
    def __init__(self, sandbox: Confinement, core: int | None, *, warms_up: bool) -> None:
        self.sandbox = sandbox
        self.loaded: dict[str, str] = {}
        """The version of each problem that the host holds."""
        self.advised: dict[str, str] = {}
        """Likewise for each problem's known mistakes."""
        self.warning: str | None = None
        """What the host found amiss as it started."""
        mode = {True: "full", False: "none", "user": "user"}[sandbox]
        self._settings = [mode, json.dumps([core, warms_up])]
        self._process: subprocess.Popen[bytes] | None = None
        self._ready = False

    def start(self) -> None:
        if self._process:
            return
        (self._control, control), (self._jobs, jobs) = multiprocessing.Pipe(), multiprocessing.Pipe()
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTEST_", "HYPOTHESIS_"))
        }
        self._last_stack = TemporaryFile()  # noqa: SIM115
        with control, jobs:
            fds = [control.fileno(), jobs.fileno(), self._last_stack.fileno()]
            self._process = subprocess.Popen(
                [*_HOST, *map(str, fds), *self._settings],
                env={**inherited, **ONE_THREAD, **NO_PLUGINS, "PYTHONHASHSEED": "0", "PYTHONOPTIMIZE": ""},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=fds,
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        self.start()
        if not self._ready:
            greeting = self._ask(self._control, None, _START_SECONDS)
            self.warning = greeting["warning"]
            if refusal := greeting["refusal"]:
                self.stop()
                raise SandboxUnavailable(f"Submissions cannot be confined here: {refusal}.")
            self._ready = True

    def load(self, request: dict[str, Any], extra_seconds: float = 0) -> dict[str, Any]:
        self.wait_until_ready()
        return self._ask(self._control, request, _START_SECONDS + extra_seconds)

    def judge(self, job: dict[str, Any], seconds: float) -> dict[str, Any]:
        return self._ask(self._jobs, job, seconds)

    def kill(self) -> None:
        """End the host, its judge, its fork server and their children. Safe from any thread."""
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        if self._process:
            self._process.wait()
            self._control.close()
            self._jobs.close()
            self._last_stack.close()
        self._process, self._ready = None, False
        self.loaded, self.advised = {}, {}

    def _ask(self, connection: Connection, request: dict[str, Any] | None, seconds: float) -> dict[str, Any]:
        try:
            if request is not None:
                connection.send_bytes(json.dumps(request).encode())
            if not connection.poll(seconds):
                raise TimeoutError
            answer: dict[str, Any] = json.loads(connection.recv_bytes())
            return answer
        except BaseException as error:
            stack = os.pread(self._last_stack.fileno(), 1 << 16, 0).decode(errors="replace")
            self.stop()
            if isinstance(error, EOFError | OSError):
                what = "did not answer" if type(error) is TimeoutError else "stopped"
                fault = JudgeFault(f"a judge {what}")
                fault.stack = read_last_stack(stack)
                raise fault from error
            raise
