"""A transition's action is its number, so the actions show which transitions came back.

A right buffer fails each `expect_distribution` with probability under 1e-12, and each assertion about chance
with the probability noted beside it. This file and the secret one have fewer than 100 of them, so it fails
with probability under 1e-10.
"""

from itertools import islice

import numpy as np
import pytest
from replay_types import Transition

from grader.testing import as_array, expect, expect_distribution, expect_integer, play


def numbered(count):
    """Transitions with the actions 1, 2, …, `count`, which differ in every field."""
    return [
        Transition(np.array([k, -0.5]), k, k + 0.25, np.array([k + 1, 0.5]), k / 1000)
        for k in range(1, count + 1)
    ]


def buffer_of(solution, capacity, transitions):
    buffer = solution.ReplayBuffer(capacity)
    list(play(buffer, [("add", transition) for transition in transitions]))
    return buffer


def as_transition(got):
    assert got is not None, (
        "Your code gave None, not a Transition. Is that an empty slot, or a missing return?"
    )
    fields = getattr(type(got), "_fields", None)
    assert fields == Transition._fields, f"Your code returned a {type(got).__name__}, not a Transition."
    return got


def expect_transition(got, expected):
    note = "This is the transition's action. The test numbers its transitions by action, in the order added."
    expect(as_transition(got).action, expected.action, note=note)
    for name, value, right in zip(Transition._fields, got, expected, strict=True):
        expect(value, right, note=f"This is the transition's {name}.")


def expect_indices(buffer, stored, indices):
    for index, got in zip(indices, play(buffer, [("__getitem__", index) for index in indices]), strict=True):
        expect_transition(got, stored[index])


def expect_loop(buffer, stored):
    seen = [as_transition(got) for got in islice(buffer, len(stored) + 1)]
    assert len(seen) <= len(stored), f"A loop over a buffer of {len(stored)} went on past its end."
    note = "These are the actions that a loop over the buffer gave."
    expect([got.action for got in seen], [transition.action for transition in stored], note=note)
    for got, transition in zip(seen, stored, strict=True):
        expect_transition(got, transition)


def expect_index_errors(buffer, indices):
    for index in indices:
        with pytest.raises(IndexError):
            buffer[index]


def draw(buffer, batch_size, rng, batches=1):
    """The actions of some batches, one batch to a row."""
    results = play(buffer, [("sample", batch_size, rng)] * batches)
    return np.array([as_array(as_transition(got).action, (batch_size,), integer=True) for got in results])


def expect_batch(buffer, batch_size, stored, rng):
    """Each row of a batch is one of the stored transitions, whole."""
    batch = as_transition(buffer.sample(batch_size, rng))
    actions = as_array(batch.action, (batch_size,), integer=True).tolist()
    by_action = {transition.action: transition for transition in stored}
    strays = set(actions) - set(by_action)
    assert not strays, (
        f"The batch has the action {min(strays)}, which no transition in the buffer should have."
    )
    for name, field in zip(Transition._fields, batch, strict=True):
        expected = np.array([getattr(by_action[action], name) for action in actions])
        expect(field, expected, note=f"This is the batch's {name}, beside what goes with its actions.")


def expect_uniform(draws, stored):
    actions = [transition.action for transition in stored]
    note = "Each number is an action. The test numbers its transitions by action, in the order added."
    expect_distribution(draws, np.bincount(actions) / len(actions), note)


def expect_independent(first_draws, second_draws):
    """Each of these draws is from two transitions, with the actions 1 and 2."""
    note = (
        "This counts pairs of draws: the older transition twice (0), one of each (1, 2), the newer twice (3)."
    )
    expect_distribution(2 * (first_draws == 2) + (second_draws == 2), [0.25] * 4, note)


def expect_own_generator(buffer):
    """The buffer holds at least four transitions, so two batches agree by chance with probability 4^-40."""
    first, second = draw(buffer, 40, np.random.default_rng(7), batches=2).tolist()
    (again,) = draw(buffer, 40, np.random.default_rng(7)).tolist()
    (other,) = draw(buffer, 40, np.random.default_rng(8)).tolist()
    assert first == again, "The same buffer and the same seed gave different batches. Draw only from rng."
    assert first != second, "Two calls in a row with one generator gave the same batch. Draw from rng."
    assert first != other, "Two different seeds gave the same batch. Draw from rng."


def test_length(solution):
    """len counts the transitions stored, up to the capacity."""
    buffer = solution.ReplayBuffer(3)
    for transition, length in zip(numbered(8), [0, 1, 2, 3, 3, 3, 3, 3], strict=True):
        expect_integer(len(buffer), length)
        buffer.add(transition)


def test_indices(solution):
    """buffer[0] is the first transition added, buffer[1] the second, and so on."""
    added = numbered(3)
    for capacity in (3, 5):
        expect_indices(buffer_of(solution, capacity, added), added, [0, 1, 2])


def test_oldest_replaced(solution):
    """A full buffer drops its oldest transition, and buffer[0] is the oldest that remains."""
    for capacity, count in [(2, 3), (3, 4), (3, 5), (3, 6), (3, 11), (1, 3), (20, 25)]:
        added = numbered(count)
        expect_indices(buffer_of(solution, capacity, added), added[-capacity:], range(min(capacity, 3)))


def test_negative_indices(solution):
    """buffer[-1] is the newest transition, whether the buffer is full or not."""
    for capacity, count in [(3, 3), (5, 3), (3, 4), (3, 8)]:
        added = numbered(count)
        expect_indices(buffer_of(solution, capacity, added), added[-capacity:], [-1, -2, -3])


def test_index_error(solution):
    """An index past either end raises IndexError."""
    expect_index_errors(buffer_of(solution, 5, numbered(2)), [2, 4, 5, -3, -5, -6])
    expect_index_errors(buffer_of(solution, 3, numbered(4)), [3, 4, 6, -4, -5, -7])
    expect_index_errors(solution.ReplayBuffer(3), [0, -1])


def test_loop(solution):
    """A for loop goes from the oldest transition to the newest, and then ends."""
    cases = [
        (buffer_of(solution, capacity, numbered(count)), numbered(count)[-capacity:])
        for capacity, count in [(3, 3), (5, 2), (3, 5), (3, 0)]
    ]
    # Indices come first, so that a mistake in them gets the same advice with or without __iter__.
    for buffer, stored in cases:
        expect_indices(buffer, stored, range(len(stored)))
        expect_index_errors(buffer, [len(stored)])
    for buffer, stored in cases:
        expect_loop(buffer, stored)


def test_several_loops(solution):
    """Each loop starts from the oldest, also after another loop or inside one."""
    added = numbered(2)
    buffer = buffer_of(solution, 2, added)
    expect_indices(buffer, added, [0, 1])
    pairs = [(as_transition(a).action, b.action) for a in islice(buffer, 2) for b in islice(buffer, 2)]
    expect(pairs, [[1, 1], [1, 2], [2, 1], [2, 2]], note="These are the actions in two nested loops.")


def test_batch(solution):
    """A batch is one Transition of arrays, and each row is one stored transition."""
    for capacity, count in [(3, 3), (3, 5), (6, 3)]:
        added = numbered(count)
        expect_batch(buffer_of(solution, capacity, added), 60, added[-capacity:], np.random.default_rng(0))


def test_shapes(solution):
    """States may have any length, and a batch may have one row."""
    rng = np.random.default_rng(0)
    for state in (np.array([0.5]), np.array([1e-8, 0.0, -1e8, 4.0])):
        added = [Transition(state, 1, -1e-8, state + 1, 0.0)]
        buffer = buffer_of(solution, 1, added)
        expect_indices(buffer, added, [0])
        expect_batch(buffer, 1, added, rng)
        expect_batch(buffer, 4, added, rng)


def test_uniform(solution):
    """Every stored transition is equally likely, and nothing else is ever drawn."""
    for capacity, count in [(4, 4), (8, 3), (3, 5), (12, 17)]:
        added = numbered(count)
        draws = draw(buffer_of(solution, capacity, added), 500, np.random.default_rng(0), batches=4)
        expect_uniform(draws, added[-capacity:])


def test_equal_transitions(solution):
    """Equal transitions each count."""
    added = [*numbered(2), *numbered(1), *numbered(1)]
    buffer = buffer_of(solution, 4, added)
    expect_integer(len(buffer), 4)
    expect_uniform(draw(buffer, 100, np.random.default_rng(0), batches=5), added)


def test_repeats(solution):
    """A transition may come up twice, even in a batch that is smaller than the buffer."""
    batches = draw(buffer_of(solution, 40, numbered(40)), 30, np.random.default_rng(0), batches=3)
    # No batch has a repeat with probability under 1e-19.
    assert any(len(set(batch)) < 30 for batch in batches), "Three batches of 30 from 40 had no repeat."


def test_independent_draws(solution):
    """No draw says anything about another, in a long batch or a short one."""
    buffer, rng = buffer_of(solution, 2, numbered(2)), np.random.default_rng(0)
    (draws,) = draw(buffer, 600, rng)
    expect_independent(draws[0::2], draws[1::2])
    expect_independent(draws[:300], draws[300:])
    expect_independent(*draw(buffer, 2, rng, batches=120).T)


def test_given_generator(solution):
    """The draws come from the given generator alone."""
    expect_own_generator(buffer_of(solution, 8, numbered(8)))


def test_empty(solution):
    """Sampling from an empty buffer raises ValueError."""
    buffer = solution.ReplayBuffer(3)
    with pytest.raises(ValueError):
        buffer.sample(1, np.random.default_rng(0))


def test_adding_and_sampling(solution):
    """Sampling leaves the buffer as it was, and each batch is drawn from what it holds now."""
    buffer, added, rng = solution.ReplayBuffer(3), numbered(7), np.random.default_rng(0)
    for count, transition in enumerate(added, start=1):
        buffer.add(transition)
        stored = added[:count][-3:]
        expect_uniform(draw(buffer, 200, rng), stored)
        expect_indices(buffer, stored, range(len(stored)))


def test_two_buffers(solution):
    """Two buffers share nothing."""
    added = numbered(5)
    first, second = buffer_of(solution, 2, added[:2]), buffer_of(solution, 3, added[2:])
    expect_indices(first, added[:2], [0, 1])
    expect_indices(second, added[2:], [0, 1, 2])
