import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (her_states, her_rewards), of shapes (T + 1, 6) and (T,).

    A state is (pusher x, pusher y, box x, box y, goal x, goal y).
    """
    goal = goal_state[2:4]
    her_states = np.array([*states, goal_state])  # A copy: the caller's episode stays as it is.
    her_states[:, 4:] = goal
    distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
    her_rewards = np.where(distances < 0.7, 0.0, -1.0)
    return her_states, her_rewards
