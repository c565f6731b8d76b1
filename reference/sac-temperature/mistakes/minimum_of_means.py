"""You average each critic first and then take the smaller mean. Take the minimum for each state, then
average.
"""

import numpy as np


def policy_loss(q1: np.ndarray, q2: np.ndarray, log_pi: np.ndarray, alpha: float) -> float:
    return np.mean(alpha * log_pi - min(q1.mean(), q2.mean()))


def temperature_loss(log_alpha: float, log_pi: np.ndarray, action_dim: int) -> float:
    H = -action_dim
    return -np.exp(log_alpha) * np.mean(log_pi + H)
