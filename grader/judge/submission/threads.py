"""Neither the sandbox nor the browser can start a thread, so here they run one after another.

A thread that has been started runs to its end when another waits, sleeps or asks after it. It cannot be
resumed, so if it waits for something that no thread is left to do, as an idle worker does, it is ended.
"""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any


class _NothingToWaitFor(BaseException):
    pass


class InlineThreads:
    """With `raises`, a thread's exception goes to whoever ran it. Otherwise it is printed, as Python does."""

    def __init__(self, *, raises: bool = False) -> None:
        self._raises = raises
        self.used = False
        self._started: list[threading.Thread] = []
        self._depth = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        replacements = self._replacements()
        originals = [(owner, name, getattr(owner, name)) for owner, name, _ in replacements]
        for replacement in replacements:
            setattr(*replacement)
        try:
            yield
        finally:
            for original in originals:
                setattr(*original)

    def finish(self) -> None:
        """As when a program ends."""
        self._started = [thread for thread in self._started if not thread.daemon]
        self._run_started()

    def _replacements(self) -> list[tuple[Any, str, Any]]:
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

        asking = [(time, "sleep"), (threading, "active_count"), (threading.Thread, "is_alive")]
        return [
            (threading.Thread, "start", start),
            (threading.Thread, "join", join),
            (threading.Condition, "wait", wait_for_others),
            (threading.Event, "wait", _wait_for_event),
            (threading, "stack_size", lambda size=0: 0),
            (ThreadPoolExecutor, "submit", submit),
            *((owner, name, after_others(getattr(owner, name))) for owner, name in asking),
        ]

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
            if self._raises:
                raise
            traceback.print_exc()
        finally:
            self._depth -= 1


def _wait_for_event(event: Any, timeout: float | None = None) -> bool:
    """The library's own takes any waking for the event."""
    with event._cond:
        return bool(event._cond.wait_for(event.is_set, timeout))
