"""A success earns 1 in your rewards. Here it earns 0, and any other step −1."""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 1.0, -1.0)
    return her_states, her_rewards
