"""Wakes the requests that wait for a result, from whichever thread stores it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

Waiter = asyncio.Future[str | None]


class Waiters:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Waiter, ...]] = {}
        self._closed = False

    @contextmanager
    def watch(self, key: str) -> Iterator[Waiter]:
        """A future of the report's JSON, or of None for "look in the database". Use it on the event loop."""
        waiter: Waiter = asyncio.get_running_loop().create_future()
        if self._closed:
            waiter.set_result(None)
        self._waiting[key] = (*self._waiting.get(key, ()), waiter)
        try:
            yield waiter
        finally:
            if others := tuple(other for other in self._waiting[key] if other is not waiter):
                self._waiting[key] = others
            else:
                del self._waiting[key]

    def wake(self, key: str, report: str | None = None) -> None:
        for waiter in self._waiting.get(key, ()):
            waiter.get_loop().call_soon_threadsafe(_resolve, waiter, report)

    def close(self) -> None:
        """Let every request answer now, as the server is stopping."""
        self._closed = True
        for key in list(self._waiting):
            self.wake(key)


def _resolve(waiter: Waiter, report: str | None) -> None:
    if not waiter.done():
        waiter.set_result(report)
