import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

values = st.integers(-1000, 1000).map(lambda hundredths: hundredths / 100)
fractions = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
temperatures = st.integers(0, 300).map(lambda hundredths: hundredths / 100)
batches = st.lists(st.tuples(values, st.booleans(), values, values, values), min_size=1, max_size=8)


def columns(*transitions):
    """The five arrays for transitions given as (reward, terminated, Q1′, Q2′, log π′)."""
    return [np.array(column) for column in zip(*transitions, strict=True)]


def expect_formula(solution, batch, gamma, alpha):
    r, terminated, q1, q2, log_pi = batch
    q = np.minimum(q1, q2)
    expected = r + gamma * ~terminated * (q - alpha * log_pi)
    largest = np.abs([r, q1, q2, alpha * log_pi]).max(axis=0)
    expect(solution.soft_q_target(*batch, gamma, alpha), expected, terms=largest)


def test_target(solution):
    """The target is the reward plus the discounted soft value of the next state."""
    expect(solution.soft_q_target(*columns((1.0, False, 5.0, 3.0, -1.0)), 0.5, 0.2), [2.6])
    expect(solution.soft_q_target(*columns((-3.0, False, 4.0, 6.0, 1.5)), 0.25, 2.0), [-2.75])


def test_smaller_critic(solution):
    """Each transition uses its own smaller critic."""
    batch = columns((0.0, False, 5.0, 3.0, -1.0), (0.0, False, -4.0, 2.0, -1.0), (0.0, False, 7.0, 7.0, -1.0))
    expect(solution.soft_q_target(*batch, 1.0, 0.0), [3, -4, 7])


def test_terminal_transitions(solution):
    """The target of a terminal transition is its reward, with no value and no entropy."""
    batch = columns((1.0, True, 5.0, 3.0, -1.0), (1.0, False, 5.0, 3.0, -1.0), (-2.0, True, 4.0, 6.0, 0.5))
    expect(solution.soft_q_target(*batch, 0.5, 0.2), [1, 2.6, -2])
    expect(solution.soft_q_target(*columns((7.0, True, 5.0, 3.0, -1.0)), 1.0, 0.2), [7])


def test_extreme_targets(solution):
    """No discount, tiny and huge values, and a long batch."""
    expect(solution.soft_q_target(*columns((2.0, False, 5.0, 3.0, -1.0)), 0.0, 0.2), [2])
    expect_formula(solution, columns((1e-8, False, 5e-8, 4e-8 / 3, -1.0)), 0.99, 1e-8)
    expect_formula(solution, columns((1e8, False, 9e7, 8e7, -5e6), (-1e8, False, -3e7, 0.0, 4e6)), 0.99, 20.0)
    r, q1, q2, log_pi = np.random.default_rng(0).normal(size=(4, 1200))
    expect_formula(solution, [r, r > 1, q1, q2, log_pi], 0.99, 0.2)


@given(transitions=batches, gamma=fractions, alpha=temperatures)
def test_any_targets(solution, transitions, gamma, alpha):
    """The target follows the formula for any batch, γ and α."""
    expect_formula(solution, columns(*transitions), gamma, alpha)


def test_polyak(solution):
    """Each parameter moves the fraction τ of the way to the online one."""
    expect(solution.polyak_update([np.array([0.0, 10.0])], [np.array([10.0, 5.0])], 0.1), ([1, 9.5],))
    target, online = [np.array([4.0]), np.array([-2.0])], [np.array([8.0]), np.array([-10.0])]
    expect(solution.polyak_update(target, online, 0.75), ([7], [-8]))


def test_polyak_at_the_ends_of_the_range(solution):
    """τ = 0 keeps the target, τ = 1 copies the online network, and tiny steps still count."""
    target, online = [np.array([1.5, -2.0])], [np.array([3.0, 0.25])]
    expect(solution.polyak_update(target, online, 0.0), ([1.5, -2],))
    expect(solution.polyak_update(target, online, 1.0), ([3, 0.25],))
    expect(solution.polyak_update([np.array([0.0, 1.0])], [np.array([1.0, 1e8])], 1e-8), ([1e-8, 2],))
    target, online = [np.array([1e-8]), np.array([-1e8])], [np.array([2e-8]), np.array([2e8])]
    expect(solution.polyak_update(target, online, 1 / 9), ([1e-7 / 9], [-2e8 / 3]))


def test_polyak_of_any_shapes(solution):
    """The arrays of a network may have any shapes, and keep them."""
    rng = np.random.default_rng(0)
    for shapes in [[(2, 3), (3,)], [(2, 2), (1, 1), (), (2, 1, 2), (1,)], [(40, 30), (30,)] * 4]:
        target = [rng.uniform(1, 2, shape) for shape in shapes]
        online = [rng.uniform(3, 4, shape) for shape in shapes]
        expected = tuple(old + 0.005 * (new - old) for old, new in zip(target, online, strict=True))
        expect(solution.polyak_update(target, online, 0.005), expected)
