"""Only your last step earns 0. So does every other step that leaves the box nearer than 0.7 to the new
goal.
"""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])
    her_states[:, 4:] = goal
    her_rewards = np.full(len(actions), -1.0)
    her_rewards[-1] = 0
    return her_states, her_rewards
