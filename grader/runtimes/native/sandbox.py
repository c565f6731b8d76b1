"""The sandbox: what a submission's process does to itself before it runs any of the submission.

Landlock leaves it the standard library, NumPy, time zones, and the problem's packages and files to read. A
seccomp allow-list takes away the network, new processes and threads, signals to others and every way of
writing a file. Limits bound its memory.
"""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import sys
import zoneinfo
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

Mode = Literal["full", "user", "none"]
"""`user` stands in for Landlock with an unprivileged user, and so needs root."""

NOBODY = 65534
_PR_SET_PDEATHSIG = 1
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_ALLOWED = """
    read readv pread64 write writev lseek close getdents64 getcwd chdir access faccessat faccessat2
    stat lstat fstat newfstatat statx
    brk mmap mremap munmap mprotect madvise mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 futex sched_yield sched_getaffinity getcpu
    getpid gettid getuid geteuid getgid getegid uname sysinfo getrandom exit exit_group
"""


class Unavailable(Exception):
    """This machine cannot confine a process. The text says why."""


class Sandbox:
    """Made once, before forking; `apply` is then quick."""

    def __init__(self, mode: Mode, library: list[Path], packages: Sequence[Path] = ()) -> None:
        self._mode = mode
        if mode == "none":
            return
        if sys.platform != "linux":
            raise Unavailable("the sandbox needs Linux")
        if mode == "user" and os.geteuid() != 0:
            raise Unavailable("only root can run a submission as another user")
        self._libc = ctypes.CDLL(None)
        self._readable = [*_library_entries(library), *packages]
        self._files = _file_rules(self._readable) if mode == "full" else None
        self._calls = _system_call_filter()

    def apply(self, memory_mib: int, keep_fd: int, provided: str | None = None) -> None:
        if sys.platform == "linux":
            mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
            _limit(resource.RLIMIT_AS, mapped + (memory_mib << 20))
        _limit(resource.RLIMIT_CORE, 0)
        if self._mode == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        if self._mode == "full" and self._files:
            (_file_rules([*self._readable, Path(provided)]) if provided else self._files).apply()
        os.dup2(1, 2)
        os.closerange(3, keep_fd)
        os.closerange(keep_fd + 1, 1024)
        if self._mode != "none":
            _limit(resource.RLIMIT_NOFILE, 64)
            _limit(resource.RLIMIT_FSIZE, 0)
            self._libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
            self._calls.load()


def _limit(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _file_rules(readable: list[Path]) -> Any:
    import landlock

    ctypes.set_errno(0)  # The library takes any earlier call's error for its own.
    try:
        rules = landlock.Ruleset()
    # It words an error by parsing the kernel's release, and raises ValueError on one such as "6.1.0+".
    except (landlock.LandlockError, OSError, ValueError):
        cause = os.strerror(ctypes.get_errno())
        raise Unavailable(f"the kernel does not offer Landlock, which needs Linux 5.13 ({cause})") from None
    for path in readable:
        listing = landlock.FSAccess.READ_DIR if path.is_dir() else 0
        rules.allow(path, rules=landlock.FSAccess.READ_FILE | listing)
    return rules


def _library_entries(library: list[Path]) -> list[Path]:
    numpy = Path(np.__file__).parent
    grader = Path(__file__).resolve().parents[2]
    # Outside a virtual environment, installed packages and their courses lie inside the standard
    # library's folder. So that folder is granted entry by entry.
    entries = [entry for folder in library if folder.is_dir() for entry in folder.iterdir()]
    return [
        path
        for path in [*entries, numpy, numpy.with_name("numpy.libs"), *map(Path, zoneinfo.TZPATH)]
        if path.name not in _PACKAGE_FOLDERS and path.exists() and not grader.is_relative_to(path.resolve())
    ]


def _system_call_filter() -> Any:
    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError) as error:
        raise Unavailable(f"the library libseccomp is not installed ({error})") from None

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in _ALLOWED.split():
        calls.add_rule(seccomp.ALLOW, name)
    writing = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
    calls.add_rule(seccomp.ALLOW, "open", seccomp.Arg(1, seccomp.MASKED_EQ, writing, 0))
    calls.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, writing, 0))
    # Other commands of fcntl can aim a signal at another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # SQLite locks a file to read it. No file that can be read here changes, so a lock is only reported.
    calls.add_rule(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_SETLK))
    calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    return calls
