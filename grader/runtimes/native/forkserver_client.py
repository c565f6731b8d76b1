"""A judge's end of the fork server: starts it, and gets submissions' processes from it."""

import importlib.util
import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

from grader.judge.client.channel import GraderFault
from grader.judge.spec import Rules
from grader.runtimes.native.forkserver_protocol import (
    END,
    NUMBER,
    ORDER,
    READY,
    RESET,
    SPAWN,
    UNKNOWN_CHILD,
    USUAL_LIBRARIES,
    Libraries,
)

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")}
# With -S the path starts as the standard library alone, which is what a submission may read.
_START = """
import gc, json, sys
gc.set_threshold(10_000)
fd, mode, packages, libraries = json.loads(sys.argv.pop())
library = sys.path[:]
sys.path += packages
from grader.runtimes.native.forkserver import main
main(fd, mode, library, libraries)
"""


class ForkServer:
    waits_for_receipt = sys.platform != "linux"
    """macOS can drop a descriptor whose sender closes it before it has been received."""

    def __init__(self, mode: str, libraries: Libraries = USUAL_LIBRARIES) -> None:
        self.mode = mode
        self._control, theirs = socket.socketpair()
        environment = {**ONE_THREAD, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        if "LD_LIBRARY_PATH" in os.environ:  # Some builds of Python cannot start without it.
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-S",
                    "-P",
                    "-c",
                    _START,
                    json.dumps([theirs.fileno(), mode, _package_folders(libraries), libraries]),
                ],
                env=environment,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )

    def wait_until_ready(self) -> str | None:
        """The reason, if it cannot confine a process."""
        message = self._control.recv(4096)
        if not message:
            raise GraderFault("the fork server did not start")
        return None if message == READY else message.decode()

    def spawn(self, memory_mib: int, rules: Rules | None = None) -> socket.socket:
        """A socket to a new child, which may still be starting."""
        child, text = self._ask(SPAWN, memory_mib), json.dumps(rules or {}).encode()
        with suppress(ConnectionError):  # It is then found not to have started.
            child.sendall(NUMBER.pack(len(text)) + text)
        return child

    def end(self, pid: int) -> None:
        self._order(END, pid)

    def how_it_ended(self, pid: int) -> int:
        """The child's exit code, a signal's number negated, or STILL_RUNNING. It is killed in any case."""
        with self._ask(END, pid) as answer:
            message = answer.recv(NUMBER.size)
        if not message:
            raise GraderFault("the fork server has stopped")
        status: int = NUMBER.unpack(message)[0]
        if status == UNKNOWN_CHILD:
            raise GraderFault("the fork server does not know a submission's process")
        return status

    def reset(self) -> None:
        self._order(RESET, 0)

    def _ask(self, order: int, number: int) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            self._order(order, number, theirs.fileno())
            if self.waits_for_receipt:
                if ours not in wait([ours, self._control]):
                    raise GraderFault("the fork server has stopped")
                ours.recv(len(READY))
        return ours

    def _order(self, order: int, number: int, *fds: int) -> None:
        try:
            socket.send_fds(
                self._control, [ORDER.pack(order, number, self.waits_for_receipt and bool(fds))], fds
            )
        except OSError as error:
            raise GraderFault("the fork server has stopped") from error


def _package_folders(libraries: Libraries) -> list[str]:
    specs = map(importlib.util.find_spec, ("numpy", "grader", "landlock", "pyseccomp"))
    origins = [Path(spec.origin) for spec in specs if spec and spec.origin]
    folders = [str(path.parents[path.name == "__init__.py"]) for path in origins]
    return list(dict.fromkeys([*folders, *map(os.path.dirname, libraries.paths)]))
