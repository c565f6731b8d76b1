"""The waiting jobs of one machine, in the order that fairness.py gives."""

import threading
from collections import deque
from dataclasses import replace

from grader.server.queue.fairness import Rank, rank_of
from grader.server.queue.jobs import Job


class Lanes:
    def __init__(self, background_limit: int) -> None:
        self._changed = threading.Condition()
        self._known: set[Job] = set()
        self._ready: dict[Rank, deque[Job]] = {rank: deque() for rank in Rank}
        self._behind: dict[str, deque[Job]] = {}
        """For each lane that has a job ready or running, the jobs that follow it."""
        self._background_free = background_limit
        self._closed = False

    def put(self, job: Job) -> None:
        """Does nothing if the job is already waiting or running."""
        with self._changed:
            if job in self._known:
                return
            self._known.add(job)
            if job.lane in self._behind:
                self._behind[job.lane].append(job)
                return
            if job.lane:
                self._behind[job.lane] = deque()
            self._make_ready(job)

    def take(self) -> Job | None:
        """Waits for a job, which the caller must hand to `done` or `postpone`. None once closed."""
        with self._changed:
            while not self._closed:
                waiting = next(filter(None, self._ready.values()), None)
                if waiting and (waiting[0].lane or self._background_free):
                    self._background_free -= not waiting[0].lane
                    return waiting.popleft()
                self._changed.wait()
            return None

    def has_quick_work(self) -> bool:
        return bool(self._ready[Rank.QUICK])

    def postpone(self, job: Job) -> None:
        with self._changed:
            self._make_ready(replace(job, is_slow=True))

    def done(self, job: Job) -> None:
        with self._changed:
            self._known.remove(job)
            if job.lane is None:
                self._background_free += 1
                self._changed.notify()
            elif self._behind[job.lane]:
                self._make_ready(self._behind[job.lane].popleft())
            else:
                del self._behind[job.lane]

    def _make_ready(self, job: Job) -> None:
        self._ready[rank_of(job)].append(job)
        self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
