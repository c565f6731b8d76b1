"""The order in which one machine grades: people take turns; practice, then regrades, use what is left."""

import threading
from collections import deque

from grader.server.queue.jobs import Job


class Lanes:
    def __init__(self, background_limit: int) -> None:
        self._changed = threading.Condition()
        self._known: set[Job] = set()
        self._lanes: dict[str, deque[Job]] = {}
        """The jobs not yet begun, of each lane that is waiting its turn or having it."""
        self._turns: deque[str] = deque()
        self._practice: deque[Job] = deque()
        self._background: deque[Job] = deque()
        self._background_free = background_limit
        self._closed = False

    def put(self, job: Job) -> None:
        """Does nothing if the job is already waiting or running."""
        with self._changed:
            if job in self._known:
                return
            self._known.add(job)
            if job.lane is None:
                (self._practice if job.is_practice else self._background).append(job)
            elif job.lane in self._lanes:
                self._lanes[job.lane].append(job)
            else:
                self._lanes[job.lane] = deque([job])
                self._turns.append(job.lane)
            self._changed.notify()

    def take(self) -> Job | None:
        """Waits for a job, which the caller must hand to `done`. None once closed."""
        with self._changed:
            while not self._closed:
                if self._turns:
                    return self._lanes[self._turns.popleft()].popleft()
                if (waiting := self._practice or self._background) and self._background_free:
                    self._background_free -= 1
                    return waiting.popleft()
                self._changed.wait()
            return None

    def done(self, job: Job) -> None:
        with self._changed:
            self._known.remove(job)
            if job.lane is None:
                self._background_free += 1
            elif self._lanes[job.lane]:
                self._turns.append(job.lane)
            else:
                del self._lanes[job.lane]
            if self._turns or self._practice or self._background:
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
