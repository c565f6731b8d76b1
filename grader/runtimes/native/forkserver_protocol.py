"""What a judge and the fork server say to each other."""

import signal
import struct
from typing import NamedTuple

ORDER = struct.Struct("<ii?")
"""One of the three below, its number, and whether to write READY to the attached socket on receipt."""
SPAWN = 1
"""Fork a child with this many MiB, to serve the attached socket. It first reads the problem's `Rules` there,
as JSON after its length, and its first message is its process id."""
END = 2
"""Kill the child with this id. If a socket is attached, say there how the child had ended."""
RESET = 3
"""Kill every child."""

READY = b"\0"
"""The fork server's first message, unless it is the reason why it cannot confine a process."""
FRAME = struct.Struct("<I?")
"""Opens each message between a judge and a child: its length, and whether it is a callback or its answer."""
NUMBER = struct.Struct("<i")
STILL_RUNNING = 1 << 16
UNKNOWN_CHILD = STILL_RUNNING + 1
"""Answers to END that no exit code can be mistaken for."""
TIME_IS_UP = signal.SIGUSR1


class Libraries(NamedTuple):
    """What a fork server's children have beyond NumPy and the standard library."""

    preloaded: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    """The top-level modules of the packages."""
    paths: tuple[str, ...] = ()
    """The top-level files and folders of the packages."""
    runs_tests: bool = False


USUAL_LIBRARIES = Libraries()
