import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect


def td_errors(solution, *, q, actions, rewards, terminated, online, target, gamma):
    """Call the solution with these lists as arrays."""
    q, rewards, online, target = (np.array(values, dtype=float) for values in (q, rewards, online, target))
    actions, terminated = np.array(actions, dtype=int), np.array(terminated, dtype=bool)
    return solution.double_dqn_td_error(q, actions, rewards, terminated, online, target, gamma)


def random_batch(rng, B, A, scale=1.0):
    """Every argument but γ."""
    q, online, target = scale * rng.uniform(-1, 1, size=(3, B, A))
    actions, terminated = rng.integers(A, size=B).astype(int), rng.random(B) < 0.3
    return q, actions, scale * rng.uniform(-1, 1, size=B), terminated, online, target


def expect_formula(solution, batch, gamma):
    expected, terms = [], []
    for q, action, reward, terminated, online, target in zip(*batch, strict=True):
        future = 0 if terminated else gamma * target[online.argmax()]
        expected.append(reward + future - q[action])
        terms += [abs(reward), abs(future), abs(q[action])]
    expect(solution.double_dqn_td_error(*batch, gamma), expected, terms=max(terms))


def test_two_networks(solution):
    """The online network chooses the next action, and the target network values it."""
    got = td_errors(
        solution,
        q=[[1, 0], [2, 9]],
        actions=[0, 0],
        rewards=[1, 0],
        terminated=[False, False],
        online=[[1, 2], [7, 3]],
        target=[[10, 4], [6, 8]],
        gamma=0.5,
    )
    expect(got, [1 + 0.5 * 4 - 1, 0 + 0.5 * 6 - 2])


def test_terminated(solution):
    """Where an episode has ended, the target is the reward alone."""
    got = td_errors(
        solution,
        q=[[1, 0], [2, 5], [3, 4]],
        actions=[0, 1, 1],
        rewards=[3, 2, -1],
        terminated=[True, False, True],
        online=[[1, 2], [7, 3], [5, 0]],
        target=[[1, 4], [10, 8], [6, 2]],
        gamma=0.9,
    )
    expect(got, [3 - 1, 2 + 0.9 * 10 - 5, -1 - 4])


def test_negative_values(solution):
    """Values may all be negative, and the error keeps its sign."""
    got = td_errors(
        solution,
        q=[[-1, -2, -3]],
        actions=[1],
        rewards=[-2.5],
        terminated=[False],
        online=[[-9, -7, -5]],
        target=[[-1, -2, -8]],
        gamma=0.25,
    )
    expect(got, [-2.5 + 0.25 * -8 + 2])


def test_close_values(solution):
    """The best next action may win by very little, and large terms may leave a small error."""
    got = td_errors(
        solution,
        q=[[0, 0], [0, 0], [1e8, 0]],
        actions=[0, 0, 0],
        rewards=[0, 0, 0.5],
        terminated=[False, False, False],
        online=[[1, 1 + 1e-9], [2e-8, 1e-8], [1e8 - 1, 1e8]],
        target=[[3, 5], [3, 5], [0, 1e8 - 2]],
        gamma=1.0,
    )
    expect(got, [5, 3, -1.5], terms=1e8)


def test_gamma(solution):
    """γ may be anything from 0 to 1."""
    batch = random_batch(np.random.default_rng(0), 4, 2)
    for gamma in (0.0, 1.0, 0.99):
        expect_formula(solution, batch, gamma)


def test_shapes(solution):
    """There is one error for each transition, whatever the numbers of transitions and actions."""
    rng = np.random.default_rng(1)
    for B, A in [(1, 1), (3, 1), (1, 4), (3, 3), (2, 5), (300, 4), (8, 600)]:
        expect_formula(solution, random_batch(rng, B, A), 0.9)


def test_all_or_none_terminated(solution):
    """Every transition of a batch may have ended its episode, or none."""
    q, actions, rewards, _, online, target = random_batch(np.random.default_rng(2), 3, 2)
    for ended in (True, False):
        expect_formula(solution, (q, actions, rewards, np.full(3, ended), online, target), 0.9)


@given(
    B=st.integers(1, 6),
    A=st.integers(1, 5),
    exponent=st.integers(-8, 8),
    gamma=st.integers(0, 100).map(lambda percent: percent / 100),
    seed=st.integers(0, 1000),
)
def test_any_batch(solution, B, A, exponent, gamma, seed):
    """The formula holds for any batch, from tiny values to huge ones."""
    expect_formula(solution, random_batch(np.random.default_rng(seed), B, A, 10.0**exponent), gamma)
