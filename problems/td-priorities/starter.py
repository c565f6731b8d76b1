import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    """Return the priority of each transition, shape (B,)."""
    raise NotImplementedError


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    """Return β at step t."""
    raise NotImplementedError


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    """Return the loss of the batch, as one number."""
    raise NotImplementedError
