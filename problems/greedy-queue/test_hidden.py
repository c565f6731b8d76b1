import numpy as np
import pytest

from grader.testing import expect_integer, expect_log_time, play


def queue_of(solution, priorities):
    queue = solution.GreedyQueue(len(priorities))
    list(play(queue, [("update", index, float(priority)) for index, priority in enumerate(priorities)]))
    return queue


def expect_tops(queue, rounds):
    """Each round is a list of updates, after which top must agree with a plain dictionary."""
    priorities, steps, answers = {}, [], []
    for updates in rounds:
        priorities.update(updates)
        steps += [*(("update", index, priority) for index, priority in updates), ("top",)]
        answers += [None] * len(updates) + [max(sorted(priorities), key=priorities.get)]
    for got, answer in zip(play(queue, steps), answers, strict=True):
        if answer is not None:
            expect_integer(got, answer)


def random_rounds(rng, capacity, count, values):
    sizes = rng.integers(1, 4, size=count)
    indices = iter(rng.integers(capacity, size=sizes.sum()).tolist())
    priorities = iter(rng.choice(values, size=sizes.sum()).tolist())
    return [[(next(indices), next(priorities)) for _ in range(size)] for size in sizes]


def draining_rounds(rng, capacity):
    """Fill the queue, then lower the top again and again, as greedy replay does."""
    priorities = rng.random(capacity)
    rounds = [list(enumerate(priorities.tolist()))]
    for _ in range(2 * capacity):
        top = int(priorities.argmax())
        priorities[top] *= rng.random()
        rounds.append([(top, float(priorities[top]))])
    return rounds


def test_highest(solution):
    """top returns the index with the highest priority."""
    expect_integer(queue_of(solution, [1, 5, 3]).top(), 1)
    expect_integer(queue_of(solution, [0.25, 0.5, 0.125, 0.75]).top(), 3)
    expect_integer(queue_of(solution, [2]).top(), 0)


def test_top_removes_nothing(solution):
    """top gives the same answer until an update changes it."""
    queue = queue_of(solution, [1, 5, 3])
    expect_integer(queue.top(), 1)
    expect_integer(queue.top(), 1)
    queue.update(0, 9.0)
    expect_integer(queue.top(), 0)


def test_lowered(solution):
    """A priority that has been replaced no longer counts."""
    queue = queue_of(solution, [1, 5, 3])
    queue.update(1, 2.0)
    expect_integer(queue.top(), 2)
    queue.update(2, 2.5)
    expect_integer(queue.top(), 2)
    queue.update(2, 0.0)
    expect_integer(queue.top(), 1)


def test_many_replacements(solution):
    """Priorities may change many times between two calls to top, and return to an earlier value."""
    queue = queue_of(solution, [4, 5, 3])
    queue.update(1, 1.0)
    queue.update(0, 2.0)
    expect_integer(queue.top(), 2)
    queue.update(1, 5.0)
    queue.update(1, 5.0)
    expect_integer(queue.top(), 1)
    queue.update(1, 1.0)
    expect_integer(queue.top(), 2)
    list(play(queue, [("update", 0, float(priority)) for priority in range(1100, 0, -1)]))
    expect_integer(queue.top(), 2)


def test_ties(solution):
    """Among equal priorities the lowest index wins, whichever was updated first."""
    expect_integer(queue_of(solution, [1, 4, 4]).top(), 1)
    for capacity in (3, 5, 6, 8):
        from_the_right = [[(index, 2.0)] for index in reversed(range(capacity))]
        expect_tops(solution.GreedyQueue(capacity), from_the_right)


def test_only_updated_indices(solution):
    """An index that was never updated does not take part, even against a priority of 0."""
    queue = solution.GreedyQueue(8)
    queue.update(5, 0.0)
    expect_integer(queue.top(), 5)
    queue.update(6, 1.0)
    queue.update(6, 0.0)
    expect_integer(queue.top(), 5)
    queue.update(0, 0.0)
    expect_integer(queue.top(), 0)


def test_close_priorities(solution):
    """Priorities that differ by very little are not a tie."""
    for low, high in [(1.0, 1 + 1e-12), (1e-8, 1.00001e-8), (1e8 - 1, 1e8)]:
        queue = queue_of(solution, [low, high])
        expect_integer(queue.top(), 1)
        queue.update(1, low)
        expect_integer(queue.top(), 0)
    expect_integer(queue_of(solution, [0, 1e-8]).top(), 1)


def test_two_queues(solution):
    """Two queues do not share their priorities."""
    first, second = queue_of(solution, [1, 2]), queue_of(solution, [8, 4])
    expect_integer(first.top(), 1)
    expect_integer(second.top(), 0)


def test_random_use(solution):
    """top stays right through a long mix of calls."""
    rng = np.random.default_rng(0)
    expect_tops(solution.GreedyQueue(4), random_rounds(rng, 4, 40, [0.0, 1.0, 2.0]))
    expect_tops(solution.GreedyQueue(13), random_rounds(rng, 13, 60, [0.0, 0.5, 1.0, 2.0, 3.0, 7.0]))
    expect_tops(solution.GreedyQueue(30), draining_rounds(rng, 30))
    expect_tops(solution.GreedyQueue(40_000), [[(39_999, 1.0)], [(300, 1.0)], [(300, 0.5)]])


def test_unused_room_is_free(solution):
    """top does not slow down in step with the capacity."""

    def build(capacity):
        queue = solution.GreedyQueue(capacity)
        queue.update(capacity - 1, 1.0)
        return queue

    expect_log_time(build, lambda capacity: [("top",)])


@pytest.mark.points(2)
def test_logarithmic_time(solution):
    """Both methods take amortised O(log n) time."""

    def build(capacity):
        # Many entries, so that a search through only those in use is slow too.
        queue, indices = solution.GreedyQueue(capacity), range(0, capacity, max(1, capacity // 8192))
        list(play(queue, [("update", index, float(index % 7)) for index in indices]))
        return queue

    def changes(capacity):
        # An index takes the lead and loses it again, so remembering the last answer is no help.
        return [
            call
            for index in (0, capacity // 2, capacity - 1)
            for call in [("update", index, 9.0), ("top",), ("update", index, 0.5), ("top",)]
        ]

    expect_log_time(build, lambda capacity: [("top",)], changes)


@pytest.mark.points(5)
def test_many_entries(solution):
    """update stays quick among tens of thousands of priorities, for the lowest and for the highest."""

    def build(entries):
        queue, priorities = solution.GreedyQueue(8 * entries), np.random.default_rng(0).uniform(1, 2, entries)
        list(play(queue, [("update", 8 * index, p) for index, p in enumerate(priorities.tolist())]))
        return queue

    # A sorted list shifts all its entries at one of its ends. That is quick, and shows only in a long one.
    def lowest(entries):
        return [("update", 0, 0.5), ("top",), ("update", 0, 0.25), ("top",)]

    def highest(entries):
        return [("update", 0, 9.0), ("top",), ("update", 0, 8.0), ("top",)]

    # Very slow code fails at the first size, before it could use up its time in building the second.
    for entries in (2**12, 2**15):
        expect_log_time(build, lowest, highest, small=2**8, large=entries, max_ratio=6)
