"""Neither the sandbox nor the browser can start a thread, so here they run one after another.

A thread that has been started runs to its end when another waits, sleeps or asks after it. It cannot be
resumed, so if it waits for something that no thread is left to do, as an idle worker does, it is ended.
"""

import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import pytest


class _NothingToWaitFor(BaseException):
    pass


class InlineThreads:
    def __init__(self) -> None:
        self.used = False
        self._started: list[threading.Thread] = []
        self._depth = 0

    def install(self, patch: pytest.MonkeyPatch) -> None:
        wait = threading.Condition.wait

        def start(thread: threading.Thread) -> None:
            self.used = True
            self._started.append(thread)

        def join(thread: threading.Thread, timeout: float | None = None) -> None:
            while thread in self._started:
                self._run_next()

        def wait_for_others(condition: Any, timeout: float | None = None) -> bool:
            """Queues, events, semaphores and futures all wait here, and look again when it returns."""
            if self._started:
                held = condition._release_save()
                try:
                    self._run_started()
                finally:
                    condition._acquire_restore(held)
                return True
            if self._depth and timeout is None:
                raise _NothingToWaitFor
            return wait(condition, timeout)

        def after_others(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*args: Any) -> Any:
                if not self._depth:
                    self._run_started()
                return function(*args)

            return call

        def submit(_pool: Any, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
            self.used = True
            future: Future[Any] = Future()
            try:
                future.set_result(work(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)
            return future

        patch.setattr(threading.Thread, "start", start)
        patch.setattr(threading.Thread, "join", join)
        patch.setattr(threading.Condition, "wait", wait_for_others)
        patch.setattr(threading.Event, "wait", _wait_for_event)
        patch.setattr(ThreadPoolExecutor, "submit", submit)
        for owner, name in [(time, "sleep"), (threading, "active_count"), (threading.Thread, "is_alive")]:
            patch.setattr(owner, name, after_others(getattr(owner, name)))

    def _run_started(self) -> None:
        while self._started:
            self._run_next()

    def _run_next(self) -> None:
        self._depth += 1
        try:
            self._started.pop(0).run()
        except (SystemExit, _NothingToWaitFor):
            pass
        except Exception:
            traceback.print_exc()
        finally:
            self._depth -= 1


def _wait_for_event(event: Any, timeout: float | None = None) -> bool:
    """The library's own takes any waking for the event."""
    with event._cond:
        return bool(event._cond.wait_for(event.is_set, timeout))
