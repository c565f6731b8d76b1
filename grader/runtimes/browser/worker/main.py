"""Where a Pyodide worker's jobs enter Python. The other end is web/src/runtime/worker/main.ts."""

import gc
import json
import os
import sys
import traceback
from importlib import import_module, invalidate_caches
from types import ModuleType

_PRELOADED = ("numpy.ma", "numpy.testing", "grader.runtimes.browser.worker.scratch")


def warm_up() -> None:
    """Does once, ahead of the worker's snapshot, what every start would otherwise repeat."""
    gc.disable()
    for name in _PRELOADED:
        import_module(name)
    # `from numpy import *` asks for it. It is left out of the download, since it needs a Fortran compiler.
    vars(sys.modules["numpy"])["f2py"] = sys.modules["numpy.f2py"] = ModuleType("numpy.f2py")
    import_module("grader.runtimes.browser.worker.grading").warm_up()
    invalidate_caches()  # `importlib.metadata` keeps the library's zip file open.
    gc.collect()
    gc.freeze()
    gc.enable()


def serve(job_json: str) -> None:
    job = json.loads(job_json)
    # Bound now, as the job may replace them.
    encode, write = json.JSONEncoder(allow_nan=False).encode, os.write
    channel = os.open("/dev/driver", os.O_WRONLY)

    def send(kind: str, value: object) -> None:
        write(channel, encode({kind: value}).encode())

    try:
        function = getattr(import_module(job["module"]), job["name"])
        send("result", function(job["argument"], lambda event: send("event", event)))
    except BaseException:
        send("error", traceback.format_exc(limit=-5))
    finally:
        os.close(channel)
