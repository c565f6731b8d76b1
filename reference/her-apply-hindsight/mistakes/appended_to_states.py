"""You append `goal_state` to the caller's list `states`. Build a new list instead, such as `[*states,
goal_state]`, and relabel copies of its arrays.
"""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    states.append(goal_state)
    her_states = np.array(states)
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
