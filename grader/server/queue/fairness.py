"""The order in which work is graded. Both queues follow it.

1. A person has one submission in the queue at a time. When it is done, their next goes to the back.
2. While others wait, a submission that is slow in one call is stopped, and graded from the start once no
   quick one is waiting. Its limits and its time of receipt stay as they were.
3. Practice runs come next, and regrades and retries last.
"""

from enum import IntEnum

from grader.server.queue.jobs import Job

PATIENCE_SECONDS = 0.3


class Rank(IntEnum):
    """Higher goes first."""

    QUICK = 0
    SLOW = -1
    PRACTICE = -2
    BACKGROUND = -3


def rank_of(job: Job) -> Rank:
    if job.lane:
        return Rank.SLOW if job.is_slow else Rank.QUICK
    return Rank.PRACTICE if job.is_practice else Rank.BACKGROUND


def patience(job: Job, *, others_wait: bool) -> float | None:
    return PATIENCE_SECONDS if others_wait and rank_of(job) is Rank.QUICK else None
