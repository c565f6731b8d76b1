"""You stop at the first success. Relabel the whole episode: T + 1 states and T rewards, wherever the box
reaches the goal.
"""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    steps = np.argmax(her_rewards) + 1
    return her_states[: steps + 1], her_rewards[:steps]
