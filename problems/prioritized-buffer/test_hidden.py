"""A slot's weight depends only on the priorities, so the weights show those exactly.

Only expect_distribution can fail a right buffer, with probability under 1e-12 a call. This file and the
secret one call it fewer than 100 times, so a right buffer fails with probability under 1e-10.
"""

import numpy as np

from grader.testing import as_array, expect, expect_distribution, expect_integer, play, unpack


def buffer_of(solution, td_errors, *, capacity=None, alpha=1.0, eps=0.5):
    """A buffer that holds the items 10, 11, … with these errors."""
    buffer = solution.PrioritizedBuffer(capacity or len(td_errors), alpha, eps)
    list(play(buffer, [("add", 10 + slot) for slot in range(len(td_errors))]))
    update(buffer, range(len(td_errors)), td_errors)
    return buffer


def update(buffer, slots, td_errors):
    buffer.update(np.array(slots, dtype=int), np.array(td_errors, dtype=float))


def read(batch, batch_size, stored):
    slots, items, weights = unpack(batch, 3)
    slots = as_array(slots, (batch_size,), integer=True)
    assert slots.min() >= 0 and slots.max() < stored, f"Only the slots 0 to {stored - 1} hold an item."
    return slots, as_array(items, (batch_size,)), as_array(weights, (batch_size,))


def sample(buffer, batch_size, stored, beta=1.0):
    return read(buffer.sample(batch_size, beta, np.random.default_rng(0)), batch_size, stored)


def expect_by_slot(slots, values, expected, name, rel=1e-6):
    """Compare one value for each slot first, which is easier to read, and then the whole batch."""
    expected, (drawn, first) = np.array(expected), np.unique(slots, return_index=True)
    expect(values[first], expected[drawn], rel=rel, note=f"These are the {name} of slots {drawn.tolist()}.")
    expect(values, expected[slots], rel=rel, note=f"These are the {name} of the batch.")


def expect_items(buffer, items):
    slots, got, _ = sample(buffer, 200, len(items))
    expect_by_slot(slots, got, items, "items", rel=0)


def expect_weights(buffer, priorities, *, alpha=1.0, beta=1.0):
    slots, _, weights = sample(buffer, max(200, 40 * len(priorities)), len(priorities), beta)
    expect_by_slot(slots, weights, (min(priorities) / np.array(priorities)) ** (alpha * beta), "weights")


def expect_shares(buffer, shares, *, batch_size=4000, batches=1):
    rng = np.random.default_rng(1)
    results = play(buffer, [("sample", batch_size, 0.4, rng)] * batches)
    slots = [as_array(unpack(batch, 3)[0], (batch_size,), integer=True) for batch in results]
    expect_distribution(np.concatenate(slots), np.array(shares) / np.sum(shares))


def expect_random_use(solution, capacity, alpha, eps, rounds, rng):
    """Each round adds items and updates slots, then holds a batch against two plain dictionaries."""
    buffer = solution.PrioritizedBuffer(capacity, alpha, eps)
    items, priorities, largest, added = {}, {}, 1.0, 0
    for _ in range(rounds):
        new_items = rng.integers(-50, 50, size=rng.integers(1, 2 + capacity // 2)).tolist()
        for item, slot in zip(new_items, play(buffer, [("add", item) for item in new_items]), strict=True):
            expect_integer(slot, added % capacity)
            items[added % capacity], priorities[added % capacity] = item, largest
            added += 1
        slots, td_errors = rng.integers(len(items), size=3).tolist(), rng.normal(size=3) * added**0.5
        update(buffer, slots, td_errors)
        priorities.update(zip(slots, np.abs(td_errors) + eps, strict=True))
        largest = max(largest, np.abs(td_errors).max() + eps)
        expect_weights(buffer, list(priorities.values()), alpha=alpha, beta=rng.random())
    expect_items(buffer, list(items.values()))
    expect_shares(buffer, np.array(list(priorities.values())) ** alpha, batch_size=1000)


def test_slots(solution):
    """add fills the slots in order, then replaces the oldest item."""
    for capacity, slots in [(3, [0, 1, 2, 0, 1, 2, 0]), (1, [0, 0, 0])]:
        buffer = solution.PrioritizedBuffer(capacity, 0.6, 0.01)
        for item, slot in enumerate(slots, start=10):
            expect_integer(buffer.add(item), slot)


def test_length(solution):
    """len counts the items stored, up to the capacity."""
    buffer = solution.PrioritizedBuffer(3, 0.6, 0.01)
    for item, length in enumerate([0, 1, 2, 3, 3, 3]):
        expect_integer(len(buffer), length)
        buffer.add(item)


def test_items(solution):
    """sample returns the item that each slot holds now."""
    buffer = solution.PrioritizedBuffer(3, 0.6, 0.01)
    buffer.add(7)
    expect_items(buffer, [7])
    buffer.add(0)
    buffer.add(7)
    expect_items(buffer, [7, 0, 7])
    buffer.add(-2_000_000_001)
    expect_items(buffer, [-2_000_000_001, 0, 7])


def test_priorities(solution):
    """update sets a priority to |δ| + ε, and leaves other slots alone."""
    buffer = buffer_of(solution, [0.5, 1.5, 0])
    expect_weights(buffer, [1, 2, 0.5])
    update(buffer, [2, 0], [2.5, 3.5])
    expect_weights(buffer, [4, 2, 3])


def test_distribution(solution):
    """Slots are drawn in proportion to p^α."""
    expect_shares(buffer_of(solution, [3.5, 0.5, 24.5], alpha=0.5), [2, 1, 5], batch_size=8000)


def test_negative_errors(solution):
    """Only the size of an error counts, not its sign."""
    buffer = buffer_of(solution, [-0.25, 1.0], capacity=3)
    expect_weights(buffer, [0.75, 1.5])
    update(buffer, [0], [-5.5])
    buffer.add(12)
    expect_weights(buffer, [6, 1.5, 6])
    expect_shares(buffer, [6, 1.5, 6], batch_size=1000)


def test_exponents(solution):
    """Weights follow α and β, which may be 0."""
    for alpha in (0.5, 0.0):
        buffer = buffer_of(solution, [3.5, 0.5, 8.5], alpha=alpha)
        for beta in (1.0, 0.4, 0.0):
            expect_weights(buffer, [4, 1, 9], alpha=alpha, beta=beta)


def test_largest_weight(solution):
    """Weights are divided by the largest in the buffer, even if that item is not in the batch."""
    expect_weights(buffer_of(solution, [0, 1e8], eps=1e-8), [1e-8, 1e8], beta=0.125)
    for batch in play(buffer_of(solution, [0.5, 3.5]), [("sample", 1, 1.0, np.random.default_rng(0))] * 20):
        slots, _, weights = read(batch, 1, 2)
        assert np.allclose(weights, [1, 0.25][slots[0]]), "In a batch of one, too, the weights are 1 and 1/4."


def test_partly_filled(solution):
    """Empty slots are never drawn, and play no part in the weights."""
    buffer = buffer_of(solution, [1.5, 5.5], capacity=5)
    expect_weights(buffer, [2, 6])
    expect_shares(buffer, [2, 6], batch_size=1000)
    expect_shares(buffer_of(solution, [1.5, 5.5], capacity=5, alpha=0.0), [1, 1], batch_size=1000)


def test_first_priority(solution):
    """A new item has priority 1 until a larger one has been seen."""
    buffer = buffer_of(solution, [0.125], capacity=3, alpha=0.5, eps=0.125)
    buffer.add(11)
    buffer.add(12)
    expect_weights(buffer, [0.25, 1, 1], alpha=0.5)


def test_largest_priority(solution):
    """A new item has the largest priority ever seen, even one that is gone."""
    buffer = buffer_of(solution, [8.5, 1.5], capacity=4, alpha=0.5)
    buffer.add(12)
    expect_weights(buffer, [9, 2, 9], alpha=0.5)
    update(buffer, [0, 2], [0.5, 3.5])
    buffer.add(13)
    expect_weights(buffer, [1, 2, 4, 9], alpha=0.5)


def test_replaced_item(solution):
    """A new item replaces the oldest, whatever its priority, and does not inherit that priority."""
    buffer = buffer_of(solution, [3.5, 0.5, 1.5])
    update(buffer, [0], [2.5])
    expect_integer(buffer.add(13), 0)
    expect_weights(buffer, [4, 1, 2])
    expect_integer(buffer.add(14), 1)
    expect_weights(buffer, [4, 4, 2])
    expect_shares(buffer, [4, 4, 2])


def test_largest_priority_lasts(solution):
    """The largest priority outlasts the item that had it, and any number of rounds of the buffer."""
    buffer = buffer_of(solution, [8.5, 0.5])
    for slot, priorities in [(0, [9, 1]), (1, [1, 9]), (0, [9, 1])]:
        buffer.add(12)
        expect_weights(buffer, priorities)
        update(buffer, [slot], [0.5])


def test_repeated_slot(solution):
    """The last error of a repeated slot wins, but all of them count towards the largest priority."""
    buffer = buffer_of(solution, [0.5, 0.5], capacity=3)
    update(buffer, [1, 1, 0, 1], [0, 5.5, 0.5, 1.5])
    expect_weights(buffer, [1, 2])
    buffer.add(12)
    expect_weights(buffer, [1, 2, 6])
    expect_shares(buffer, [1, 2, 6])


def test_small_batches(solution):
    """Small batches have the right shares too, and are drawn with replacement."""
    expect_shares(buffer_of(solution, [0.5, 0.5]), [1, 1], batch_size=1, batches=50)
    expect_shares(buffer_of(solution, [0.5, 0.5, 7.5]), [1, 1, 8], batch_size=1, batches=100)
    expect_shares(buffer_of(solution, [0.5, 19.5, 0.5]), [1, 20, 1], batch_size=2, batches=50)


def test_extreme_priorities(solution):
    """Tiny priorities keep their proportions, also after a huge one has been replaced."""
    buffer = buffer_of(solution, [1e8, 0, 1e8, 1e8], eps=1e-8)
    expect_shares(buffer, [1e8, 1e-8, 1e8, 1e8], batch_size=1000)
    update(buffer, [0, 2, 3], [0, 1e-8, 0])
    expect_weights(buffer, [1e-8, 1e-8, 2e-8, 1e-8])
    expect_shares(buffer, [1, 1, 2, 1], batch_size=2000)


def test_given_generator(solution):
    """The draws come from the given generator alone."""
    buffer = buffer_of(solution, np.ones(40))

    def draws(seed):
        batches = play(buffer, [("sample", 4, 0.4, np.random.default_rng(seed))] * 8)
        return [sorted(read(batch, 4, 40)[0].tolist()) for batch in batches]

    first, again, other = draws(0), draws(0), draws(1)
    assert first == again, "The same buffer and the same seed gave different batches. Draw only from rng."
    assert first != other, "Two different seeds gave the same batches. Draw from rng."


def test_two_buffers(solution):
    """Two buffers share nothing."""
    first, second = buffer_of(solution, [0.5, 7.5]), buffer_of(solution, [1.5], capacity=2)
    second.add(99)
    expect_weights(second, [2, 2])
    expect_weights(first, [1, 8])
    expect_items(first, [10, 11])


def test_random_use(solution):
    """Everything stays right through a long mix of calls."""
    rng = np.random.default_rng(0)
    expect_random_use(solution, 4, 1.0, 5.0, 2, rng)
    expect_random_use(solution, 1, 0.6, 0.01, 2, rng)
    expect_random_use(solution, 5, 0.6, 0.01, 6, rng)
    expect_random_use(solution, 37, 0.8, 2.0, 5, rng)
