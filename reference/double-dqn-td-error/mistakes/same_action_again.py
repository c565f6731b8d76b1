"""You value the next state at the action that was just taken. Use the action that `q_next_online` rates
highest.
"""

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
    a_star = actions
    next_value = q_next_target[rows, a_star]
    y = rewards + gamma * np.where(terminated, 0.0, next_value)
    return y - q[rows, actions]
