import numpy as np
from replay_types import Transition

from grader.testing import expect, expect_integer


class Env:
    """Pays these rewards, whatever the actions. Unless `states` are given, state t is [t, 0.5].

    A solution can use only the members with no underscore.
    """

    def __init__(self, rewards, ending, *, reuses_array=False, states=None):
        self._rewards, self._ending, self._reuses_array = rewards, ending, reuses_array
        self._states = np.array([[t, 0.5] for t in range(len(rewards) + 1)] if states is None else states)
        self._array = np.zeros_like(self._states[0])
        self._actions = None

    def __repr__(self):
        reuse = ", reuses_array=True" if self._reuses_array else ""
        return f"Env(ending={self._ending!r}{reuse}, rewards={self._rewards})"

    def reset(self):
        assert self._actions is None, "Your code called env.reset() a second time. Play one episode."
        self._actions = []
        return self._state(), {}

    def step(self, action):
        assert self._actions is not None, "Your code called env.step() before env.reset()."
        assert len(self._actions) < len(self._rewards), "Your code called env.step() after the episode's end."
        reward = self._rewards[len(self._actions)]
        self._actions.append(action)
        is_last = len(self._actions) == len(self._rewards)
        terminated, truncated = (is_last and flag in self._ending for flag in ("terminated", "truncated"))
        return self._state(), reward, terminated, truncated, {}

    def _state(self):
        self._array[:] = self._states[len(self._actions)]
        return self._array if self._reuses_array else self._array.copy()


class Policy:
    """Takes action 10 in state 0, action 11 in state 1, and so on."""

    def __init__(self):
        self._questions = 0

    def __repr__(self):
        return "lambda state: 10 + int(state[0])"

    def __call__(self, state):
        assert not isinstance(state[-1], dict), "Your code gave the policy a tuple that ends with info."
        self._questions += 1
        return 10 + int(state[0])


def roll_out(solution, env, n, gamma, policy=None):
    """The episode's transitions, as one Transition of lists."""
    result = solution.n_step_transitions(env, policy or Policy(), n, gamma)
    assert result is not None, "Your code returned None. Is a `return` missing?"
    transitions, T = list(result), len(env._rewards)
    for got in transitions:
        fields = getattr(type(got), "_fields", None)
        assert fields == Transition._fields, (
            f"Your list holds an item of type {type(got).__name__}, not Transition."
        )
    assert len(env._actions or []) == T, f"Your code stopped before the end of the episode's {T} steps."
    assert len(transitions) == T, f"Your code returned {len(transitions)} transitions for {T} steps."
    return Transition(*map(list, zip(*transitions, strict=True)))


def expect_field(got, name, expected, terms=0):
    expect(
        getattr(got, name), expected, terms=terms, note=f"This is the {name} of each transition, in order."
    )


def expect_formula(solution, env, n, gamma, policy=None):
    got = roll_out(solution, env, n, gamma, policy)
    states, rewards, T = env._states, env._rewards, len(env._rewards)
    ends = np.minimum(np.arange(T) + n, T)
    sums = [np.polyval(rewards[t:end][::-1], gamma) for t, end in enumerate(ends)]
    has_future = (ends < T) | ("terminated" not in env._ending)
    expect_field(got, "state", states[:-1])
    expect_field(got, "action", 10 + states[:-1, 0].astype(int))
    expect(env._actions, got.action, note="These are the actions that env.step was given.")
    expect_field(got, "reward", sums, terms=np.abs(rewards).max())
    expect_field(got, "next_state", states[ends])
    expect_field(got, "discount", has_future * gamma ** (ends - np.arange(T)))
    env._array[:] = -1
    note = "These are the next states, after the environment has written -1 into its own array."
    expect(got.next_state, states[ends], note=note)


def expect_one_question_a_step(env, policy):
    note = "This is how often your code asked the policy. It should ask once for each step."
    expect_integer(policy._questions, len(env._rewards), note)


def test_one_step(solution):
    """With n = 1, each transition is one step of the episode."""
    got = roll_out(solution, Env([1.0, 2.0, 4.0], "terminated"), 1, 0.5)
    expect_field(got, "state", [[0, 0.5], [1, 0.5], [2, 0.5]])
    expect_field(got, "action", [10, 11, 12])
    expect_field(got, "reward", [1, 2, 4])
    expect_field(got, "next_state", [[1, 0.5], [2, 0.5], [3, 0.5]])
    expect_field(got, "discount", [0.5, 0.5, 0])


def test_rewards(solution):
    """The reward is the discounted sum of the next n rewards, or of as many as are left."""
    got = roll_out(solution, Env([1.0, 2.0, 4.0], "terminated"), 2, 0.5)
    expect_field(got, "reward", [1 + 0.5 * 2, 2 + 0.5 * 4, 4])
    got = roll_out(solution, Env([1.0, 2.0, 3.0, 4.0, 5.0], "truncated"), 3, 0.1)
    expect_field(got, "reward", [1.23, 2.34, 3.45, 4.5, 5])


def test_next_states(solution):
    """The next state is n steps on, or the final state if that comes first."""
    for ending in ("terminated", "truncated"):
        got = roll_out(solution, Env([1.0, 1.0, 1.0, 1.0], ending), 2, 0.5)
        expect_field(got, "next_state", [[2, 0.5], [3, 0.5], [4, 0.5], [4, 0.5]])


def test_terminated(solution):
    """If the episode terminates, the transitions that reach its final state have the discount 0."""
    expect_field(roll_out(solution, Env([1.0, 2.0, 4.0], "terminated"), 2, 0.5), "discount", [0.25, 0, 0])
    expect_field(roll_out(solution, Env([1.0] * 5, "terminated"), 3, 0.1), "discount", [1e-3, 1e-3, 0, 0, 0])


def test_truncated(solution):
    """If the episode is truncated, each discount is γ to the power of the steps spanned."""
    expect_field(roll_out(solution, Env([1.0, 2.0, 4.0], "truncated"), 2, 0.5), "discount", [0.25, 0.25, 0.5])
    expect_field(roll_out(solution, Env([1.0] * 4, "truncated"), 3, 0.1), "discount", [1e-3, 1e-3, 0.01, 0.1])


def test_both_flags(solution):
    """An episode that terminates just at its time limit has terminated."""
    got = roll_out(solution, Env([1.0, 2.0, 4.0], "terminated and truncated"), 2, 0.5)
    expect_field(got, "discount", [0.25, 0, 0])


def test_short_episodes(solution):
    """An episode may have just n steps, or fewer, or only one."""
    for ending in ("terminated", "truncated"):
        for rewards, n in [
            ([3.0, 5.0, 7.0], 3),
            ([3.0, 5.0, 7.0], 4),
            ([3.0, 5.0], 1000),
            ([3.0], 1),
            ([3.0], 2),
        ]:
            expect_formula(solution, Env(rewards, ending), n, 0.9)


def test_gamma(solution):
    """γ may be 0 or 1."""
    for ending in ("terminated", "truncated"):
        for gamma in (1.0, 0.0):
            expect_formula(solution, Env([3.0, 5.0, 7.0, 9.0], ending), 2, gamma)


def test_any_rewards(solution):
    """Rewards may be integers, zero, negative, tiny or huge."""
    for rewards in ([1, 0, -3, 5], [0, 0.25, 0, 0], [3e-8, -1e-8, 2e-8], [1e8, -1e8 + 1, 0.5]):
        expect_formula(solution, Env(rewards, "terminated"), 2, 0.9)


def test_reused_array(solution):
    """The states stay right when the environment writes each one over the last."""
    for ending, n in [("terminated", 1), ("truncated", 2)]:
        expect_formula(solution, Env([1.0, 2.0, 4.0], ending, reuses_array=True), n, 0.5)


def test_policy_asked_once(solution):
    """The policy is asked once for each step, also in a state that it has seen before."""
    env, policy = Env([1.0, 2.0, 4.0], "terminated", states=[[0.0], [1.0], [0.0], [0.0]]), Policy()
    expect_formula(solution, env, 2, 0.5, policy)
    expect_one_question_a_step(env, policy)


def test_long_episode(solution):
    """A long episode is played to its end, and small discounts are not rounded away."""
    rewards = np.random.default_rng(0).integers(-9, 10, size=120).tolist()
    expect_formula(solution, Env(rewards, "truncated"), 20, 0.3)
