import numpy as np


def apply_hindsight(
    states: list[np.ndarray], actions: list[np.ndarray], goal_state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (her_states, her_rewards), of shapes (T + 1, 6) and (T,).

    A state is (pusher x, pusher y, box x, box y, goal x, goal y).
    """
    raise NotImplementedError
