"""You discount the reward too. γ multiplies only the next state's value."""

import numpy as np


def double_dqn_td_error(
    q: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    terminated: np.ndarray,
    q_next_online: np.ndarray,
    q_next_target: np.ndarray,
    gamma: float,
) -> np.ndarray:
    rows = np.arange(len(q))
    a_star = q_next_online.argmax(axis=1)
    next_value = q_next_target[rows, a_star]
    y = gamma * (rewards + np.where(terminated, 0.0, next_value))
    return y - q[rows, actions]
