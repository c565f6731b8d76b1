"""The fork server: a clean interpreter that forks one confined process for each submission.

It has imported NumPy and one set of packages, and never holds a test, a submission or the server's
environment. Its orders are fixed-size messages on one socket, some with a socket attached.
"""

import gc
import importlib
import json
import os
import signal
import socket
import struct
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from grader.judge.preload import preload
from grader.judge.provided import Provided
from grader.judge.spec import Rules
from grader.judge.submission.executor import Executor, warm_up
from grader.judge.wire.output import Capture
from grader.judge.wire.package_types import add_package_types
from grader.runtimes.native.forkserver_protocol import (
    END,
    FRAME,
    NUMBER,
    ORDER,
    READY,
    RESET,
    SPAWN,
    STILL_RUNNING,
    TIME_IS_UP,
    UNKNOWN_CHILD,
    Libraries,
)
from grader.runtimes.native.one_processor import use_one_processor
from grader.runtimes.native.readable_imports import hide_unreadable_modules
from grader.runtimes.native.sandbox import Mode, Sandbox, Unavailable

# Extensions that link the system's libraries, which a confined process cannot open, and modules that
# most submissions would otherwise pay to import.
_PRELOADED = """
    _bz2 _ctypes _hashlib _lzma _sqlite3 _ssl _uuid binascii pyexpat zlib
    numpy.ma numpy.random numpy.testing numpy.typing bisect copy dataclasses heapq statistics
"""
_exit, _write = os._exit, os.write
"""Bound now, as a submission may replace them."""
MakeExecutor = Callable[[Capture, Rules], Executor]


def main(control_fd: int, mode: Mode, library: list[str], extras: list[Any]) -> None:
    libraries = Libraries(*extras)
    control = socket.socket(fileno=control_fd)
    for name in _PRELOADED.split():
        with suppress(ImportError):
            importlib.import_module(name)
    if libraries.modules:
        use_one_processor(libraries.modules)
    preload(libraries.preloaded)
    add_package_types(libraries.modules)
    make_executor = _shared_executor(libraries) if libraries.runs_tests else _isolated_executor
    try:
        sandbox = Sandbox(
            mode, [Path(folder) for folder in library], [Path(path) for path in libraries.paths]
        )
        _try_sandbox(sandbox)
    except Unavailable as error:
        control.sendall(str(error).encode())
        return
    hide_unreadable_modules()
    warm_up()
    # A package that loads a library of its own later must not start threads either.
    kept = {name: value for name, value in os.environ.items() if name.endswith("_NUM_THREADS")}
    os.environ.clear()
    os.environ.update(kept if libraries.preloaded else {})
    gc.freeze()
    control.sendall(READY)

    children: list[int] = []
    while (message := socket.recv_fds(control, ORDER.size, 1))[0]:
        (order, number, acknowledge), fds = ORDER.unpack(message[0]), message[1]
        if acknowledge:
            _tell(fds[0], READY)
        if order == SPAWN:
            if (pid := os.fork()) == 0:
                _serve(fds[0], sandbox, number, make_executor)
            children.append(pid)
        elif order == END:
            status = _end(number, children, wants_status=bool(fds))
            if fds:
                _tell(fds[0], NUMBER.pack(status))
        elif order == RESET:
            _end_all(children)
        for fd in fds:
            os.close(fd)
    _end_all(children)


def _isolated_executor(capture: Capture, rules: Rules) -> Executor:
    return Executor(capture, rules=rules)


def _shared_executor(libraries: Libraries) -> MakeExecutor:
    """Only a server for shared tests imports pytest, which would make every other child slower to fork."""
    from hypothesis.configuration import set_hypothesis_home_dir

    from grader.judge.shared import executor

    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        set_hypothesis_home_dir(folder)
        executor.warm_up(
            properties="hypothesis" in libraries.preloaded, files="pyfakefs" in libraries.preloaded
        )
    return executor.SharedExecutor


def _try_sandbox(sandbox: Sandbox) -> None:
    if (pid := os.fork()) == 0:
        try:
            sandbox.apply(memory_mib=64, keep_fd=3)
            _exit(0)
        finally:
            _exit(1)
    if os.waitpid(pid, 0)[1] != 0:
        raise Unavailable("the kernel refused to confine a process with Landlock and seccomp")


def _end(pid: int, children: list[int], wants_status: bool) -> int:
    if pid not in children:
        return UNKNOWN_CHILD
    if wants_status and (status := _exit_status(pid)) is not None:
        children.remove(pid)
        return status
    # It is reaped only later, so its id cannot pass to another process while a judge holds it.
    os.kill(pid, signal.SIGKILL)
    return STILL_RUNNING


def _exit_status(pid: int) -> int | None:
    """How a child that has closed its socket ended, if it does so soon."""
    for _ in range(500):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.001)
    return None


def _tell(fd: int, message: bytes) -> None:
    with suppress(BrokenPipeError):
        os.write(fd, message)


def _end_all(children: list[int]) -> None:
    for pid in children:
        os.kill(pid, signal.SIGKILL)
    while children:
        os.waitpid(children.pop(), 0)


def _serve(fd: int, sandbox: Sandbox, memory_mib: int, make_executor: MakeExecutor) -> NoReturn:
    """The life of a submission's process."""
    try:
        with open(fd, "rb", closefd=False) as requests:
            rules: Rules = json.loads(requests.read(*NUMBER.unpack(requests.read(NUMBER.size))))
            Provided(rules).move_in()
            sandbox.apply(memory_mib, keep_fd=fd, provided=rules.get("folder"))
            executor = make_executor(Capture(), rules)
            executor.take_over_process()

            def send(message: bytes, *, is_callback: bool = False) -> None:
                data = FRAME.pack(len(message), is_callback) + message
                written = _write(fd, data)
                while written < len(data):
                    written += _write(fd, memoryview(data)[written:])

            def next_answer() -> bytes:
                """Serve requests until the answer to a callback comes."""
                while True:
                    length, is_answer = FRAME.unpack(requests.read(FRAME.size))
                    if is_answer:
                        return requests.read(length)
                    send(executor.answer(requests.read(length), call_back))

            def call_back(callback: bytes) -> bytes:
                send(callback, is_callback=True)
                return next_answer()

            def time_is_up(_signal: int, frame: FrameType | None) -> None:
                send(executor.last_words(frame))
                _exit(0)

            signal.signal(TIME_IS_UP, time_is_up)
            send(NUMBER.pack(os.getpid()))
            next_answer()
    except struct.error:
        _exit(0)  # The judge has gone.
    finally:
        _exit(1)
