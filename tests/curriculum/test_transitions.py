"""The three problems that share `replay_types`: their references agree with cpprb, and work together."""

from types import SimpleNamespace

import cpprb
import numpy as np
import pytest

from grader.local_problem import LocalProblem
from grader.testing import expect, expect_distribution

SLUGS = ["replay-buffer", "n-step-rollout", "per-learning-step"]
FLOAT32 = 1e-5
FIELDS = {"obs": {}, "act": {}, "rew": {}, "next_obs": {}, "done": {}}


@pytest.fixture(scope="module")
def ours(course):
    """Everything that the references define, by name."""
    names, local = {}, LocalProblem(course.problem(SLUGS[0]).folder, None)
    with local.in_use():
        for slug in [*SLUGS, "prioritized-buffer"]:
            exec(course.problem(slug).reference, names)
    local.close()
    return SimpleNamespace(**names)


class Chain:
    """Action 1 moves on and is paid the next reward. Action 0 terminates at once, and is paid nothing."""

    def __init__(self, rewards):
        self.rewards = rewards

    def reset(self):
        self.state = np.zeros(1)
        return self.state, {}

    def step(self, action):
        reward = action * self.rewards[int(self.state[0])]
        self.state += action
        return self.state, reward, not action or self.state[0] == len(self.rewards), False, {}


def test_each_problem_provides_the_same_module(course):
    # Copies, since a folder for the whole course would be part of every other problem's version.
    first, *others = (course.problem(slug).provided["replay_types.py"] for slug in SLUGS)
    assert others == [first, first]


def test_the_course_opens_with_the_buffer(course):
    assert next(iter(course.problems)) == "replay-buffer"


@pytest.mark.parametrize("count", [3, 5, 13])
def test_the_buffer_keeps_and_draws_what_cpprb_does(ours, count):
    theirs, buffer = cpprb.ReplayBuffer(5, {"act": {"dtype": np.int64}}), ours.ReplayBuffer(5)
    for action in range(count):
        theirs.add(act=action)
        buffer.add(ours.Transition(np.zeros(1), action, 0.0, np.zeros(1), 0.0))

    kept = np.sort(theirs.get_all_transitions()["act"].ravel())
    assert [transition.action for transition in buffer] == kept.tolist()
    shares = np.bincount(kept) / len(kept)
    expect_distribution(theirs.sample(20_000)["act"], shares)
    expect_distribution(buffer.sample(20_000, np.random.default_rng(0)).action, shares)


@pytest.mark.parametrize(("n", "gamma"), [(2, 0.5), (3, 0.9), (7, 1.0)])
def test_n_step_rewards_and_next_states_are_those_of_cpprb(ours, n, gamma):
    rewards = [1.0, -2.5, 4.0, 0.0, 8.0, 3.0, 0.25, 6.0]
    theirs = cpprb.ReplayBuffer(
        16, FIELDS, Nstep={"size": n, "gamma": gamma, "rew": "rew", "next": "next_obs"}
    )
    for t, reward in enumerate(rewards):
        theirs.add(obs=t, act=1, rew=reward, next_obs=t + 1, done=t == len(rewards) - 1)
    theirs.on_episode_end()
    stored = theirs.get_all_transitions()

    transitions = ours.n_step_transitions(Chain(rewards), lambda state: 1, n, gamma)
    expect([each.state for each in transitions], stored["obs"])
    expect([each.reward for each in transitions], stored["rew"].ravel(), rel=FLOAT32)
    # cpprb's next state is meaningful only for a transition of all n steps.
    whole = len(rewards) - n + 1
    expect([each.next_state for each in transitions[:whole]], stored["next_obs"][:whole])


def test_together_they_learn_the_values_of_a_chain(ours):
    rng, stored, priorities = (
        np.random.default_rng(0),
        ours.ReplayBuffer(100),
        ours.PrioritizedBuffer(100, 0.6, 0.01),
    )
    for quits_at in range(4):
        for each in ours.n_step_transitions(
            Chain([0, 0, 1]), lambda s, end=quits_at: int(s[0] < end), 1, 0.5
        ):
            priorities.add(len(stored))
            stored.add(each._replace(state=int(each.state[0]), next_state=int(each.next_state[0])))

    def sample(batch_size, beta, rng):
        slots, items, weights = priorities.sample(batch_size, beta, rng)
        rows = [stored[item] for item in items]
        return slots, ours.Transition(*map(np.array, zip(*rows, strict=True))), weights

    buffer, q = SimpleNamespace(sample=sample, update=priorities.update), rng.normal(size=(4, 2))
    for _ in range(600):
        ours.learning_step(q, q.copy(), buffer, 4, 0.4, 0.25, rng)
    np.testing.assert_allclose(q[:3], [[0, 0.25], [0, 0.5], [0, 1]], atol=1e-6)
