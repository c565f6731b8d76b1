"""Relabels a deep copy in place, and compares squared distances."""

import copy


def apply_hindsight(states, actions, goal_state):
    episode = copy.deepcopy(states)
    episode.append(goal_state.copy())
    for state in episode:
        state[-2:] = goal_state[2:4]
    rewards = tuple(-float(((state[2:4] - state[4:]) ** 2).sum() >= 0.49) for state in episode[1:])
    return [episode, rewards]
