"""You add up the distances along x and y. Use the Euclidean distance, the square root of the sum of their
squares.
"""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, ord=1, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
