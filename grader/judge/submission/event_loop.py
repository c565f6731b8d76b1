"""Runs asyncio where the sandbox has no sockets, and the browser's own loop waits on JavaScript."""

import asyncio
import time
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager
from typing import Any


class _TimerLoop(asyncio.BaseEventLoop):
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


_REPLACEMENTS = (
    (asyncio, "new_event_loop", _TimerLoop),
    (asyncio.events, "new_event_loop", _TimerLoop),
    # Pyodide has its own of each of these.
    (asyncio, "run", asyncio.runners.run),
    (asyncio, "sleep", asyncio.tasks.sleep),
)


@contextmanager
def usual_asyncio() -> Iterator[None]:
    running = asyncio._get_running_loop()  # Pyodide always has one.
    originals = [(module, name, getattr(module, name)) for module, name, _ in _REPLACEMENTS]
    asyncio._set_running_loop(None)
    for module, name, value in _REPLACEMENTS:
        setattr(module, name, value)
    try:
        yield
    finally:
        for module, name, value in originals:
            setattr(module, name, value)
        asyncio._set_running_loop(running)


def run_coroutine(coroutine: Coroutine[Any, Any, Any]) -> None:
    with usual_asyncio(), closing(_TimerLoop()) as loop:
        loop.run_until_complete(coroutine)
