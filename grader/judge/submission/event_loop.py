"""Runs asyncio where the sandbox has no sockets, and the browser's own loop waits on JavaScript.

asyncio is imported only on use: it would make every submission's process slower to fork.
"""

import time
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any


@cache
def _timer_loop() -> Any:
    import asyncio

    class TimerLoop(asyncio.BaseEventLoop):
        """An event loop with no sockets, whose tasks can wait only for timers and each other."""

        def __init__(self) -> None:
            super().__init__()
            self._selector = self

        def select(self, timeout: float | None) -> list[Any]:
            time.sleep(0.01 if timeout is None else timeout)
            return []

        def _process_events(self, events: list[Any]) -> None:
            pass

        def _write_to_self(self) -> None:
            pass

        async def shutdown_default_executor(self, timeout: float | None = None) -> None:
            """Its work was done as it was submitted."""

    return TimerLoop


@contextmanager
def usual_asyncio() -> Iterator[None]:
    import asyncio

    replacements = (
        (asyncio, "new_event_loop", _timer_loop()),
        (asyncio.events, "new_event_loop", _timer_loop()),
        # Pyodide has its own of each of these.
        (asyncio, "run", asyncio.runners.run),
        (asyncio, "sleep", asyncio.tasks.sleep),
    )
    running = asyncio._get_running_loop()  # Pyodide always has one.
    originals = [(module, name, getattr(module, name)) for module, name, _ in replacements]
    asyncio._set_running_loop(None)
    for module, name, value in replacements:
        setattr(module, name, value)
    try:
        yield
    finally:
        for module, name, value in originals:
            setattr(module, name, value)
        asyncio._set_running_loop(running)


def run_coroutine(coroutine: Coroutine[Any, Any, Any]) -> None:
    with usual_asyncio(), closing(_timer_loop()()) as loop:
        loop.run_until_complete(coroutine)
