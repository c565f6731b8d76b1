import numpy as np


def policy_loss(q1: np.ndarray, q2: np.ndarray, log_pi: np.ndarray, alpha: float) -> float:
    """Return the policy's loss on a batch, as one number."""
    raise NotImplementedError


def temperature_loss(log_alpha: float, log_pi: np.ndarray, action_dim: int) -> float:
    """Return the temperature's loss on a batch, as one number."""
    raise NotImplementedError
