import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

values = st.integers(-1000, 1000).map(lambda hundredths: hundredths / 100)
temperatures = st.integers(0, 300).map(lambda hundredths: hundredths / 100)
batches = st.lists(st.tuples(values, values, values), min_size=1, max_size=8)
log_densities = st.lists(values, min_size=1, max_size=8).map(np.array)


def expect_policy_formula(solution, q1, q2, log_pi, alpha):
    expected = sum(alpha * log_pi - np.minimum(q1, q2)) / len(log_pi)
    largest = np.abs([q1, q2, alpha * log_pi]).max()
    expect(solution.policy_loss(q1, q2, log_pi, alpha), expected, terms=largest)


def test_policy_loss(solution):
    """The policy's loss is α·log π minus the smaller critic."""
    expect(solution.policy_loss(np.array([5.0]), np.array([3.0]), np.array([-1.0]), 0.2), -3.2)
    expect(solution.policy_loss(np.array([-4.0]), np.array([1.0]), np.array([1.5]), 2.0), 7)


def test_policy_loss_of_a_batch(solution):
    """Each state uses its own smaller critic, and the batch is averaged."""
    q1, q2, log_pi = np.array([5.0, 1.0, 8.0]), np.array([3.0, 6.0, 8.0]), np.array([-1.0, 0.5, -5.5])
    expect(solution.policy_loss(q1, q2, log_pi, 0.5), -5)
    expect(solution.policy_loss(q1, q2, log_pi, 0.0), -4)


def test_extreme_policy_losses(solution):
    """The policy's loss for tiny and huge values, and for a long batch."""
    expect_policy_formula(solution, np.array([5e-8]), np.array([4e-8 / 3]), np.array([-1.0]), 1e-8)
    expect_policy_formula(solution, np.array([1e8, -2e7]), np.array([9e7, 0.0]), np.array([-5e6, 1e6]), 20.0)
    q1, q2, log_pi = np.random.default_rng(0).normal(size=(3, 1200))
    expect_policy_formula(solution, q1, q2, log_pi, 0.2)


@given(rows=batches, alpha=temperatures)
def test_any_policy_loss(solution, rows, alpha):
    """The policy's loss follows the formula for any batch and α."""
    q1, q2, log_pi = np.transpose(rows)
    expect_policy_formula(solution, q1, q2, log_pi, alpha)


def expect_temperature_formula(solution, log_alpha, log_pi, action_dim):
    alpha, H = math.exp(log_alpha), -action_dim
    expected = -alpha * sum(log_pi + H) / len(log_pi)
    largest = alpha * max(*abs(log_pi), action_dim)
    expect(solution.temperature_loss(log_alpha, log_pi, action_dim), expected, terms=largest)


def test_temperature_loss(solution):
    """The temperature's loss is α times the entropy's excess over the target, −action_dim."""
    expect(solution.temperature_loss(math.log(0.2), np.array([-1.0]), 2), 0.6)
    expect(solution.temperature_loss(0.0, np.array([0.25]), 1), 0.75)


def test_temperature_loss_of_a_batch(solution):
    """The batch is averaged. The loss is negative below the target entropy, and 0 at it."""
    expect(solution.temperature_loss(math.log(2), np.array([4.0, 9.0, -1.0]), 3), -2)
    expect(solution.temperature_loss(math.log(2), np.array([5.0, 7.0]), 6), 0, terms=14)


def test_extreme_temperature_losses(solution):
    """The temperature's loss for tiny and huge values, and for a long batch."""
    expect_temperature_formula(solution, -20.0, np.array([-1.0, 0.5]), 2)
    expect_temperature_formula(solution, 20.0, np.array([-1.0, 0.5]), 2)
    expect_temperature_formula(solution, -1.0, np.array([-1e8, 3e7]), 1000)
    expect_temperature_formula(solution, -1.0, np.random.default_rng(0).normal(size=1200), 17)


@given(log_alpha=values, log_pi=log_densities, action_dim=st.integers(1, 20))
def test_any_temperature_loss(solution, log_alpha, log_pi, action_dim):
    """The temperature's loss follows the formula for any batch, α and action_dim."""
    expect_temperature_formula(solution, log_alpha, log_pi, action_dim)
