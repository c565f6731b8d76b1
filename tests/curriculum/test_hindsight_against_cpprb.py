"""The references of the hindsight track agree with cpprb, an independent implementation of HER."""

from types import SimpleNamespace

import cpprb
import numpy as np
import pytest

from grader.testing import expect, expect_distribution

GOALS = 2000
# The box comes near its last position, leaves, and returns. No two positions are equal.
BOXES = np.array([[2.0, 2.0], [3.5, 2.5], [2.5, 1.0], [3.0, 3.25], [3.75, 3.25], [4.0, 2.75]])
T = len(BOXES) - 1
OLD_GOAL = np.array([2.75, 4.5])
STATES = np.hstack([BOXES - 0.25, BOXES, np.tile(OLD_GOAL, (T + 1, 1))])
ACTIONS = 2 * np.diff(STATES[:, :2], axis=0)


@pytest.fixture(scope="module")
def ours(course):
    """Everything that the track's references define, by name."""
    names = {}
    for problem in course.problems.values():
        if problem.track == "hindsight":
            exec(problem.reference, names)
    return SimpleNamespace(**names)


def reward(next_states, _actions, goals):
    return np.where(np.hypot(*(next_states[:, 2:4] - goals).T) < 0.7, 0.0, -1.0)


def relabelled_by_cpprb(strategy):
    """The transitions that cpprb adds for the episode, without the real ones, which it stores first."""
    state = {"shape": 4, "dtype": np.float64}
    buffer = cpprb.HindsightReplayBuffer(
        size=T * (GOALS + 1),
        env_dict={"obs": state, "act": {"shape": 2}, "next_obs": state, "t": {"dtype": np.int64}},
        max_episode_len=T,
        reward_func=reward,
        goal_func=lambda states: states[:, 2:4],
        goal_shape=(2,),
        strategy=strategy,
        additional_goals=GOALS,
        prioritized=False,
    )
    buffer.rng = np.random.default_rng(0)
    for t in range(T):
        buffer.add(obs=STATES[t, :4], act=ACTIONS[t], next_obs=STATES[t + 1, :4], t=t)
    buffer.on_episode_end(OLD_GOAL)
    return {name: column[T:].copy() for name, column in buffer.get_all_transitions().items()}


def rows_of(goals):
    equal = (goals[:, None] == BOXES).all(axis=2)
    assert equal.any(axis=1).all()
    return equal.argmax(axis=1)


@pytest.mark.parametrize("strategy", ["final", "future", "episode"])
def test_strategies_draw_evenly_from_the_same_rows(ours, strategy):
    theirs = relabelled_by_cpprb(strategy)
    for t in range(T):
        their_rows = rows_of(theirs["goal"][theirs["t"].ravel() == t])
        our_rows = rows_of(ours.sample_goals(BOXES, t, GOALS, strategy, np.random.default_rng(t + 1)))
        assert set(our_rows) == set(their_rows)

        candidates = np.isin(np.arange(T + 1), their_rows)
        if strategy != "final":  # For that, cpprb adds a single goal.
            expect_distribution(their_rows, candidates / candidates.sum())
        expect_distribution(our_rows, candidates / candidates.sum())


def test_apply_hindsight_is_the_final_strategy(ours):
    theirs = relabelled_by_cpprb("final")
    her_states, her_rewards = ours.apply_hindsight(list(STATES[:-1]), list(ACTIONS), STATES[-1])
    expect(her_states[:-1], np.hstack([theirs["obs"], theirs["goal"]]))
    expect(her_states[1:], np.hstack([theirs["next_obs"], theirs["goal"]]))
    expect(her_rewards, theirs["rew"].ravel())
    expect(her_rewards, [0, -1, -1, 0, 0])
