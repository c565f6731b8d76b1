"""Your reward is minus the distance. It is sparse: 0 below a distance of 0.7, and otherwise −1."""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = -distances
    return her_states, her_rewards
