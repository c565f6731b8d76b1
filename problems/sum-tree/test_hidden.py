import numpy as np
import pytest

from grader.testing import expect, expect_integer, expect_log_time, play


def tree_of(solution, priorities):
    tree = solution.SumTree(len(priorities))
    list(play(tree, [("update", index, float(priority)) for index, priority in enumerate(priorities)]))
    return tree


def expect_found(tree, masses, indices):
    results = play(tree, [("find", float(mass)) for mass in masses])
    for found, index in zip(results, indices, strict=True):
        expect_integer(found, index)


def expect_random_use(solution, capacity, rounds, rng):
    """Each round changes one priority, then holds every method against a plain array."""
    priorities, steps, answers = np.zeros(capacity), [], []
    for _ in range(rounds):
        index, other = rng.integers(capacity, size=2).tolist()
        priorities[index] = priority = rng.choice([0, 1, 1, 1]).item() * 10 ** rng.uniform(-8, 8)
        steps += [("update", index, priority), ("get", other), ("total",)]
        answers += [None, priorities[other], priorities.sum()]
        # The middle of a stretch that is wide enough to keep the mass clear of both its ends.
        for wide in rng.permutation(np.flatnonzero(priorities > 1e-8 * priorities.sum()))[:1]:
            steps.append(("find", float(priorities[:wide].sum() + priorities[wide] / 2)))
            answers.append(wide)
    for got, step, answer in zip(play(solution.SumTree(capacity), steps), steps, answers, strict=True):
        if step[0] == "find":
            expect_integer(got, answer)
        elif step[0] != "update":
            expect(got, answer)


def test_get_and_total(solution):
    """Priorities start at 0, and get and total report what update sets."""
    tree = solution.SumTree(4)
    expect(tree.total(), 0)
    tree.update(2, 1.5)
    tree.update(0, 0.25)
    expect(tree.get(2), 1.5)
    expect(tree.get(1), 0)
    expect(tree.total(), 1.75)


def test_update_replaces(solution):
    """An update replaces the old priority, even with 0."""
    tree = tree_of(solution, [1, 2, 3, 4])
    tree.update(1, 5.0)
    expect(tree.total(), 13)
    tree.update(3, 0.0)
    expect(tree.get(3), 0)
    expect(tree.total(), 9)


def test_find(solution):
    """find returns the index whose stretch holds the mass, and changes nothing."""
    tree = tree_of(solution, [1, 2, 3, 4])
    expect_found(tree, [0.5, 2.5, 4.5, 9.5, 4.5], [0, 1, 2, 3, 2])
    expect(tree.total(), 10)
    tree.update(0, 5.0)
    expect_found(tree, [4.5, 9.5], [0, 2])


def test_boundaries(solution):
    """A mass on a boundary belongs to the next index whose priority is not 0."""
    expect_found(tree_of(solution, [1, 2, 3, 4]), [0, 1, 3, 6], [0, 1, 2, 3])
    expect_found(tree_of(solution, [0, 1, 0, 1]), [0, 1], [1, 3])
    expect_found(tree_of(solution, [0, 0, 2, 0, 0, 0, 2, 0]), [0, 2, 3.5], [2, 6, 6])


def test_capacity_one(solution):
    """A tree may hold a single priority."""
    tree = tree_of(solution, [2])
    expect(tree.total(), 2)
    expect_found(tree, [0, 1.5], [0, 0])
    tree.update(0, 7.0)
    expect(tree.get(0), 7)
    expect(tree.total(), 7)


def test_any_capacity(solution):
    """Indices stay in order when the capacity is not a power of two."""
    for capacity in (3, 5, 6, 7, 9, 2):
        tree = tree_of(solution, [1] * capacity)
        expect_found(tree, np.arange(capacity) + 0.5, range(capacity))
        expect(tree.total(), capacity)
    tree = solution.SumTree(40_000)
    tree.update(39_999, 2.0)
    tree.update(300, 1.0)
    expect_found(tree, [0.5, 2.5], [300, 39_999])


def test_close_to_a_boundary(solution):
    """find tells the two sides of a boundary apart, for tiny and huge priorities too."""
    for scale in (1, 1e-7, 1e8):
        tree = tree_of(solution, scale * np.array([0.1, 0.2, 0.3, 0.4]))
        expect(tree.total(), scale)
        boundaries = np.array([0.1, 0.3, 0.6, 1.0])
        expect_found(tree, scale * (boundaries - 2e-9), [0, 1, 2, 3])
        expect_found(tree, scale * (boundaries[:-1] + 2e-9), [1, 2, 3])


def test_huge_priority_replaced(solution):
    """Sums stay right after a huge priority is replaced."""
    tree = tree_of(solution, [1e16, 1])
    expect(tree.total(), 1e16)
    expect(tree.get(1), 1)
    tree.update(0, 1.0)
    expect(tree.total(), 2)

    tree = tree_of(solution, [1e-8, 1e16, 2e-8, 1e8 / 3, 4e-8, 0, 0, 0])
    tree.update(1, 0.0)
    tree.update(3, 1e-8)
    expect(tree.total(), 8e-8)
    expect_found(tree, [0.5e-8, 2e-8, 3.5e-8, 6e-8], [0, 2, 3, 4])


def test_two_trees(solution):
    """Two trees do not share their priorities."""
    first, second = tree_of(solution, [1, 2]), tree_of(solution, [8, 4])
    expect(first.total(), 3)
    expect(second.total(), 12)
    expect_found(first, [2.5], [1])
    expect(solution.SumTree(2).total(), 0)


def test_random_use(solution):
    """All four methods stay right through a long mix of calls."""
    rng = np.random.default_rng(0)
    expect_random_use(solution, 3, 20, rng)
    expect_random_use(solution, 21, 30, rng)


@pytest.mark.points(7)
def test_logarithmic_time(solution):
    """Every method takes O(log capacity) time."""

    def build(capacity):
        # Many entries, so that a search through only those in use is slow too.
        tree, indices = solution.SumTree(capacity), range(0, capacity, max(1, capacity // 2048))
        list(play(tree, [("update", index, 1.0) for index in indices]))
        return tree

    def searches(capacity):
        return [("find", share * min(capacity, 2048)) for share in (0.1, 0.4, 0.6, 0.9)]

    def changes(capacity):
        # With a query after each update, work that is put off until the next query counts too.
        update, find = ("update", capacity // 4), ("find", 20.5)
        return [(*update, 1e16), ("total",), (*update, 3.0), find, (*update, 1.0), ("total",)]

    expect_log_time(
        build,
        lambda capacity: [("total",)],
        lambda capacity: [("get", 0), ("get", capacity - 1)],
        lambda capacity: [("update", index, p) for index in (1, capacity - 1) for p in (2.0, 0.0)],
        searches,
        changes,
        large=2**18,
    )
