"""You change the caller's episode, by writing the new goal into its arrays or appending to `states`. The real
episode is needed too, so relabel a copy. Copying only the list is not enough: copy the arrays in it.
"""

import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    goal = goal_state[2:4]
    episode = [*states, goal_state]
    for state in episode:
        state[4:] = goal
    her_states = np.array(episode)
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
