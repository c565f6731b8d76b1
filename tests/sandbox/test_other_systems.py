"""What can be checked on Linux of other kernels and systems."""

import ctypes
import errno
import platform
import subprocess
import sys

import pytest

from grader.runtimes.native.channel import ChildChannel
from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.sandbox import Sandbox, Unavailable

AS_ON_WINDOWS = """
import sys

sys.modules["fcntl"] = sys.modules["resource"] = None
import grader.cli

grader.cli.sys = type("Windows", (), vars(sys) | {"platform": "win32"})
grader.cli.main()
"""


def test_a_kernel_with_a_plus_in_its_release_and_no_landlock_is_refused_clearly(monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: "6.1.0+")
    monkeypatch.setattr(ctypes, "get_errno", lambda: errno.ENOSYS)
    with pytest.raises(Unavailable, match="does not offer Landlock"):
        Sandbox("full", [])


def test_descriptors_can_be_passed_with_an_acknowledgement():
    server = ForkServer("none")
    server.waits_for_receipt = True
    assert server.wait_until_ready() is None
    child = ChildChannel(server, 64)
    child.wait_until_ready()
    assert "closed its connection" in str(vars(child._crash()))


def test_windows_is_refused_clearly():
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS, "verify", "is-weights"], capture_output=True, text=True
    )
    assert (done.returncode, "Use WSL 2" in done.stderr) == (2, True), done.stderr
