"""The references of the prioritized track agree with cpprb, an independent implementation of PER.

cpprb works in float32, and its draws cannot be seeded. Each call of expect_distribution fails a right
sampler with probability under 1e-12.
"""

from types import SimpleNamespace

import cpprb
import numpy as np
import pytest

from grader.testing import expect, expect_distribution

FLOAT32 = 1e-5
DRAWS = 100_000
EPS = 0.01
TD_ERRORS = np.array([0.5, -3.0, 0.0, 2.0, -0.25, 7.0, -1.0])
EXPONENTS = pytest.mark.parametrize(("alpha", "beta"), [(0.6, 0.4), (1.0, 1.0), (0.0, 0.7), (0.3, 0.0)])


@pytest.fixture(scope="module")
def ours(course):
    """Everything that the track's references define, by name."""
    names = {}
    for problem in course.problems.values():
        if problem.track == "prioritized":
            exec(problem.reference, names)
    return SimpleNamespace(**names)


def their_buffer(capacity, alpha, td_errors):
    buffer = cpprb.PrioritizedReplayBuffer(capacity, {"item": {"dtype": np.int64}}, alpha=alpha, eps=EPS)
    buffer.add(item=np.arange(len(td_errors)))
    buffer.update_priorities(np.arange(len(td_errors)), np.abs(td_errors))
    return buffer


def their_batch(buffer, beta):
    """Copies, because cpprb reuses the memory of what it returns."""
    batch = buffer.sample(DRAWS, beta)
    return batch["indexes"].astype(int), batch["item"].ravel().copy(), batch["weights"].copy()


def by_slot(slots, values):
    return values[np.unique(slots, return_index=True)[1]]


@EXPONENTS
def test_probabilities_and_weights(ours, alpha, beta):
    slots, _, weights = their_batch(their_buffer(16, alpha, TD_ERRORS), beta)
    probs = ours.per_probabilities(ours.proportional_priorities(TD_ERRORS, EPS), alpha)

    expect_distribution(slots, probs)
    expect(weights, ours.is_weights(probs, len(probs), beta)[slots], rel=FLOAT32)


def test_tree_and_stratified_draws_have_the_distribution_behind_their_weights(ours):
    # At β = 1 a weight is inversely proportional to the probability, which gives cpprb's P exactly.
    slots, _, weights = their_batch(their_buffer(16, 0.6, TD_ERRORS), 1.0)
    inverse = 1 / by_slot(slots, weights).astype(float)
    their_probs = inverse / inverse.sum()

    p_alpha = ours.proportional_priorities(TD_ERRORS, EPS) ** 0.6
    tree = ours.SumTree(len(p_alpha))
    for index, priority in enumerate(p_alpha):
        tree.update(index, priority)
    uniforms = np.random.default_rng(0).random(DRAWS)

    expect_distribution([tree.find(u * tree.total()) for u in uniforms], their_probs)
    expect_distribution(ours.stratified_sample(p_alpha, uniforms), their_probs)


@EXPONENTS
def test_buffer_after_updates_and_replacements(ours, alpha, beta):
    theirs, buffer = their_buffer(8, alpha, TD_ERRORS), ours.PrioritizedBuffer(8, alpha, EPS)
    for item in range(len(TD_ERRORS)):
        buffer.add(item)
    buffer.update(np.arange(len(TD_ERRORS)), TD_ERRORS)

    # The largest priority is replaced, and then new items fill the last slot and wrap round.
    slots, td_errors = np.array([5, 3, 3]), np.array([0.1, -4.0, 1.5])
    theirs.update_priorities(slots, np.abs(td_errors))
    buffer.update(slots, td_errors)
    for item in (70, 80, 90):
        assert buffer.add(item) == theirs.add(item=item)
    assert len(buffer) == theirs.get_stored_size()

    their_slots, their_items, their_weights = their_batch(theirs, beta)
    our_slots, our_items, our_weights = buffer.sample(DRAWS, beta, np.random.default_rng(0))
    expect(by_slot(our_slots, our_items), by_slot(their_slots, their_items), rel=0)
    expect(by_slot(our_slots, our_weights), by_slot(their_slots, their_weights), rel=FLOAT32)

    probs = ours.per_probabilities(np.array([7, 7, 0, 1.5, 0.25, 0.1, 1, 7]) + EPS, alpha)
    expect_distribution(their_slots, probs)
    expect_distribution(our_slots, probs)
