"""Finds and ends processes that these tests started. Any of them may exit at any moment."""

from contextlib import suppress

import psutil


def descendants_with(argument):
    """Those of this process that have an argument which ends so."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if any(part.endswith(argument) for part in process.cmdline()):
                found.append(process)
    return found


def kill_tree(root):
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs([root], timeout=30)
