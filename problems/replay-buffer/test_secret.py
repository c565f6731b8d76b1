import numpy as np
import pytest
from replay_types import Transition

from grader.testing import expect, expect_integer

from .test_hidden import (
    buffer_of,
    draw,
    expect_batch,
    expect_independent,
    expect_index_errors,
    expect_indices,
    expect_loop,
    expect_own_generator,
    expect_uniform,
    numbered,
)

pytestmark = pytest.mark.points(6)


def random_transitions(rng, count, length):
    """No field grows with age, not even the action, though that still tells the transitions apart."""
    transitions = []
    for action in (rng.permutation(count) + 1).tolist():
        state, next_state = rng.normal(size=(2, length)) * 10.0 ** rng.integers(-8, 8)
        transitions.append(Transition(state, action, rng.normal(), next_state, rng.random()))
    return transitions


def test_contents(solution):
    """Unseen buffers, read by index and in loops as they fill and go round."""
    rng = np.random.default_rng(6101)
    for capacity, counts in [(1, [0, 2]), (4, [3, 5, 14]), (6, [8])]:
        buffer, added = solution.ReplayBuffer(capacity), random_transitions(rng, counts[-1], 3)
        for before, count in zip([0, *counts], counts, strict=False):
            for transition in added[before:count]:
                buffer.add(transition)
            stored = added[:count][-capacity:]
            expect_integer(len(buffer), len(stored))
            expect_indices(buffer, stored, range(-len(stored), len(stored)))
            expect_index_errors(buffer, [len(stored), -len(stored) - 1])
            expect_loop(buffer, stored)
    expect(
        [(a.action, b.action) for a, b in zip(buffer, buffer, strict=True)], [[t.action] * 2 for t in stored]
    )


def test_batches(solution):
    """Unseen batches of several shapes, drawn while the buffer fills."""
    rng = np.random.default_rng(6102)
    for capacity, length in [(2, 7), (9, 1), (5, 4)]:
        buffer, added = solution.ReplayBuffer(capacity), random_transitions(rng, 8, length)
        with pytest.raises(ValueError):
            buffer.sample(3, rng)
        for count, transition in enumerate(added, start=1):
            buffer.add(transition)
            if count in (1, 4, 8):
                expect_batch(buffer, count**2, added[:count][-capacity:], rng)
        expect_indices(buffer, added[-capacity:], [0, 1])


def test_distributions(solution):
    """Unseen draws are uniform and independent, and come from the given generator."""
    rng = np.random.default_rng(6103)
    for capacity, count in [(11, 6), (7, 17), (13, 13)]:
        added = random_transitions(rng, count, 2)
        buffer = buffer_of(solution, capacity, added)
        expect_uniform(draw(buffer, 1500, rng), added[-capacity:])
    expect_own_generator(buffer)
    expect_independent(*draw(buffer_of(solution, 3, numbered(2)), 2, rng, batches=120).T)
