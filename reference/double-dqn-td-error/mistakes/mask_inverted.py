"""You keep the next state's value only where the episode has ended. It is the other way round: multiply
by `~terminated`.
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
    a_star = q_next_online.argmax(axis=1)
    next_value = q_next_target[rows, a_star]
    y = rewards + gamma * terminated * next_value
    return y - q[rows, actions]
