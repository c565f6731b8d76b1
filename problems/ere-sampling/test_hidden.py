"""A right sampler fails each `expect_distribution` with probability under 1e-12, and each assertion about
chance with the probability noted beside it. There are fewer than 100 of them, so it fails this file with
probability under 1e-10.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import as_array, expect, expect_distribution, expect_integer, play

etas = st.integers(1, 1000).map(lambda thousandths: thousandths / 1000)


def test_schedule(solution):
    """η moves in a straight line from η₀ at step 0 to its final value at step T."""
    expect(solution.anneal_eta(0.996, 1.0, 50, 100), 0.998)
    expect(solution.anneal_eta(0.2, 0.6, 0, 4), 0.2)
    expect(solution.anneal_eta(0.2, 0.6, 1, 4), 0.3)
    expect(solution.anneal_eta(0.2, 0.6, 4, 4), 0.6)
    expect(solution.anneal_eta(0.2, 0.6, 0, 1), 0.2)
    expect(solution.anneal_eta(1e-8, 1.0, 1, 3 * 10**8), 4e-8 / 3)


def test_after_the_schedule(solution):
    """After step T, η keeps its final value."""
    expect(solution.anneal_eta(0.2, 0.6, 5, 4), 0.6)
    expect(solution.anneal_eta(0.996, 1.0, 250, 100), 1.0)
    expect(solution.anneal_eta(0.2, 0.6, 10**8, 1), 0.6)


@given(eta_0=etas, eta_T=etas, t=st.integers(0, 300), T=st.integers(1, 300))
def test_any_schedule(solution, eta_0, eta_T, t, T):
    """Any schedule is followed, whether it rises or falls."""
    expected = eta_0 + (eta_T - eta_0) * t / T if t <= T else eta_T
    expect(solution.anneal_eta(eta_0, eta_T, t, T), expected)


def draw(solution, size, cursor, window, batch_size, seed=0):
    slots = solution.ere_sample(size, cursor, window, batch_size, np.random.default_rng(seed))
    return as_array(slots, (batch_size,), integer=True)


def test_newest_items(solution):
    """Draws are uniform over the newest items, which lie just before the cursor."""
    expect_distribution(draw(solution, 8, 6, 3, 4000), np.array([0, 0, 0, 1, 1, 1, 0, 0]) / 3)
    expect_distribution(draw(solution, 6, 4, 4, 1000), np.array([1, 1, 1, 1, 0, 0]) / 4)


def test_window_wraps(solution):
    """A window that runs past slot 0 carries on from the last slot."""
    expect_distribution(draw(solution, 8, 3, 5, 4000), np.array([1, 1, 1, 0, 0, 0, 1, 1]) / 5)
    expect_distribution(draw(solution, 7, 1, 6, 2000), np.array([1, 0, 1, 1, 1, 1, 1]) / 6)
    expect_distribution(draw(solution, 5, 2, 3, 1000), np.array([1, 1, 0, 0, 1]) / 3)


def test_cursor_at_either_end(solution):
    """With the cursor at 0 or at size, the newest item is in the last slot."""
    expect_distribution(draw(solution, 5, 0, 2, 1000), [0, 0, 0, 0.5, 0.5])
    expect_distribution(draw(solution, 5, 5, 2, 1000), [0, 0, 0, 0.5, 0.5])


def test_smallest_and_largest_windows(solution):
    """A window may be one item or the whole buffer, and a batch may be one slot."""
    rng = np.random.default_rng(0)
    expect_integer(solution.ere_sample(5, 3, 1, 4, rng), [2, 2, 2, 2])
    expect_integer(solution.ere_sample(5, 0, 1, 1, rng), [4])
    expect_integer(solution.ere_sample(1, 1, 1, 2, rng), [0, 0])
    expect_integer(solution.ere_sample(1, 0, 1, 1, rng), [0])
    for cursor in (0, 1, 4):
        expect_distribution(draw(solution, 4, cursor, 4, 1000), [0.25] * 4)


def test_large_buffer(solution):
    """A large window is covered evenly."""
    ages = (90_000 - 1 - draw(solution, 100_000, 90_000, 80_000, 600)) % 100_000
    note = "The numbers 0 to 4 are not slots here, but the fifths of the buffer, from newest to oldest."
    expect_distribution(ages // 20_000, [0.25, 0.25, 0.25, 0.25, 0], note)
    expect_distribution(ages % 2, [0.5, 0.5], "Here 0 and 1 stand for the items of even and odd age.")
    # With 40 draws to a slot, even one slot that is left out shows.
    expect_distribution(draw(solution, 200, 50, 150, 6000), np.repeat([1, 0, 1, 1], 50) / 150)


def test_slots_repeat(solution):
    """Draws are made with replacement."""
    for size, cursor in [(300, 250), (300, 50), (200, 200)]:
        slots = draw(solution, size, cursor, 200, 150)  # All differ with probability under 1e-34.
        assert len(set(slots)) < 150, "No slot came up twice in 150 draws from 200. Draw with replacement."


def expect_independent(first_slots, second_slots):
    """Each of these draws is from two slots, one of which is slot 0."""
    note = (
        "This counts pairs of draws by which of the two is slot 0: both (0), one (1 and 2), or neither (3)."
    )
    expect_distribution(2 * (first_slots != 0) + (second_slots != 0), [0.25] * 4, note)


def test_independent_draws(solution):
    """No draw says anything about another, in a long batch or a short one."""
    for size, cursor in [(3, 2), (3, 1), (2, 1)]:
        slots = draw(solution, size, cursor, 2, 1000)
        expect_independent(slots[0::2], slots[1::2])
        expect_independent(slots[:500], slots[500:])
        batches = play(solution, [("ere_sample", size, cursor, 2, 2, np.random.default_rng(1))] * 120)
        pairs = np.array([as_array(batch, (2,), integer=True) for batch in batches])
        expect_independent(pairs[:, 0], pairs[:, 1])


def test_randomness_comes_from_rng(solution):
    """The batch depends on rng alone, and drawing moves rng on."""
    for cursor, window in [(6, 4), (2, 4), (3, 8)]:
        rng = np.random.default_rng(7)
        first, second = play(solution, [("ere_sample", 8, cursor, window, 40, rng)] * 2)
        again = draw(solution, 8, cursor, window, 40, seed=7)
        assert np.array_equal(first, again), "Two generators with one seed gave different batches."
        # Two batches agree by chance with probability 4^-40 at most.
        assert not np.array_equal(first, second), "Two calls in a row with one generator gave the same batch."
        other = draw(solution, 8, cursor, window, 40, seed=8)
        assert not np.array_equal(first, other), "Generators with the seeds 7 and 8 gave the same batch."
