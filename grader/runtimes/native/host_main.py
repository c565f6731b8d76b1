"""Starts a host. Its fork server goes first, so that the two import their libraries at the same time."""

import gc
import json
import sys
from multiprocessing.connection import Connection

from grader.runtimes.native.forkserver_client import ForkServer
from grader.runtimes.native.time_limit import write_last_stack

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)  # For the imports, and for every judge.
    control, jobs = (Connection(int(fd)) for fd in sys.argv[1:3])
    write_last_stack(int(sys.argv[3]))
    fork_server = ForkServer(sys.argv[4])

    from grader.runtimes.native.host import serve

    serve(control, jobs, fork_server, *json.loads(sys.argv[5]))


if __name__ == "__main__":
    main()
