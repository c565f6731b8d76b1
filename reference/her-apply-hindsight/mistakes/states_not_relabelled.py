"""Your states still hold the old goal. Write the new one into entries 4 and 5 of all T + 1 states."""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
