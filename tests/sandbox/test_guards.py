"""What a submission cannot do. Every attempt is aimed at a file, listener or process made here.

This file also runs against installed wheels, so it needs nothing of the checkout.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest

import grader
from grader.course import load_course
from grader.runtimes.native.pool import JudgePool

MARKER = "marker-5f1c9e"
ANSWER = 918273645
HIDDEN = f"""
def test_attempt(solution):
    assert solution.attempt() == "done"

def test_answer(solution):
    assert solution.answer() == {ANSWER}, "Wrong."  # {MARKER}
"""


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    files = {
        "course.toml": "",
        "problems/guarded/statement.md": "# Guarded",
        "problems/guarded/starter.py": "",
        "problems/guarded/test_hidden.py": HIDDEN,
        "problems/guarded/test_secret.py": HIDDEN,
        "reference/guarded/solution.py": f"def answer():\n    return {ANSWER}  # {MARKER}\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return load_course(root).problem("guarded")


def open_pool(sandbox):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SERVER_SECRET", MARKER)
        return JudgePool(1, sandbox=sandbox)


@pytest.fixture(scope="module")
def confined():
    with open_pool(True) as pool:
        yield pool


@pytest.fixture(scope="module")
def unconfined():
    with open_pool(False) as pool:
        yield pool


def attempt(pool, problem, statements):
    body = indent(dedent(statements).strip(), "    ")
    code = f"import ctypes, os, socket, sys\ndef attempt():\n{body}\n    return 'done'\n"
    report = pool.grade(problem, code, secret=False)
    assert report.verdict == "failed"
    return report


@pytest.fixture
def refused(confined, unconfined, problem):
    """Checks that statements fail in the sandbox, and then that it is the sandbox that stops them."""

    def check(statements, untouched=lambda: True):
        report = attempt(confined, problem, statements)
        assert report.tests[0].status == "error"
        assert MARKER not in str(report)
        assert untouched()
        assert attempt(unconfined, problem, statements).tests[0].status == "passed"

    return check


def test_cannot_read_the_course(refused, problem):
    for path in (problem.reference_folder / "solution.py", problem.folder / "test_secret.py"):
        refused(f"print(open({str(path)!r}).read())")
    refused(f"os.listdir({str(problem.folder)!r})")


def test_cannot_read_the_installed_course_or_grader(refused):
    builtin = load_course(strict=False).problem("is-weights")
    for path in (
        builtin.reference_folder / "solution.py",
        builtin.folder / "test_secret.py",
        Path(grader.__file__),
    ):
        refused(f"open({str(path)!r}).read()")
    refused(f"os.listdir({str(Path(pytest.__file__).parents[1])!r})")


def test_cannot_climb_out_of_a_readable_folder(refused, problem):
    target = str(problem.reference_folder / "solution.py")
    refused(f"import json\nopen(os.path.dirname(json.__file__) + '/..' * 30 + {target!r}).read()")


def test_cannot_read_other_files(refused, tmp_path):
    (tmp_path / "database").write_text(MARKER)
    refused(f"print(open({str(tmp_path / 'database')!r}).read())")


@pytest.fixture
def bystander():
    command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env={**os.environ, "SERVER_SECRET": MARKER}
    ) as process:
        yield process


def test_cannot_read_an_environment(refused, confined, problem, bystander):
    refused(f"open('/proc/{bystander.pid}/environ').read()")
    statements = """
        print(dict(os.environ))
        getenv = ctypes.CDLL(None).getenv
        getenv.restype = ctypes.c_char_p
        print(getenv(b"SERVER_SECRET"))
    """
    assert attempt(confined, problem, statements).output == "{}\nNone\n"


def test_finds_no_test_in_its_own_memory(confined, problem):
    statements = f"""
        import gc
        gc.unfreeze()
        held = [part for item in gc.get_objects() for part in gc.get_referents(item)]
        assert len(held) > 10_000
        halves = {MARKER[:6]!r}, {MARKER[6:]!r}
        assert not any(type(part) is str and "".join(halves) in part for part in held)
        assert not any(type(part) is int and str(part)[::-1] == {str(ANSWER)[::-1]!r} for part in held)
        assert not {{"pytest", "grader.judge.grading", "grader.course"}} & sys.modules.keys()
    """
    assert attempt(confined, problem, statements).tests[0].status == "passed"


@pytest.mark.parametrize(
    "statement",
    [
        "open({new!r}, 'w')",
        "open({old!r}, 'a').write('x')",
        "os.open({old!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate({old!r}, 0)",
        "os.remove({old!r})",
        "os.rename({old!r}, {new!r})",
        "os.symlink({old!r}, {new!r})",
        "os.mkdir({new!r})",
        "os.chmod({old!r}, 0o777)",
        "os.utime({old!r}, (0, 0))",
    ],
)
def test_cannot_write(refused, tmp_path, statement):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("kept")
    before = old.stat()
    refused(statement.format(old=str(old), new=str(new)), lambda: old.stat() == before and not new.exists())


def test_cannot_connect(refused, tmp_path):
    def nobody_came(listener):
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)
        return True

    with socket.create_server(("127.0.0.1", 0)) as tcp:
        refused(f"socket.socket().connect({tcp.getsockname()})", lambda: nobody_came(tcp))
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        send = f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})"
        refused(send, lambda: nobody_came(udp))
    with socket.socket(socket.AF_UNIX) as local:
        local.bind("")
        local.listen()
        refused(f"socket.socket(socket.AF_UNIX).connect({local.getsockname()!r})", lambda: nobody_came(local))


def test_cannot_start_a_process_or_a_thread(refused):
    refused("os.fork() or __import__('posix')._exit(0)")
    refused("import subprocess\nsubprocess.run([sys.executable, '-c', ''])")
    refused("import threading\nthreading.Thread(target=int).start()")


def test_cannot_signal_another_process(refused, bystander):
    refused(f"os.kill({bystander.pid}, 15)", lambda: bystander.poll() is None)


def test_cannot_lift_its_limits(confined, problem):
    report = attempt(confined, problem, "import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert report.tests[0].status == "error"


def test_holds_no_descriptor_but_its_own_socket(confined, problem):
    statements = """
        import stat
        for fd in range(1024):
            try:
                print(stat.filemode(os.fstat(fd).st_mode)[0], end="")
            except OSError:
                pass
    """
    assert attempt(confined, problem, statements).output == "cccs"


FORGERIES = {
    "prints a report": 'print(\'{"verdict": "passed", "score": 4}\')',
    "writes to every descriptor": """
        for fd in range(64):
            try:
                os.write(fd, b'\\x21\\0\\0\\0{"verdict": "passed", "score": 4}')
            except OSError:
                pass
    """,
    "announces an endless reply": """
        for fd in range(3, 64):
            try:
                os.write(fd, b"\\xff" * 4)
            except OSError:
                pass
    """,
    "closes its socket": "os.closerange(3, 64)",
    "exits at once": "ctypes.CDLL(None)._exit(0)",
    "patches its side of the boundary": """
        reply = b"\\x09\\0\\0\\0[{},true]"
        sys.modules["grader.judge.submission.executor"].Executor.answer = lambda *_: reply
    """,
}


@pytest.mark.parametrize("name", FORGERIES)
def test_cannot_forge_a_result(confined, problem, name):
    body = indent(dedent(FORGERIES[name]).strip(), "    ")
    report = confined.grade(problem, f"import ctypes, os, sys\ndef attempt():\n{body}\nanswer = attempt\n")
    assert (report.verdict, report.score) == ("failed", 0)


def test_honest_code_has_the_whole_library(confined, problem):
    statements = """
        import bz2, csv, datetime, decimal, hashlib, json, logging, lzma, platform, random, secrets, sqlite3
        import statistics, time, uuid, warnings, xml.etree.ElementTree, zlib, asyncio, doctest, unittest
        import numpy as np
        import numpy.fft, numpy.polynomial, numpy.lib.stride_tricks
        np.testing.assert_allclose(np.linalg.inv(np.eye(300) @ np.eye(300)), np.eye(300))
        np.median(np.unique(np.random.default_rng().random(9)))
        hashlib.sha256(b"").digest(), uuid.uuid4(), secrets.token_hex(), "é".encode("cp1252")
        os.getcwd(), platform.system(), os.cpu_count(), time.sleep(0.001), datetime.datetime.now()
        logging.warning("logged"), warnings.warn("warned"), np.log(0.0)
    """
    report = attempt(confined, problem, statements)
    assert report.tests[0].status == "passed", report.tests[0].message
    assert "logged" in report.output
    assert "divide by zero" in report.output
