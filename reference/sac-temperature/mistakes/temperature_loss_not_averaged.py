"""`temperature_loss` returns one value for each state. Return their mean, a single number."""

import numpy as np


def policy_loss(q1: np.ndarray, q2: np.ndarray, log_pi: np.ndarray, alpha: float) -> float:
    return np.mean(alpha * log_pi - np.minimum(q1, q2))


def temperature_loss(log_alpha: float, log_pi: np.ndarray, action_dim: int) -> float:
    H = -action_dim
    return -np.exp(log_alpha) * (log_pi + H)
