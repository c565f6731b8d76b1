"""Your new goal is where the box started. Use where it ended up, in `goal_state`."""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = states[0][2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
