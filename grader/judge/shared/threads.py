"""Neither the sandbox nor the browser can start a thread, so here each runs to its end as it is started."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import pytest


class InlineThreads:
    def __init__(self) -> None:
        self.used = False

    def install(self, patch: pytest.MonkeyPatch) -> None:
        def start(thread: threading.Thread) -> None:
            self.used = True
            try:
                thread.run()
            except SystemExit:
                pass
            except Exception:
                traceback.print_exc()

        def submit(_pool: Any, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
            self.used = True
            future: Future[Any] = Future()
            try:
                future.set_result(work(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)
            return future

        patch.setattr(threading.Thread, "start", start)
        patch.setattr(threading.Thread, "join", lambda thread, timeout=None: None)
        patch.setattr(ThreadPoolExecutor, "submit", submit)
